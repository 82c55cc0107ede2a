package culvert;

import static culvert.Calls.check;

import culvert.flat.HostRegion;
import culvert.flat.SparseApi;
import java.lang.ref.Reference;
import java.util.Arrays;

/** Sparse matrices on one stream. Indices start at 0, duplicates are added, and values must be finite. */
public final class Sparse extends SparseForwarders {
    private interface Builder {
        int build(
                long stream,
                long rows,
                long columns,
                int indexType,
                HostRegion rowPart,
                HostRegion columnIndices,
                int valueType,
                HostRegion values,
                long options,
                long[] matrix);
    }

    private interface FromArrays {
        SparseMatrix build(long rows, long columns, DeviceArray rowPart, DeviceArray columnIndices, DeviceArray values);
    }

    /** From this size, uploading the heap's arrays to a GPU is quicker than the copies that host memory needs. */
    private static final long SMALLEST_UPLOADED = 256 << 10;

    Sparse(DeviceStream on) {
        super(on);
    }

    /**
     * Makes a matrix from compressed rows. Row i has the entries from offsets[i] up to offsets[i + 1], in any order.
     */
    public SparseMatrix fromCsr(long rows, long columns, int[] offsets, int[] columnIndices, double[] values) {
        return fromCsr(
                rows,
                columns,
                HostData.of(offsets),
                HostData.of(columnIndices),
                HostData.of(values),
                ElementType.FLOAT64);
    }

    /**
     * Makes a matrix from compressed rows. Row i has the entries from offsets[i] up to offsets[i + 1], in any order.
     */
    public SparseMatrix fromCsr(long rows, long columns, int[] offsets, int[] columnIndices, float[] values) {
        return fromCsr(
                rows,
                columns,
                HostData.of(offsets),
                HostData.of(columnIndices),
                HostData.of(values),
                ElementType.FLOAT32);
    }

    /** The same, with {@code int} or {@code long} indices and with values of any type, complex ones too. */
    public SparseMatrix fromCsr(
            long rows, long columns, HostData offsets, HostData columnIndices, HostData values, ElementType type) {
        return build(SparseApi::fromCsr, this::fromCsr, rows, columns, offsets, columnIndices, values, type);
    }

    /** Makes a matrix from coordinates, in any order. */
    public SparseMatrix fromCoo(long rows, long columns, int[] rowIndices, int[] columnIndices, double[] values) {
        return fromCoo(
                rows,
                columns,
                HostData.of(rowIndices),
                HostData.of(columnIndices),
                HostData.of(values),
                ElementType.FLOAT64);
    }

    /** Makes a matrix from coordinates, in any order. */
    public SparseMatrix fromCoo(long rows, long columns, int[] rowIndices, int[] columnIndices, float[] values) {
        return fromCoo(
                rows,
                columns,
                HostData.of(rowIndices),
                HostData.of(columnIndices),
                HostData.of(values),
                ElementType.FLOAT32);
    }

    /** The same, with {@code int} or {@code long} indices and with values of any type, complex ones too. */
    public SparseMatrix fromCoo(
            long rows, long columns, HostData rowIndices, HostData columnIndices, HostData values, ElementType type) {
        return build(SparseApi::fromCoo, this::fromCoo, rows, columns, rowIndices, columnIndices, values, type);
    }

    /**
     * Gives a matrix new values on the same pattern, from host data, which must be finite. A complex value is a pair of
     * its parts.
     */
    public void setValues(HostData values, SparseMatrix matrix) {
        values.requireOrderFor(matrix);
        check(SparseApi.uploadValues(on.stream, values.typeCode(), values.source(), matrix.handle), on, matrix);
    }

    /** Gives a matrix new values on the same pattern, from a {@code double} array. */
    public void setValues(double[] values, SparseMatrix matrix) {
        setValues(HostData.of(values), matrix);
    }

    /** Gives a matrix new values on the same pattern, from a {@code float} array. */
    public void setValues(float[] values, SparseMatrix matrix) {
        setValues(HostData.of(values), matrix);
    }

    /** Makes a + b, whose pattern is the union of theirs, and waits. */
    public SparseMatrix add(SparseMatrix a, SparseMatrix b) {
        return add(1, a, 1, b);
    }

    /**
     * Makes one matrix of a grid of others, and waits. A null block is all zeros, and each row and column of the grid
     * needs one that is not null, to give its size.
     */
    public SparseMatrix fromBlocks(SparseMatrix[][] grid) {
        int width = grid.length > 0 ? grid[0].length : 0;
        if (Arrays.stream(grid).anyMatch(row -> row.length != width)) {
            throw new IllegalArgumentException("the rows of the grid differ in length; give null for a block of zeros");
        }
        long[] blocks = Arrays.stream(grid)
                .flatMap(Arrays::stream)
                .mapToLong(block -> block != null ? block.handle : 0)
                .toArray();
        long made = Calls.newHandle(out -> SparseApi.fromBlocks(on.stream, blocks, width, out));
        Reference.reachabilityFence(grid);
        return new SparseMatrix(made, on.context());
    }

    private SparseMatrix build(
            Builder builder,
            FromArrays fromArrays,
            long rows,
            long columns,
            HostData rowPart,
            HostData columnIndices,
            HostData values,
            ElementType type) {
        int indexType = indexType(rowPart, columnIndices);
        HostRegion numbers = numbers(values, type);
        boolean hasIndices = rowPart.type == ElementType.INT32 || rowPart.type == ElementType.INT64;
        if (hasIndices && values.bytes >= SMALLEST_UPLOADED && !on.device().id().equals("cpu")) {
            try (DeviceArray first = uploaded(rowPart, rowPart.type);
                    DeviceArray second = uploaded(columnIndices, rowPart.type);
                    DeviceArray third = uploaded(values, type)) {
                return fromArrays.build(rows, columns, first, second, third);
            }
        }
        long made = Calls.newHandle(out -> builder.build(
                on.stream,
                rows,
                columns,
                indexType,
                rowPart.source(),
                columnIndices.source(),
                type.code,
                numbers,
                0,
                out));
        return new SparseMatrix(made, on.context());
    }

    private DeviceArray uploaded(HostData data, ElementType type) {
        return on.upload(data, type, data.bytes / Math.max(type.bytes(), 1));
    }

    private static int indexType(HostData first, HostData second) {
        if (first.type != second.type) {
            throw new IllegalArgumentException(
                    "the indices are " + first.type + " and " + second.type + "; the types must match");
        }
        return first.typeCode();
    }

    /** Java has no complex arrays, so only here can the values' own type differ from the matrix's. */
    private static HostRegion numbers(HostData values, ElementType type) {
        if (values.type != null && values.type != type.carrier()) {
            throw new IllegalArgumentException("the values are " + values.type + ", which cannot hold " + type);
        }
        values.requireOrderFor(type);
        return values.source();
    }
}
