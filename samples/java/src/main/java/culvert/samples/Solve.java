package culvert.samples;

import culvert.CulvertException;
import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.DeviceWatch;
import culvert.Factorization;
import culvert.IterationOptions;
import culvert.IterationResult;
import culvert.IterativeMethod;
import culvert.NormKind;
import culvert.NotConvergedException;
import culvert.PreconditionerKind;
import culvert.SolverMethod;
import culvert.SolverOptions;
import culvert.SparseMatrix;
import culvert.SparseOrdering;
import culvert.WorkProgress;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;

/** Solves A x = b for a Matrix Market file, or for the Laplacian of a grid. */
public final class Solve {
    private static final String USAGE = "solve [-F=FILE] [--rhs=FILE] [--out=FILE]"
            + " [-R=auto|chol|ldl|lu|qr] [-P=auto|none|symrcm|symamd|metis|dissect] [--dense]\n"
            + "       solve [-F=FILE] [--rhs=FILE] [--out=FILE]"
            + " -R=cg|bicgstab|gmres|minres [--precond=none|jacobi|ic0|ilu0|amg] [--tol=1e-8]";
    private static final Map<String, SolverMethod> METHODS = Map.of(
            "auto",
            SolverMethod.AUTO,
            "chol",
            SolverMethod.CHOLESKY,
            "ldl",
            SolverMethod.LDL,
            "lu",
            SolverMethod.LU,
            "qr",
            SolverMethod.QR);
    private static final Map<String, SparseOrdering> ORDERINGS = Map.of(
            "auto", SparseOrdering.AUTO,
            "none", SparseOrdering.NONE,
            "symrcm", SparseOrdering.RCM,
            "symamd", SparseOrdering.AMD,
            "metis", SparseOrdering.METIS,
            "dissect", SparseOrdering.DISSECTION);
    private static final Map<String, IterativeMethod> ITERATIONS = Map.of(
            "cg",
            IterativeMethod.CG,
            "bicgstab",
            IterativeMethod.BICGSTAB,
            "gmres",
            IterativeMethod.GMRES,
            "minres",
            IterativeMethod.MINRES);
    private static final Map<String, PreconditionerKind> PRECONDITIONERS = Map.of(
            "jacobi",
            PreconditionerKind.JACOBI,
            "ic0",
            PreconditionerKind.IC0,
            "ilu0",
            PreconditionerKind.ILU0,
            "amg",
            PreconditionerKind.AMG);

    private Path file;
    private Path rhs;
    private Path out;
    private String method = "auto";
    private SparseOrdering ordering = SparseOrdering.AUTO;
    private boolean dense;
    private String preconditioner = "none";
    private double tolerance = 1e-8;

    private Solve() {}

    public static void main(String[] args) {
        try {
            Solve solve = new Solve();
            solve.parse(args);
            try (DeviceContext gpu = DeviceContext.open()) {
                solve.run(gpu);
            }
        } catch (CulvertException | InvalidPathException failure) {
            System.err.println(failure.getMessage());
            if (failure instanceof NotConvergedException stopped) {
                System.err.printf(Locale.ROOT, "steps: %d%nresidual: %.3e%n", stopped.steps(), stopped.residual());
            }
            System.exit(1);
        }
    }

    private void parse(String[] flags) {
        for (String flag : flags) {
            if (!accept(flag)) {
                Usage.refuse(flag, USAGE);
            }
        }
        boolean direct = METHODS.containsKey(method);
        if (!direct && Arrays.stream(flags).anyMatch(flag -> flag.matches("-P=.*|--dense"))) {
            Usage.refuse("-P or --dense with an iterative method", USAGE);
        }
        if (direct && Arrays.stream(flags).anyMatch(flag -> flag.matches("--(precond|tol)=.*"))) {
            Usage.refuse("--precond or --tol with a direct method", USAGE);
        }
    }

    private boolean accept(String flag) {
        String name = flag.substring(0, flag.indexOf('=') + 1);
        String value = flag.substring(name.length());
        switch (name) {
            case "-F=" -> file = Path.of(value);
            case "--rhs=" -> rhs = Path.of(value);
            case "--out=" -> out = Path.of(value);
            case "-R=" -> method = value;
            case "-P=" -> ordering = ORDERINGS.get(value);
            case "--precond=" -> preconditioner = value;
            case "--tol=" ->
                tolerance = value.matches("\\+?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?") ? Double.parseDouble(value) : 0;
            default -> {
                dense = true;
                return flag.equals("--dense");
            }
        }
        return !value.isEmpty()
                && (METHODS.containsKey(method) || ITERATIONS.containsKey(method))
                && ordering != null
                && (preconditioner.equals("none") || PRECONDITIONERS.containsKey(preconditioner))
                && tolerance > 0
                && Double.isFinite(tolerance);
    }

