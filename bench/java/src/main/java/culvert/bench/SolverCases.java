package culvert.bench;

import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.ElementType;
import culvert.Factorization;
import culvert.NormKind;
import culvert.SparseMatrix;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.IntFunction;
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
        int side = Integer.parseInt(name.substring("solve/".length()));
        int size = side * side;
        IntFunction<IntStream> neighbours =
                i -> IntStream.of(i - side, i % side > 0 ? i - 1 : -1, i, (i + 1) % side > 0 ? i + 1 : -1, i + side)
                        .filter(j -> j >= 0 && j < size);
        int[] rows = IntStream.range(0, size)
                .flatMap(i -> neighbours.apply(i).map(j -> i))
                .toArray();
        int[] columns = IntStream.range(0, size).flatMap(neighbours).toArray();
        double[] values = IntStream.range(0, rows.length)
                .mapToDouble(e -> rows[e] == columns[e] ? 4 : -1)
                .toArray();
        SparseMatrix a = gpu.sparse().fromCoo(size, size, rows, columns, values);
        DeviceArray b = gpu.ones(ElementType.FLOAT64, size);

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
                    double[] product = new double[size];
                    for (int e = 0; e < values.length; e++) {
                        product[rows[e]] += values[e] * x[columns[e]];
                    }
                    double tolerance = 1e-13 * 8 * Arrays.stream(x).max().orElseThrow();
                    return Arrays.stream(product).allMatch(sum -> Math.abs(sum - 1) < tolerance);
                });
    }
}
