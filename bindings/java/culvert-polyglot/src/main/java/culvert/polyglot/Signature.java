package culvert.polyglot;

import com.oracle.truffle.api.interop.ExceptionType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** A kernel or a host function as a script declares it. The result is empty for {@code void}. */
record Signature(String name, boolean wantsCxxName, List<Declared> parameters, Optional<Declared> result) {
    private static final String CXX = "cxx ";
    private static final int MOST_PARAMETERS = 256;
    private static final List<String> DIRECTIONS = List.of("in", "out", "inout");

    /** A parameter. Its type is empty for a pointer that takes any array. */
    record Declared(String name, boolean isPointer, boolean isReadOnly, boolean isText, Optional<ScalarType> type) {
        /** As C would spell it. */
        String spelling() {
            return (isReadOnly ? "const " : "")
                    + type.map(known -> known.spelling).orElse("void")
                    + (isPointer ? "*" : "");
        }

        @Override
        public String toString() {
            return ((isPointer ? "pointer " : "")
                            + type.map(ScalarType::toString).orElse(""))
                    .strip();
        }
    }

    /** From a name, and a list such as {@code pointer, sint32} or {@code (pointer, sint32): float}. */
    static Signature parse(String name, String rest) {
        String bare = name.strip();
        boolean cxx = bare.startsWith(CXX);
        bare = cxx ? bare.substring(CXX.length()).strip() : bare;
        Cursor cursor = new Cursor("the parameters of " + Given.quoted(bare), rest, ExceptionType.RUNTIME_ERROR);
        Signature signature = cursor.peek() == '('
                ? read(bare, cxx, cursor)
                : new Signature(bare, cxx, parameters(cursor, '\0'), Optional.empty());
        cursor.expectEnd();
        return signature;
    }

    /** From a text such as {@code inc(values: inout pointer sint32, n: sint32)}. */
    static Signature parse(Given whole) {
        String text = whole.asText();
        // The arguments of a template may hold brackets too, but come first.
        int open = text.lastIndexOf('(');
        if (open < 0) {
            throw whole.mustBe("like 'inc(values: inout pointer sint32, n: sint32)', or be followed by a signature");
        }
        return parse(text.substring(0, open), text.substring(open));
    }

    /** From the arguments of a call that follow its first: a name and a list, or one text with both. */
    static Signature parse(Call call) {
        return call.has(2) ? parse(call.get(1).asText(), call.get(2).asText()) : parse(call.get(1));
    }

    /** {@code "(" parameters ")" [":" (type | "void")]} */
    static Signature read(String name, boolean wantsCxxName, Cursor cursor) {
        cursor.expect("(");
        List<Declared> parameters = parameters(cursor, ')');
        cursor.expect(")");
        String word = cursor.accept(":") ? cursor.name("a type") : "void";
        // In a file the next function's name follows, so a result takes no type behind its pointer.
        Optional<Declared> result =
                switch (word) {
                    case "void" -> Optional.empty();
                    case "pointer" -> Optional.of(new Declared("the result", true, false, false, Optional.empty()));
                    default -> Optional.of(byValue("the result", word));
                };
        return new Signature(name, wantsCxxName, parameters, result);
    }

    /** The parameters as C would list them. */
    String spelling() {
        return parameters.stream().map(Declared::spelling).collect(Collectors.joining(", "));
    }

    private static List<Declared> parameters(Cursor cursor, char end) {
        List<Declared> parameters = new ArrayList<>();
        if (cursor.peek() != end) {
            do {
                if (parameters.size() == MOST_PARAMETERS) {
                    throw cursor.error("a function has at most " + MOST_PARAMETERS);
                }
                parameters.add(parameter(cursor, "argument " + parameters.size()));
            } while (cursor.accept(","));
        }
        return parameters;
    }

    /** {@code [name ":"] (type | "string" | [direction] "pointer" [type | "void"])} */
    private static Declared parameter(Cursor cursor, String unnamed) {
        String name = unnamed;
        String word = cursor.name("a parameter");
        if (cursor.accept(":")) {
            name = word;
            word = cursor.name("a type");
        }
        boolean readOnly = word.equals("in");
        if (DIRECTIONS.contains(word)) {
            cursor.expect("pointer");
        } else if (!word.equals("pointer")) {
            return byValue(name, word);
        }
        String element = cursor.isAtName() ? cursor.name("a type") : "void";
        return new Declared(
                name,
                true,
                readOnly,
                false,
                element.equals("void") ? Optional.empty() : Optional.of(type(element, name)));
    }

    private static Declared byValue(String name, String word) {
        return word.equals("string")
                ? new Declared(name, true, true, true, Optional.of(ScalarType.CHAR))
                : new Declared(name, false, false, false, Optional.of(type(word, name)));
    }

    private static ScalarType type(String word, String parameter) {
        return new Given("the type of " + parameter, word).asChoice(ScalarType.values());
    }
}
