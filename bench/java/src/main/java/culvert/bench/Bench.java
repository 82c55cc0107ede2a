package culvert.bench;

import culvert.DeviceContext;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

/** Culvert from Java. Usage: Bench FILE CASE... */
public final class Bench {
    private Bench() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        for (String name : Arrays.copyOfRange(args, 1, args.length)) {
            try (DeviceContext gpu = DeviceContext.open()) {
                switch (name.replaceFirst("/.*", "")) {
                    case "read" -> SolverCases.read(gpu, Path.of(args[0]));
                    case "solve" -> SolverCases.solve(gpu, name);
                    case "upload", "download" -> MemoryCases.transfer(gpu, name);
                    case "pause" -> MemoryCases.pause(gpu);
                    default -> MemoryCases.smallCalls(gpu, name);
                }
            }
        }
    }
}