    private void run(DeviceContext gpu) {
        SparseMatrix a = file != null ? gpu.readSparse(file) : laplacian(gpu, 100);
        System.out.println("device: " + gpu.device());
        System.out.println("rows: " + a.rows() + "\ncolumns: " + a.columns() + "\nentries: " + a.entries());

        DeviceArray b = rhs != null ? gpu.readDense(rhs, a.type()) : gpu.ones(a.type(), a.rows(), 1);
        DeviceArray x = gpu.allocate(a.type(), a.columns(), b.extent(1));
        double seconds = METHODS.containsKey(method) ? factor(gpu, a, b, x) : iterate(gpu, a, b, x);
        System.out.printf(Locale.ROOT, "norm: %.15g%n", gpu.blas().norm(x, NormKind.FROBENIUS));
        System.out.printf(Locale.ROOT, "time: %.3f s%n", seconds);
        if (out != null) {
            gpu.writeDense(x, out);
        }
    }

    /** Like {@link #iterate}, it fills x, prints how it did, and returns the seconds that it took. */
    private double factor(DeviceContext gpu, SparseMatrix a, DeviceArray b, DeviceArray x) {
        DeviceArray full = dense ? gpu.sparse().toDense(a) : null;
        SolverOptions options = new SolverOptions().ordering(ordering);

        long start = System.nanoTime();
        DeviceWatch watch = errorsGoToTerminal() ? gpu.watch(Solve::showStage) : null;
        Factorization factors;
        try (watch) {
            factors = dense
                    ? gpu.solver().factor(full, METHODS.get(method), options)
                    : gpu.solver().factor(a, METHODS.get(method), options);
        } finally {
            System.err.print(watch != null ? "\r\033[K" : "");
        }
        gpu.solver().solve(factors, b, x);
        gpu.synchronize();
        double seconds = (System.nanoTime() - start) / 1e9;

        System.out.println("method: " + nameOf(factors.method(), METHODS));
        System.out.println("ordering: " + nameOf(factors.ordering(), ORDERINGS));
        System.out.println("ran on: " + factors.ranOn());
        System.out.printf(Locale.ROOT, "residual: %.3e%n", scaledResidual(gpu, a, x, b));
        return seconds;
    }

    /** Of several right-hand sides, it prints the most steps and the largest relative residual. */
    private double iterate(DeviceContext gpu, SparseMatrix a, DeviceArray b, DeviceArray x) {
        boolean watched = errorsGoToTerminal();
        IterationOptions options = new IterationOptions()
                .tolerance(tolerance)
                .progressSteps(64)
                .progress(watched ? Solve::showProgress : null);

        long start = System.nanoTime();
        if (!preconditioner.equals("none")) {
            options = options.preconditioner(gpu.solver().preconditioner(a, PRECONDITIONERS.get(preconditioner)));
        }
        IterationResult result;
        try {
            result = gpu.solver().iterate(ITERATIONS.get(method), a, b, x, options);
        } finally {
            System.err.print(watched ? "\r\033[K" : "");
        }
        double seconds = (System.nanoTime() - start) / 1e9;

        System.out.println("method: " + method + "\npreconditioner: " + preconditioner);
        System.out.printf(Locale.ROOT, "steps: %d%nresidual: %.3e%n", result.steps(), result.residual());
        return seconds;
    }

    private static void showStage(WorkProgress now) {
        String stage = now.stage().name().toLowerCase(Locale.ROOT);
        System.err.printf(Locale.ROOT, "\r%s, %.0f%%\033[K", stage, 100 * now.fraction());
    }

    private static boolean showProgress(long steps, double residual) {
        System.err.printf(Locale.ROOT, "\rstep %d, residual %.1e\033[K", steps, residual);
        return true;
    }

    /** {@code System.console()} looks only at standard input and output. */
    private static boolean errorsGoToTerminal() {
        try {
            return Path.of("/dev/stderr").toRealPath().toString().matches("/dev/(pts/|tty|console).*");
        } catch (IOException notAFile) {
            return false;
        }
    }

    /** ‖b − A x‖∞ / (‖A‖∞ ‖x‖∞). It overwrites b. */
    private static double scaledResidual(DeviceContext gpu, SparseMatrix a, DeviceArray x, DeviceArray b) {
        gpu.sparse().multiply(-1, a, x, 1, b);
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
