package culvert.samples.spark;

import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.HostData;
import culvert.MathOptions;
import culvert.Reduction;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Map;

/**
 * The count, the mean and the scatter matrix of some rows. The scatter is about the rows' own mean, so a table far from
 * the origin loses no digits, as sums of squares would.
 */
final class Moments implements Serializable {
    static final Moments NONE = new Moments(0, new double[0], new double[0]);

    private static final long serialVersionUID = 1;

    final long rows;
    final double[] mean;
    final double[] scatter;

    private Moments(long rows, double[] mean, double[] scatter) {
        this.rows = rows;
        this.mean = mean;
        this.scatter = scatter;
    }

    static Moments of(DeviceContext gpu, double[][] rows) {
        for (double[] row : rows) {
            requireSameWidth(rows[0], row);
        }
        try (DeviceContext scope = gpu.scope()) {
            DeviceArray table = scope.upload(HostData.of(rows));
            DeviceArray mean = scope.math().reduce(Reduction.MEAN, "x", Map.of("x", table), new MathOptions().axis(0));
            scope.map("x - mean", Map.of("x", table, "mean", mean), table);
            return new Moments(
                    rows.length,
                    mean.toDoubleArray(),
                    scope.blas().gemm(table.transpose(), table).toDoubleArray());
        }
    }

    /** Those of both sets of rows together. */
    Moments merge(Moments other) {
        if (rows == 0 || other.rows == 0) {
            return rows == 0 ? other : this;
        }
        requireSameWidth(mean, other.mean);
        int columns = mean.length;
        double weight = (double) other.rows / (double) (rows + other.rows);
        double[] shift = new double[columns];
        Arrays.setAll(shift, i -> other.mean[i] - mean[i]);
        Moments both = new Moments(rows + other.rows, new double[columns], new double[scatter.length]);
        Arrays.setAll(both.mean, i -> mean[i] + weight * shift[i]);
        Arrays.setAll(
                both.scatter,
                i -> scatter[i] + other.scatter[i] + (double) rows * weight * shift[i / columns] * shift[i % columns]);
        return both;
    }

    private static void requireSameWidth(double[] one, double[] another) {
        if (one.length != another.length) {
            throw new IllegalArgumentException(
                    "one row has " + one.length + " columns and another has " + another.length);
        }
    }
}
