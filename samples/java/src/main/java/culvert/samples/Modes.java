package culvert.samples;

import culvert.CulvertException;
import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.EigenOptions;
import culvert.Eigenpairs;
import culvert.Preconditioner;
import culvert.PreconditionerKind;
import culvert.PreconditionerOptions;
import culvert.SparseMatrix;
import culvert.Spectrum;
import java.io.IOException;
import java.util.Locale;

/** Finds the lowest modes in which an elastic bar vibrates, and draws them. */
public final class Modes {
    private static final int COUNT = 6;
    private static final int WIDTH = 1024;
    private static final int HEIGHT = 768;

    private Modes() {}

    public static void main(String[] args) {
        String path = args.length > 0 ? args[args.length - 1] : "modes.png";
        if (args.length > 1 || path.isEmpty() || path.startsWith("-")) {
            Usage.refuse(path, "modes [FILE.png]");
        }
        try (DeviceContext gpu = DeviceContext.open()) {
            double[] places = Bar.coordinates();
            SparseMatrix stiffness = Bar.stiffness(gpu);
            Preconditioner multigrid = gpu.solver()
                    .preconditioner(
                            stiffness,
                            PreconditionerKind.AMG,
                            new PreconditionerOptions().coordinates(gpu.upload(places, Bar.NODES, 3)));
            Eigenpairs modes = gpu.solver()
                    .eigsh(
                            stiffness,
                            COUNT,
                            Spectrum.SMALLEST,
                            new EigenOptions().mass(Bar.mass(gpu)).preconditioner(multigrid));

            System.out.println(stiffness.rows() + " unknowns, " + modes.steps() + " steps");
            byte[] rows = new byte[HEIGHT * (WIDTH + 1)];
            for (int k = 0; k < COUNT; k++) {
                double hertz = Math.sqrt(modes.values().getDouble(k)) / (2 * Math.PI);
                System.out.printf(Locale.ROOT, "mode %d: %.1f Hz%n", k + 1, hertz);
                DeviceArray shape = modes.vectors().index(1, k);
                draw(places, shape.divide(shape.abs().max()).eval().toDoubleArray(), (k + 0.6) * HEIGHT / COUNT, rows);
            }
            Png.write(path, WIDTH, HEIGHT, rows);
            System.out.println("wrote " + path + ": " + WIDTH + " x " + HEIGHT);
        } catch (CulvertException | IOException failure) {
            System.err.println(failure.getMessage());
            System.exit(1);
        }
    }

    /** Each node is a dot, seen from above and aside, which is the brighter the farther it moves. */
    private static void draw(double[] places, double[] moves, double level, byte[] rows) {
        for (int at = 0; at < places.length; at += 3) {
            double x = places[at] + 0.03 * moves[at];
            double y = places[at + 1] + 0.03 * moves[at + 1];
            double z = places[at + 2] + 0.03 * moves[at + 2];
            int column = (int) (40 + 850 * (x + 0.45 * y));
            int row = (int) Math.max(0, Math.min(HEIGHT - 2, level + 20 - 850 * (z + 0.45 * y)));
            double reach = Math.hypot(Math.hypot(moves[at], moves[at + 1]), moves[at + 2]);
            for (int dot = 0; dot < 4; dot++) {
                rows[(row + dot / 2) * (WIDTH + 1) + 1 + column + dot % 2] = (byte) (90 + 165 * Math.min(reach, 1));
            }
        }
    }
}
