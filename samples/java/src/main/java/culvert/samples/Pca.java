package culvert.samples;

import culvert.CulvertException;
import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.ElementType;
import culvert.HostData;
import culvert.NormKind;
import culvert.Svd;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;

/** The principal components of a .npy or Matrix Market table, whose rows are observations. */
public final class Pca {
    private static final double[][] EXAMPLE = {{1, 2, 1}, {2, 3, 0}, {3, 7, 2}, {4, 8, 0}, {5, 10, 2}};

    private Pca() {}

    public static void main(String[] args) {
        if (args.length > 1 || (args.length == 1 && args[0].startsWith("-"))) {
            Usage.refuse(args[args.length - 1], "pca [FILE]");
        }
        try (DeviceContext gpu = DeviceContext.open()) {
            analyse(gpu, args.length == 0 ? gpu.upload(HostData.of(EXAMPLE)) : read(gpu, args[0]));
        } catch (CulvertException | IllegalArgumentException failure) {
            System.err.println(failure.getMessage());
            System.exit(1);
        }
    }

    private static DeviceArray read(DeviceContext gpu, String file) {
        if (!file.endsWith(".npy") && !file.endsWith(".npy.gz")) {
            return gpu.readDense(Path.of(file), ElementType.FLOAT64);
        }
        try (DeviceArray any = gpu.readNpy(Path.of(file))) {
            return gpu.convert(any, ElementType.FLOAT64);
        }
    }

    private static void analyse(DeviceContext gpu, DeviceArray table) {
        if (table.rank() != 2) {
            throw new IllegalArgumentException("the table must have 2 axes, but has " + table.rank());
        }
        long rows = table.extent(0);
        long columns = table.extent(1);
        if (rows < 2 || columns < 1) {
            throw new IllegalArgumentException(
                    "the table needs at least 2 rows and 1 column, but is " + rows + " x " + columns);
        }

        double size = gpu.blas().norm(table, NormKind.FROBENIUS);
        DeviceArray ones = gpu.ones(ElementType.FLOAT64, rows);
        DeviceArray sums = gpu.blas().gemv(table.transpose(), ones);
        gpu.blas().ger(-1.0 / rows, ones, sums, table);
        Svd svd = gpu.solver().svd(table);
        double spread = gpu.blas().nrm2(svd.s());

        // What is smaller is rounding error, with no direction of its own.
        double[] values = Arrays.stream(svd.s().toDoubleArray())
                .filter(value -> value > 1e-12 * size)
                .toArray();
        System.out.println("rows: " + rows + "\ncolumns: " + columns + "\ncomponents: " + values.length);
        for (int i = 0; i < values.length; i++) {
            double variance = values[i] * values[i] / (double) (rows - 1);
            double share = Math.pow(values[i] / spread, 2);
            String direction = describe(svd.vh().index(0, i).toDoubleArray());
            System.out.printf(
                    Locale.ROOT, "%d: variance %.6e, share %.6f, direction%s%n", i + 1, variance, share, direction);
        }
    }

    /** Either sign is right, so the first entry that shows is made positive, and every device prints the same. */
    private static String describe(double[] direction) {
        StringBuilder text = new StringBuilder();
        double sign = 0;
        for (double entry : direction) {
            boolean shows = Math.abs(entry) > 5e-7;
            sign = shows && sign == 0 ? Math.signum(entry) : sign;
            text.append(String.format(Locale.ROOT, " %.6f", shows ? sign * entry : 0));
        }
        return text.toString();
    }
}
