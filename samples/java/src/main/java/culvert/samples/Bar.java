package culvert.samples;

import culvert.DeviceContext;
import culvert.SparseMatrix;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** A steel bar of 100 by 6 by 4 cm, in cubic bricks, which is clamped at one end. A node has three displacements. */
final class Bar {
    private static final int LONG = 100;
    private static final int WIDE = 6;
    private static final int HIGH = 4;
    private static final int SECTION = (WIDE + 1) * (HIGH + 1);
    private static final double SIDE = 0.01;
    private static final double LAME = 121.2e9;
    private static final double SHEAR = 80.8e9;
    private static final double DENSITY = 7850;

    static final int NODES = LONG * SECTION;

    /** What one brick gives to the unknown i of one corner, and j of another. */
    private interface Term {
        double of(int corner, int i, int other, int j);
    }

    private Bar() {}

    /** In metres, with a node's three side by side. */
    static double[] coordinates() {
        return IntStream.range(0, NODES)
                .flatMap(node -> IntStream.of(node / SECTION + 1, node % SECTION / (HIGH + 1), node % (HIGH + 1)))
                .mapToDouble(place -> SIDE * place)
                .toArray();
    }

    static SparseMatrix stiffness(DeviceContext gpu) {
        return assemble(
                gpu,
                (a, i, b, j) -> LAME * integral(a, i, b, j)
                        + SHEAR * integral(a, j, b, i)
                        + (i == j ? SHEAR * (integral(a, 0, b, 0) + integral(a, 1, b, 1) + integral(a, 2, b, 2)) : 0));
    }

    static SparseMatrix mass(DeviceContext gpu) {
        return assemble(gpu, (a, i, b, j) -> i == j ? DENSITY * integral(a, -1, b, -1) : 0);
    }

    /**
     * Of two corners' shape functions, each differentiated along an axis unless that is -1. A corner has a bit for each
     * axis.
     */
    private static double integral(int a, int alongA, int b, int alongB) {
        double product = 1;
        for (int axis = 0; axis < 3; axis++) {
            int slopeA = 2 * (a >> axis & 1) - 1;
            int slopeB = 2 * (b >> axis & 1) - 1;
            if (axis == alongA) {
                product *= axis == alongB ? slopeA * slopeB / SIDE : slopeA / 2.0;
            } else {
                product *= axis == alongB ? slopeB / 2.0 : SIDE / (slopeA == slopeB ? 3 : 6);
            }
        }
        return product;
    }

    /** Entries that fall on one place are added up. The clamped nodes have negative numbers, and are left out. */
    private static SparseMatrix assemble(DeviceContext gpu, Term term) {
        double[] local = IntStream.range(0, 24 * 24)
                .mapToDouble(e -> term.of(e / 72, e / 24 % 3, e % 24 / 3, e % 3))
                .toArray();
        IntUnaryOperator row = e -> unknown(e / 576, e / 24 % 24);
        IntUnaryOperator column = e -> unknown(e / 576, e % 24);
        int[] kept = IntStream.range(0, LONG * WIDE * HIGH * 576)
                .filter(e -> local[e % 576] != 0 && row.applyAsInt(e) >= 0 && column.applyAsInt(e) >= 0)
                .toArray();
        return gpu.sparse()
                .fromCoo(
                        3L * NODES,
                        3L * NODES,
                        IntStream.of(kept).map(row).toArray(),
                        IntStream.of(kept).map(column).toArray(),
                        IntStream.of(kept).mapToDouble(e -> local[e % 576]).toArray());
    }

    private static int unknown(int brick, int own) {
        int corner = own / 3;
        int x = brick / (WIDE * HIGH) + (corner & 1);
        int y = brick / HIGH % WIDE + (corner >> 1 & 1);
        int z = brick % HIGH + (corner >> 2);
        return 3 * ((x - 1) * SECTION + y * (HIGH + 1) + z) + own % 3;
    }
}
