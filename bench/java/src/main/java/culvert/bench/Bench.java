package culvert.bench;

import culvert.Device;
import culvert.DeviceContext;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

/** Culvert from Java. Usage: Bench FILE CASE... */
public final class Bench {
    private Bench() {}

    public static void main(String[] args) throws IOException, InterruptedException, ReflectiveOperationException {
        for (String name : Arrays.copyOfRange(args, 1, args.length)) {
            Device device = name.startsWith("cpu-") ? Device.find("cpu") : Device.current();
            try (DeviceContext gpu = DeviceContext.open(device)) {
                switch (name.replaceFirst("/.*", "")) {
                    case "read" -> SolverCases.read(gpu, Path.of(args[0]));
                    case "solve" -> SolverCases.solve(gpu, name);
                    case "cg" -> SolverCases.cg(gpu, name);
                    case "spmv" -> SolverCases.spmv(gpu);
                    case "gemm", "gemm-heap", "cpu-gemm" -> DenseCases.gemm(gpu, name);
                    case "cpu-callers" -> DenseCases.callers(device, name);
                    case "dense" -> DenseCases.lu(gpu, name);
                    case "random" -> DenseCases.uniform(gpu);
                    case "lenet" -> LenetCases.run(gpu, name);
                    case "launch" -> KernelCases.launch(gpu);
                    case "expression" -> KernelCases.expression(gpu);
                    case "map" -> KernelCases.map(gpu);
                    case "reduce" -> KernelCases.reduce(gpu);
                    case "lambda" -> new LambdaCases(gpu, name).run();
                    case "cache" -> KernelCases.cache(gpu, name);
                    case "upload", "download" -> MemoryCases.transfer(gpu, name);
                    case "jcuda" -> raw(name);
                    case "cancel" -> new CancelCases(gpu).run();
                    case "pause" -> MemoryCases.pause(gpu);
                    default -> MemoryCases.smallCalls(gpu, name);
                }
            }
        }
    }

    /** A build without culvert-jcuda does not compile these cases, so they are found by name. */
    private static void raw(String name) throws ReflectiveOperationException {
        try {
            Class<?> cases = Class.forName("culvert.bench.RawCases");
            cases.getDeclaredMethod("run", String.class).invoke(null, name);
        } catch (ClassNotFoundException absent) {
            System.err.println("skipped: " + name + ", because this build lacks culvert-jcuda");
        }
    }
}
