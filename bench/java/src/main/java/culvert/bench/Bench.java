package culvert.bench;

import culvert.DeviceContext;
import java.io.IOException;
import java.nio.file.Path;

/** Culvert from Java. Usage: Bench CASE FILE. */
public final class Bench {
    private Bench() {}

    public static void main(String[] args) throws IOException {
        String name = args[0];
        try (DeviceContext gpu = DeviceContext.open()) {
            if (name.equals("read")) {
                SolverCases.read(gpu, Path.of(args[1]));
            } else if (name.startsWith("solve/")) {
                SolverCases.solve(gpu, name);
            }
        }
    }
}
