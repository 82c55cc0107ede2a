package culvert;

import java.util.Objects;
import java.util.function.IntConsumer;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;

/**
 * Threads that work together. A group's lambda is a series of phases, each of which ends before the next begins. An
 * array that it makes outside a phase is shared by them all, and lies in a GPU's fast shared memory.
 *
 * <pre>{@code
 * gpu.forEachGroup(rows, 256, group -> {
 *     int row = group.index();
 *     double total = group.sum(columns, j -> x.get(row, j));
 *     group.forEach(columns, j -> x.set(row, j, (float) (x.get(row, j) / total)));
 * });
 * }</pre>
 */
public final class WorkGroup extends GroupAtomics {
    private final int axes;
    private final int plane;
    private final int row;
    private final int column;
    private final int size;

    /** The item of a phase that has thrown, or -1. */
    int failedItem = -1;

    WorkGroup(int axes, int plane, int row, int column, int size) {
        this.axes = axes;
        this.plane = plane;
        this.row = row;
        this.column = column;
        this.size = size;
    }

    /** Its index along the first axis of the launch. */
    public int index() {
        return index(0);
    }

    /** Its index along an axis of the launch, which is a constant. */
    public int index(int axis) {
        int fromLast = axes - 1 - Objects.checkIndex(axis, axes);
        return fromLast == 0 ? column : fromLast == 1 ? row : plane;
    }

    /** The number of its threads. It counts as a constant, so it can be the length of an array. */
    public int size() {
        return size;
    }

    /** Runs a phase with an item for each thread. */
    public void forEach(IntConsumer phase) {
        forEach(size, phase);
    }

    /** Runs a phase with any number of items, which the threads share out. */
    public void forEach(int count, IntConsumer phase) {
        int t = 0;
        try {
            for (; t < count; t++) {
                phase.accept(t);
            }
        } catch (RuntimeException | Error failure) {
            failedItem = t;
            throw failure;
        }
    }

    /** Runs a phase over a grid of items. */
    public void forEach(int rows, int columns, DeviceLambda.Item2D phase) {
        int r = 0;
        int c = 0;
        try {
            for (; r < rows; r++) {
                for (c = 0; c < columns; c++) {
                    phase.accept(r, c);
                }
            }
        } catch (RuntimeException | Error failure) {
            failedItem = r * columns + c;
            throw failure;
        }
    }

    /** Runs a phase over a grid with three axes. */
    public void forEach(int planes, int rows, int columns, DeviceLambda.Item3D phase) {
        forEach(Math.max(planes, 0) * Math.max(rows, 0), columns, (r, c) -> phase.accept(r / rows, r % rows, c));
    }

    /** Runs a phase, and adds up what its items give. */
    public double sum(int count, IntToDoubleFunction phase) {
        double[] total = {0};
        forEach(count, t -> total[0] += phase.applyAsDouble(t));
        return total[0];
    }

    /** Runs a phase, and gives the least that its items give, or infinity. */
    public double min(int count, IntToDoubleFunction phase) {
        double[] least = {Double.POSITIVE_INFINITY};
        forEach(count, t -> least[0] = Math.min(least[0], phase.applyAsDouble(t)));
        return least[0];
    }

    /** Runs a phase, and gives the greatest that its items give, or minus infinity. */
    public double max(int count, IntToDoubleFunction phase) {
        return -min(count, t -> -phase.applyAsDouble(t));
    }

    /** {@link #sum} for integers. */
    public long sumLong(int count, IntToLongFunction phase) {
        long[] total = {0};
        forEach(count, t -> total[0] += phase.applyAsLong(t));
        return total[0];
    }

    /** {@link #min} for integers. With no items it gives the highest long. */
    public long minLong(int count, IntToLongFunction phase) {
        long[] least = {Long.MAX_VALUE};
        forEach(count, t -> least[0] = Math.min(least[0], phase.applyAsLong(t)));
        return least[0];
    }

    /** {@link #max} for integers. With no items it gives the lowest long. */
    public long maxLong(int count, IntToLongFunction phase) {
        return ~minLong(count, t -> ~phase.applyAsLong(t));
    }

    /** Replaces each element of an array of the group's by the sum of those before it, and gives the sum of all. */
    public int prefixSums(int[] values) {
        int total = 0;
        for (int k = 0; k < values.length; k++) {
            int value = values[k];
            values[k] = total;
            total += value;
        }
        return total;
    }
}
