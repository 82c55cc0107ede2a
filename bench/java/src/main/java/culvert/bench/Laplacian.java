package culvert.bench;

import culvert.DeviceContext;
import culvert.SparseMatrix;

/** The 5-point Laplacian of a square grid, as sorted compressed rows. */
final class Laplacian {
    final int size;

    private final int[] offsets;
    private final int[] columns;
    private final double[] values;

    Laplacian(int side) {
        size = side * side;
        offsets = new int[size + 1];
        columns = new int[5 * size - 4 * side];
        values = new double[columns.length];
        int count = 0;
        for (int i = 0; i < size; i++) {
            int[] neighbours = {i - side, i % side > 0 ? i - 1 : -1, i, (i + 1) % side > 0 ? i + 1 : -1, i + side};
            for (int j : neighbours) {
                if (j >= 0 && j < size) {
                    columns[count] = j;
                    values[count++] = j == i ? 4 : -1;
                }
            }
            offsets[i + 1] = count;
        }
    }

    /** The grid whose side follows a case's slash. */
    static Laplacian of(String name) {
        return new Laplacian(Integer.parseInt(name.substring(name.indexOf('/') + 1)));
    }

    SparseMatrix upload(DeviceContext gpu) {
        return gpu.sparse().fromCsr(size, size, offsets, columns, values);
    }

    double[] times(double[] x) {
        double[] y = new double[size];
        for (int i = 0; i < size; i++) {
            for (int e = offsets[i]; e < offsets[i + 1]; e++) {
                y[i] += values[e] * x[columns[e]];
            }
        }
        return y;
    }
}
