package culvert.samples;

import culvert.CulvertException;
import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.Factorization;
import culvert.NormKind;
import culvert.SolverMethod;
import culvert.SolverOptions;
import culvert.SparseMatrix;
import culvert.SparseOrdering;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;

/** Solves A x = b for a Matrix Market file, or for the Laplacian of a grid. */
public final class Solve {
    private static final String USAGE = "usage: solve [-F=FILE] [-R=auto|chol|lu|qr] [-P=auto|none|symrcm|symamd|metis]"
            + " [--dense] [--rhs=FILE] [--out=FILE]";
    private static final Map<String, SolverMethod> METHODS = Map.of(
            "auto", SolverMethod.AUTO, "chol", SolverMethod.CHOLESKY, "lu", SolverMethod.LU, "qr", SolverMethod.QR);
    private static final Map<String, SparseOrdering> ORDERINGS = Map.of(
            "auto", SparseOrdering.AUTO,
            "none", SparseOrdering.NONE,
            "symrcm", SparseOrdering.RCM,
            "symamd", SparseOrdering.AMD,
            "metis", SparseOrdering.METIS);

    private Path file;
    private Path rhs;
    private Path out;
    private SolverMethod method = SolverMethod.AUTO;
    private SparseOrdering ordering = SparseOrdering.AUTO;
    private boolean dense;

    private Solve() {}

    public static void main(String[] args) {
        try {
            Solve solve = new Solve();
            for (String flag : args) {
                if (!solve.accept(flag)) {
                    System.err.println("cannot use " + flag + "\n" + USAGE);
                    System.exit(2);
                }
            }
            try (DeviceContext gpu = DeviceContext.open()) {
                solve.run(gpu);
            }
        } catch (CulvertException | InvalidPathException failure) {
            System.err.println(failure.getMessage());
            System.exit(1);
        }
    }

    private boolean accept(String flag) {
        String name = flag.substring(0, flag.indexOf('=') + 1);
        String value = flag.substring(name.length());
        switch (name) {
            case "-F=" -> file = Path.of(value);
            case "--rhs=" -> rhs = Path.of(value);
            case "--out=" -> out = Path.of(value);
            case "-R=" -> method = METHODS.get(value);
            case "-P=" -> ordering = ORDERINGS.get(value);
            default -> {
                dense = true;
                return flag.equals("--dense");
            }
        }
        return !value.isEmpty() && method != null && ordering != null;
    }

    private void run(DeviceContext gpu) {
        SparseMatrix a = file != null ? gpu.readSparse(file) : laplacian(gpu, 100);
        System.out.println("device: " + gpu.device());
        System.out.println("rows: " + a.rows() + "\ncolumns: " + a.columns() + "\nentries: " + a.entries());

        DeviceArray b = rhs != null ? gpu.readDense(rhs, a.type()) : gpu.ones(a.type(), a.rows(), 1);
        DeviceArray full = dense ? gpu.sparse().toDense(a) : null;
        SolverOptions options = new SolverOptions().ordering(ordering);

        long start = System.nanoTime();
        Factorization factors = dense
                ? gpu.solver().factor(full, method, options)
                : gpu.solver().factor(a, method, options);
        DeviceArray x = gpu.solver().solve(factors, b);
        gpu.synchronize();
        double seconds = (System.nanoTime() - start) / 1e9;

        System.out.println("method: " + nameOf(factors.method(), METHODS));
        System.out.println("ordering: " + nameOf(factors.ordering(), ORDERINGS));
        System.out.println("ran on: " + factors.ranOn());
        System.out.printf(Locale.ROOT, "residual: %.3e%n", scaledResidual(gpu, a, x, b));
        System.out.printf(Locale.ROOT, "norm: %.15g%n", gpu.blas().norm(x, NormKind.FROBENIUS));
        System.out.printf(Locale.ROOT, "time: %.3f s%n", seconds);
        if (out != null) {
            gpu.writeDense(x, out);
        }
    }

    /** ‖b − A x‖∞ / (‖A‖∞ ‖x‖∞). It overwrites b. */
    private static double scaledResidual(DeviceContext gpu, SparseMatrix a, DeviceArray x, DeviceArray b) {
        for (long j = 0; j < b.extent(1); j++) {
            gpu.sparse().multiply(-1, a, x.index(1, j), 1, b.index(1, j));
        }
        double residual = gpu.blas().norm(b, NormKind.MAX);
        return residual == 0
                ? 0
                : residual
                        / (gpu.sparse().norm(a, NormKind.INFINITY) * gpu.blas().norm(x, NormKind.MAX));
    }

    /** The 5-point Laplacian of a square grid. */
    private static SparseMatrix laplacian(DeviceContext gpu, int side) {
        int size = side * side;
        int[] offsets = new int[size + 1];
        int[] columns = new int[5 * size];
        double[] values = new double[5 * size];
        int count = 0;
        for (int i = 0; i < size; i++) {
            for (int j :
                    new int[] {i, i - side, i + side, i % side > 0 ? i - 1 : -1, (i + 1) % side > 0 ? i + 1 : -1}) {
                if (j >= 0 && j < size) {
                    columns[count] = j;
                    values[count++] = j == i ? 4 : -1;
                }
            }
            offsets[i + 1] = count;
        }
        return gpu.sparse().fromCsr(size, size, offsets, Arrays.copyOf(columns, count), Arrays.copyOf(values, count));
    }

    private static <T> String nameOf(T value, Map<String, T> names) {
        return names.keySet().stream()
                .filter(name -> names.get(name).equals(value))
                .findAny()
                .orElseThrow();
    }
}
