package culvert;

import static culvert.Calls.check;

import culvert.flat.HostRegion;
import culvert.flat.Scalar;
import culvert.flat.SparseApi;
import java.lang.ref.Reference;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToIntFunction;

/** Sparse matrices on one stream. Indices start at 0, duplicates are added, and values must be finite. */
public final class Sparse {
    private final DeviceStream on;

    Sparse(DeviceStream on) {
        this.on = on;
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
        int indexType = indexType(offsets, columnIndices);
        HostRegion numbers = numbers(values, type);
        return matrix(out -> SparseApi.fromCsr(
                on.stream,
                rows,
                columns,
                indexType,
                offsets.source(),
                columnIndices.source(),
                type.code,
                numbers,
                out));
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
        int indexType = indexType(rowIndices, columnIndices);
        HostRegion numbers = numbers(values, type);
        return matrix(out -> SparseApi.fromCoo(
                on.stream,
                rows,
                columns,
                indexType,
                rowIndices.source(),
                columnIndices.source(),
                type.code,
                numbers,
                out));
    }

    /** Waits for a norm. */
    public double norm(SparseMatrix a, NormKind kind) {
        return Calls.real(out -> SparseApi.norm(on.stream, a.handle, kind.code, out));
    }

    /** Leaves the norm in a real one-element array of the same precision, and does not wait. */
    public void norm(SparseMatrix a, NormKind kind, DeviceArray result) {
        check(SparseApi.normInto(on.stream, a.handle, kind.code, result.handle), on, a, result);
    }

    /** {@link #norm(SparseMatrix, NormKind)}, blocking no thread. */
    public CompletableFuture<Double> normAsync(SparseMatrix a, NormKind kind) {
        return Futures.ofScalar(
                callback -> SparseApi.normAsync(on.stream, a.handle, kind.code, callback), Scalar::real);
    }

    /** Makes the dense form, within the context's memory budget. */
    public DeviceArray toDense(SparseMatrix a) {
        return on.newArray(out -> SparseApi.toDense(on.stream, a.handle, out));
    }

    /** Writes the dense form to an array of the matrix's shape and type. */
    public void toDense(SparseMatrix a, DeviceArray dense) {
        check(SparseApi.toDenseInto(on.stream, a.handle, dense.handle), on, a, dense);
    }

    /** Makes the product of the matrix {@code a} and the vector {@code x}. */
    public DeviceArray multiply(SparseMatrix a, DeviceArray x) {
        return on.newArray(out -> SparseApi.multiply(on.stream, a.handle, x.handle, out));
    }

    /** Sets {@code y} to alpha a x + beta y. With a {@code beta} of zero, what {@code y} held is not read. */
    public void multiply(double alpha, SparseMatrix a, DeviceArray x, double beta, DeviceArray y) {
        multiply(Scalar.ofReal(alpha), a, x, Scalar.ofReal(beta), y);
    }

    /**
     * Sets {@code y} to alpha a x + beta y. With a {@code beta} of zero, what {@code y} held is not read. The scalars
     * are complex.
     */
    public void multiply(ComplexNumber alpha, SparseMatrix a, DeviceArray x, ComplexNumber beta, DeviceArray y) {
        multiply(alpha.scalar(), a, x, beta.scalar(), y);
    }

    /**
     * Sets {@code y} to alpha a x + beta y. With a {@code beta} of zero, what {@code y} held is not read. Each scalar
     * is a one-element array, read when the work runs.
     */
    public void multiply(DeviceArray alpha, SparseMatrix a, DeviceArray x, DeviceArray beta, DeviceArray y) {
        multiply(alpha.scalar(), a, x, beta.scalar(), y);
        Reference.reachabilityFence(alpha);
        Reference.reachabilityFence(beta);
    }

    private void multiply(Scalar alpha, SparseMatrix a, DeviceArray x, Scalar beta, DeviceArray y) {
        check(SparseApi.multiplyInto(on.stream, alpha, a.handle, x.handle, beta, y.handle), on, a, x, y);
    }

    private SparseMatrix matrix(ToIntFunction<long[]> call) {
        return new SparseMatrix(Calls.newHandle(call), on.context());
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
        return values.source();
    }
}
