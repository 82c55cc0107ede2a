package culvert.samples;

import java.io.File;
import java.io.IOException;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.PolyglotException;
import org.graalvm.polyglot.Source;

/** Runs JavaScript that uses the GPU: script.js, or a file of your own. */
public final class Script {
    private Script() {}

    public static void main(String[] args) {
        if (args.length > 1 || (args.length == 1 && args[0].startsWith("-"))) {
            System.err.println("usage: script [FILE.js]");
            System.exit(2);
        }
        Source.Builder source = args.length == 1
                ? Source.newBuilder("js", new File(args[0]))
                : Source.newBuilder("js", Script.class.getResource("script.js"));
        try (Context context = Context.newBuilder()
                .allowAllAccess(true)
                .option("engine.WarnInterpreterOnly", "false")
                .build()) {
            context.eval(source.build());
        } catch (IOException | PolyglotException failure) {
            System.err.println("script: " + failure.getMessage());
            System.exit(1);
        }
    }
}
