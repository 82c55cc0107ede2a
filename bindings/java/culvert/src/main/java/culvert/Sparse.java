package culvert;

import static culvert.Calls.check;
import static culvert.Calls.keeping;

import culvert.flat.HostRegion;
import culvert.flat.Scalar;
import culvert.flat.SparseApi;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToIntFunction;

/** Sparse matrices on one stream. Indices start at 0, duplicates are added, and values must be finite. */
public final class Sparse {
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
        return build(SparseApi::fromCsr, rows, columns, offsets, columnIndices, values, type);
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
        return build(SparseApi::fromCoo, rows, columns, rowIndices, columnIndices, values, type);
    }

    /** Makes a matrix of the elements of a dense one that are not zero, and waits. */
    public SparseMatrix fromDense(DeviceArray dense) {
        return matrix(out -> SparseApi.fromDense(on.stream, dense.handle, out));
    }

    /**
     * Gives a matrix new values on the same pattern, and does not wait or check them. They are in the order of the
     * values that it was made from, duplicates included. For a matrix from a file or an operation, that is the order of
     * its compressed rows.
     */
    public void setValues(DeviceArray values, SparseMatrix matrix) {
        check(SparseApi.setValues(on.stream, values.handle, matrix.handle), on, values, matrix);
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

    /** Makes copies of a matrix's compressed rows. */
    public CsrArrays toCsr(SparseMatrix a) {
        long[] columnIndices = new long[1];
        long[] values = new long[1];
        DeviceArray offsets = on.newArray(out -> SparseApi.toCsr(on.stream, a.handle, out, columnIndices, values));
        return new CsrArrays(offsets, on.adopt(columnIndices), on.adopt(values));
    }

    /** Writes a matrix's compressed rows to two int32 vectors and one of its own type. */
    public void toCsr(SparseMatrix a, DeviceArray offsets, DeviceArray columnIndices, DeviceArray values) {
        int status = SparseApi.toCsrInto(on.stream, a.handle, offsets.handle, columnIndices.handle, values.handle);
        check(status, on, a, offsets, columnIndices, values);
    }

    /** Makes copies of a matrix's coordinates. */
    public CooArrays toCoo(SparseMatrix a) {
        long[] columnIndices = new long[1];
        long[] values = new long[1];
        DeviceArray rowIndices = on.newArray(out -> SparseApi.toCoo(on.stream, a.handle, out, columnIndices, values));
        return new CooArrays(rowIndices, on.adopt(columnIndices), on.adopt(values));
    }

    /** Writes a matrix's coordinates to two int32 vectors and one of its own type. */
    public void toCoo(SparseMatrix a, DeviceArray rowIndices, DeviceArray columnIndices, DeviceArray values) {
        int status = SparseApi.toCooInto(on.stream, a.handle, rowIndices.handle, columnIndices.handle, values.handle);
        check(status, on, a, rowIndices, columnIndices, values);
    }

    /** Makes a vector of the diagonal, with zero where the matrix has no entry. */
    public DeviceArray diagonal(SparseMatrix a) {
        return on.newArray(out -> SparseApi.diagonal(on.stream, a.handle, out));
    }

    /** Writes the diagonal to a vector. */
    public void diagonal(SparseMatrix a, DeviceArray diagonal) {
        check(SparseApi.diagonalInto(on.stream, a.handle, diagonal.handle), on, a, diagonal);
    }

    /** Makes the product of {@code a} and {@code x}, which is a vector or a dense matrix. */
    public DeviceArray multiply(SparseMatrix a, DeviceArray x) {
        return multiply(a, SparseForm.PLAIN, x);
    }

    /** Makes the product of a form of {@code a} and {@code x}, which is a vector or a dense matrix. */
    public DeviceArray multiply(SparseMatrix a, SparseForm form, DeviceArray x) {
        return on.newArray(out -> SparseApi.multiply(on.stream, a.handle, form.code, x.handle, out));
    }

    /** Sets {@code y} to alpha a x + beta y. With a {@code beta} of zero, what {@code y} held is not read. */
    public void multiply(double alpha, SparseMatrix a, DeviceArray x, double beta, DeviceArray y) {
        multiply(alpha, a, SparseForm.PLAIN, x, beta, y);
    }

    /** Sets {@code y} to alpha a x + beta y, with complex or device scalars. */
    public void multiply(Coefficient alpha, SparseMatrix a, DeviceArray x, Coefficient beta, DeviceArray y) {
        multiply(alpha, a, SparseForm.PLAIN, x, beta, y);
    }

    /** Sets {@code y} to alpha a x + beta y, for a form of {@code a}. */
    public void multiply(double alpha, SparseMatrix a, SparseForm form, DeviceArray x, double beta, DeviceArray y) {
        int status = SparseApi.multiplyInto(
                on.stream, Scalar.ofReal(alpha), a.handle, form.code, x.handle, Scalar.ofReal(beta), y.handle);
        check(status, on, a, x, y);
    }

    /** Sets {@code y} to alpha a x + beta y, for a form of {@code a}, with complex or device scalars. */
    public void multiply(
            Coefficient alpha, SparseMatrix a, SparseForm form, DeviceArray x, Coefficient beta, DeviceArray y) {
        int status = SparseApi.multiplyInto(
                on.stream, Scalars.of(alpha), a.handle, form.code, x.handle, Scalars.of(beta), y.handle);
        check(keeping(status, alpha, beta), on, a, x, y);
    }

    /** Makes the product of two sparse matrices, and waits. An entry that cancels to zero stays in the pattern. */
    public SparseMatrix multiply(SparseMatrix a, SparseMatrix b) {
        return matrix(out -> SparseApi.multiplySparse(on.stream, a.handle, b.handle, out));
    }

    /** Makes a + b, whose pattern is the union of theirs, and waits. */
    public SparseMatrix add(SparseMatrix a, SparseMatrix b) {
        return add(1, a, 1, b);
    }

    /** Makes alpha a + beta b, and waits. */
    public SparseMatrix add(double alpha, SparseMatrix a, double beta, SparseMatrix b) {
        return matrix(
                out -> SparseApi.add(on.stream, Scalar.ofReal(alpha), a.handle, Scalar.ofReal(beta), b.handle, out));
    }

    /** Makes alpha a + beta b, with complex or device scalars. */
    public SparseMatrix add(Coefficient alpha, SparseMatrix a, Coefficient beta, SparseMatrix b) {
        return matrix(out -> SparseApi.add(on.stream, Scalars.of(alpha), a.handle, Scalars.of(beta), b.handle, out));
    }

    /** Makes the transpose, as a matrix of its own, and waits. */
    public SparseMatrix transpose(SparseMatrix a) {
        return matrix(out -> SparseApi.transpose(on.stream, a.handle, out));
    }

    /** Makes the conjugate transpose, as a matrix of its own, and waits. */
    public SparseMatrix adjoint(SparseMatrix a) {
        return matrix(out -> SparseApi.adjoint(on.stream, a.handle, out));
    }

    /**
     * Makes the solution of T x = b, where T is one triangle of {@code a}, and {@code b} is a vector or a matrix. It
     * waits, and throws {@link SingularException} for a zero or a missing entry on the diagonal.
     */
    public DeviceArray solveTriangular(Triangle triangle, SparseMatrix a, DeviceArray b) {
        return solveTriangular(triangle, a, SparseForm.PLAIN, b);
    }

    /**
     * Makes the solution of T x = b, where T is a form of one triangle of {@code a}, and {@code b} is a vector or a
     * matrix.
     */
    public DeviceArray solveTriangular(Triangle triangle, SparseMatrix a, SparseForm form, DeviceArray b) {
        return on.newArray(
                out -> SparseApi.solveTriangular(on.stream, triangle.code, a.handle, form.code, b.handle, 0, out));
    }

    /** Writes the solution of T x = b to {@code x}, which may be {@code b} itself. */
    public void solveTriangular(Triangle triangle, SparseMatrix a, DeviceArray b, DeviceArray x) {
        solveTriangular(triangle, a, SparseForm.PLAIN, b, x);
    }

    /**
     * Writes the solution of T x = b, where T is a form of the triangle, to {@code x}, which may be {@code b} itself.
     */
    public void solveTriangular(Triangle triangle, SparseMatrix a, SparseForm form, DeviceArray b, DeviceArray x) {
        int status =
                SparseApi.solveTriangularInto(on.stream, triangle.code, a.handle, form.code, b.handle, 0, x.handle);
        check(status, on, a, b, x);
    }

    private SparseMatrix build(
            Builder builder,
            long rows,
            long columns,
            HostData rowPart,
            HostData columnIndices,
            HostData values,
            ElementType type) {
        int indexType = indexType(rowPart, columnIndices);
        HostRegion numbers = numbers(values, type);
        return matrix(out -> builder.build(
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
        values.requireOrderFor(type);
        return values.source();
    }
}
