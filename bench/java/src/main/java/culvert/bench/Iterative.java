package culvert.bench;

import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.Eigenpairs;
import culvert.IterationOptions;
import culvert.IterativeMethod;
import culvert.NotConvergedException;
import culvert.Preconditioner;
import culvert.PreconditionerKind;
import culvert.PreconditionerOptions;
import culvert.SparseMatrix;
import culvert.Spectrum;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;

/**
 * Answers bench/iterative/iterative.py for Culvert, with default settings. A line is a method or "eigsh", a list of
 * preconditioners or of parts of the spectrum, and the stem of a problem's files. Each of the list gets a line in
 * answer.
 */
public final class Iterative {
    /** A measurement is repeated, up to three times, until it has taken this long. The best counts. */
    private static final double ENOUGH_SECONDS = 1.5;

    private Iterative() {}

    public static void main(String[] args) throws IOException {
        BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            String[] words = line.split(" ", 3);
            try (DeviceContext gpu = DeviceContext.open()) {
                SparseMatrix a = gpu.readSparseNpz(Path.of(words[2] + ".npz"));
                for (String choice : words[1].split(",", -1)) {
                    System.out.println(
                            words[0].equals("eigsh")
                                    ? eigenvalues(gpu, a, Spectrum.valueOf(choice))
                                    : solve(
                                            gpu,
                                            a,
                                            IterativeMethod.valueOf(words[0]),
                                            PreconditionerKind.valueOf(choice),
                                            words[2]));
                }
            }
        }
    }

    /**
     * The seconds to set up and to solve, the steps, the residual and the complexity. Multigrid's solution is written.
     */
    private static String solve(
            DeviceContext gpu, SparseMatrix a, IterativeMethod method, PreconditionerKind kind, String stem) {
        DeviceArray b = gpu.readNpy(Path.of(stem + ".npy"));
        DeviceArray x = gpu.allocate(b.type(), b.shape());
        Path places = Path.of(stem + ".places.npy");
        PreconditionerOptions options = kind == PreconditionerKind.AMG && Files.exists(places)
                ? new PreconditionerOptions().coordinates(gpu.readNpy(places))
                : new PreconditionerOptions();
        double setUp = Double.POSITIVE_INFINITY;
        double solve = Double.POSITIVE_INFINITY;
        String outcome = "";
        double first = now(gpu);
        for (int run = 0; run < 3 && now(gpu) - first < ENOUGH_SECONDS; run++) {
            double start = now(gpu);
            try (Preconditioner m = gpu.solver().preconditioner(a, kind, options)) {
                double made = now(gpu);
                outcome = iterate(gpu, method, a, b, x, m);
                solve = Math.min(solve, now(gpu) - made);
                setUp = Math.min(setUp, made - start);
                outcome += " " + m.complexity();
            }
        }
        if (kind == PreconditionerKind.AMG) {
            gpu.writeNpy(x, Path.of(stem + ".x.npy"));
        }
        return setUp + " " + solve + " " + outcome;
    }

    private static String iterate(
            DeviceContext gpu, IterativeMethod method, SparseMatrix a, DeviceArray b, DeviceArray x, Preconditioner m) {
        try {
            var result = gpu.solver()
                    .iterate(
                            method,
                            a,
                            b,
                            x,
                            new IterationOptions().preconditioner(m).stepLimit(100_000));
            return result.steps() + " " + result.residual();
        } catch (NotConvergedException failure) {
            return failure.steps() + " " + failure.residual();
        }
    }

    /** The seconds, and ten values. */
    private static String eigenvalues(DeviceContext gpu, SparseMatrix a, Spectrum which) {
        double start = now(gpu);
        try (Eigenpairs found = gpu.solver().eigsh(a, 10, which)) {
            return (now(gpu) - start) + " "
                    + Arrays.stream(found.values().toDoubleArray())
                            .mapToObj(Double::toString)
                            .collect(Collectors.joining(" "));
        }
    }

    private static double now(DeviceContext gpu) {
        gpu.synchronize();
        return System.nanoTime() / 1e9;
    }
}
