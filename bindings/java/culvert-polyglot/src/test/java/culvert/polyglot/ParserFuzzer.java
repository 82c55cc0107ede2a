package culvert.polyglot;

import java.nio.charset.StandardCharsets;

/** A target for Jazzer, which is libFuzzer for the JVM. Any text parses, or raises an error that a script can catch. */
public final class ParserFuzzer {
    private ParserFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String text = new String(input, StandardCharsets.UTF_8);
        // A comment before a text changes nothing.
        if (parses(() -> ExpressionParser.parse(text)) != parses(() -> ExpressionParser.parse("/**/" + text))
                || parses(() -> Signature.parse("k", text)) != parses(() -> Signature.parse("k", "/**/" + text))) {
            throw new AssertionError("a comment changes whether this parses: " + text);
        }
        parses(() -> Signature.parse(new Given("the name", text)));
        parses(() -> Nidl.parse("fuzzed.nidl", text).values().forEach(entry -> CxxName.of(entry.signature())));
    }

    private static boolean parses(Runnable parse) {
        try {
            parse.run();
            return true;
        } catch (GuestException refusal) {
            return false;
        }
    }
}
