package culvert.bench;

import static culvert.bench.Measure.demand;
import static culvert.bench.Measure.steady;

import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.ElementType;
import culvert.Factorization;
import culvert.IterationOptions;
import culvert.NormKind;
import culvert.SparseMatrix;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;

final class SolverCases {
    private SolverCases() {}

    static void read(DeviceContext gpu, Path file) throws IOException {
        double norm;
        try (BufferedReader lines = Files.newBufferedReader(file)) {
            norm = Double.parseDouble(
                    lines.lines().skip(1).findFirst().orElseThrow().substring("% norm ".length()));
        }
        Measure.median(
                "read",
                5,
                () -> {
                    SparseMatrix a = gpu.readSparse(file);
                    gpu.synchronize();
                    return a;
                },
                a -> {
                    try (a) {
                        return Math.abs(gpu.sparse().norm(a, NormKind.FROBENIUS) / norm - 1) < 1e-9;
                    }
                });
    }

    static void solve(DeviceContext gpu, String name) {
        Laplacian grid = Laplacian.of(name);
        SparseMatrix a = grid.upload(gpu);
        DeviceArray b = gpu.ones(ElementType.FLOAT64, grid.size);

        Measure.median(
                name,
                5,
                () -> {
                    try (Factorization factors = gpu.solver().cholesky(a)) {
                        DeviceArray x = gpu.solver().solve(factors, b);
                        gpu.synchronize();
                        return x;
                    }
                },
                solution -> {
                    double[] x = solution.toDoubleArray();
                    solution.close();
                    double tolerance = 1e-13 * 8 * Arrays.stream(x).max().orElseThrow();
                    return Arrays.stream(grid.times(x)).allMatch(sum -> Math.abs(sum - 1) < tolerance);
                });
    }

    static void cg(DeviceContext gpu, String name) {
        Laplacian grid = Laplacian.of(name);
        SparseMatrix a = grid.upload(gpu);
        DeviceArray b = gpu.ones(ElementType.FLOAT64, grid.size);
        DeviceArray x = gpu.allocate(ElementType.FLOAT64, grid.size);
        IterationOptions options = new IterationOptions().tolerance(1e-8);
        double time = steady(() -> gpu.solver().cg(a, b, x, options));
        double squares = Arrays.stream(grid.times(x.toDoubleArray()))
                .map(sum -> (sum - 1) * (sum - 1))
                .sum();
        demand(Math.sqrt(squares / grid.size) < 1.001e-8, name + ": the solution is wrong");
        Measure.print(name, "java", time);
    }

    static void spmv(DeviceContext gpu) {
        Laplacian grid = new Laplacian(1000);
        // Small whole numbers, so that the product is exact.
        double[] operand = IntStream.range(0, grid.size).mapToDouble(i -> i % 7).toArray();
        SparseMatrix a = grid.upload(gpu);
        DeviceArray x = gpu.upload(operand);
        DeviceArray y = gpu.allocate(ElementType.FLOAT64, grid.size);
        int batch = 100;
        double time = steady(() -> {
            for (int i = 0; i < batch; i++) {
                gpu.sparse().multiply(1, a, x, 0, y);
            }
            gpu.synchronize();
        });
        double[] product = y.toDoubleArray();
        double[] wanted = grid.times(operand);
        demand(IntStream.range(0, grid.size).allMatch(i -> product[i] == wanted[i]), "spmv: the product is wrong");
        Measure.print("spmv", "java", time / batch);
    }
}
