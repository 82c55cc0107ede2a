package culvert;

import static culvert.Calls.check;
import static culvert.Calls.integer;
import static culvert.Calls.keeping;
import static culvert.Calls.real;

import culvert.flat.BlasApi;
import culvert.flat.Scalar;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Vector and matrix arithmetic on one stream. The arrays of a call are float32, float64, complex64 or complex128, all
 * of one type, in any layout. To transpose or conjugate an operand, pass that view of it. With a {@code beta} of zero,
 * what the output held is not read.
 *
 * <p>{@code gemm}, {@code gemv}, {@code dot} and {@code nrm2} also take float16 and bfloat16. Their sums, coefficients
 * and results are then float32.
 */
public final class Blas {
    private final DeviceStream on;

    Blas(DeviceStream on) {
        this.on = on;
    }

    /** Multiplies every element of the vector {@code x} by {@code alpha}, in place. */
    public void scal(double alpha, DeviceArray x) {
        check(BlasApi.scal(on.stream, Scalar.ofReal(alpha), x.handle), on, x);
    }

    /** Multiplies every element of the vector {@code x} by {@code alpha}, in place, with a complex or device scalar. */
    public void scal(Coefficient alpha, DeviceArray x) {
        check(BlasApi.scal(on.stream, Scalars.of(alpha), x.handle), on, x, alpha);
    }

    /** Adds {@code alpha} times the vector {@code x} to the vector {@code y}. */
    public void axpy(double alpha, DeviceArray x, DeviceArray y) {
        check(BlasApi.axpy(on.stream, Scalar.ofReal(alpha), x.handle, y.handle), on, x, y);
    }

    /** Adds {@code alpha} times the vector {@code x} to the vector {@code y}, with a complex or device scalar. */
    public void axpy(Coefficient alpha, DeviceArray x, DeviceArray y) {
        check(BlasApi.axpy(on.stream, Scalars.of(alpha), x.handle, y.handle), on, x, y, alpha);
    }

    /** Exchanges the elements of two vectors. */
    public void swap(DeviceArray x, DeviceArray y) {
        check(BlasApi.swap(on.stream, x.handle, y.handle), on, x, y);
    }

    /** Rotates two vectors in place: x becomes c x + s y, and y becomes c y − conj(s) x. */
    public void rot(double c, double s, DeviceArray x, DeviceArray y) {
        check(BlasApi.rot(on.stream, Scalar.ofReal(c), Scalar.ofReal(s), x.handle, y.handle), on, x, y);
    }

    /**
     * Rotates two vectors in place: x becomes c x + s y, and y becomes c y − conj(s) x, with device scalars. {@code c}
     * is real.
     */
    public void rot(DeviceArray c, DeviceArray s, DeviceArray x, DeviceArray y) {
        check(BlasApi.rot(on.stream, Scalars.of(c), Scalars.of(s), x.handle, y.handle), on, x, y, c, s);
    }

    /** Rotates two vectors in place: x becomes c x + s y, and y becomes c y − conj(s) x, with a complex sine. */
    public void rot(double c, ComplexNumber s, DeviceArray x, DeviceArray y) {
        check(BlasApi.rot(on.stream, Scalar.ofReal(c), Scalars.of(s), x.handle, y.handle), on, x, y);
    }

    /** Waits for the sum of the products of two real vectors' elements. */
    public double dot(DeviceArray x, DeviceArray y) {
        return realSum(dotScalar(x, y));
    }

    /** Leaves the dot product in a one-element array of its type, and does not wait. */
    public void dot(DeviceArray x, DeviceArray y, DeviceArray result) {
        check(BlasApi.dotInto(on.stream, x.handle, y.handle, result.handle), on, x, y, result);
    }

    /**
     * Waits for the sum of the products of two vectors' elements. For the inner product, pass {@code x.conjugate()}.
     */
    public ComplexNumber dotComplex(DeviceArray x, DeviceArray y) {
        return ComplexNumber.of(dotScalar(x, y));
    }

    /** {@link #dot(DeviceArray, DeviceArray)}, blocking no thread. */
    public CompletableFuture<Double> dotAsync(DeviceArray x, DeviceArray y) {
        return Futures.ofScalar(callback -> BlasApi.dotAsync(on.stream, x.handle, y.handle, callback), Blas::realSum);
    }

    /** {@link #dotComplex}, blocking no thread. */
    public CompletableFuture<ComplexNumber> dotComplexAsync(DeviceArray x, DeviceArray y) {
        return Futures.ofScalar(
                callback -> BlasApi.dotAsync(on.stream, x.handle, y.handle, callback), ComplexNumber::of);
    }

    /** Waits for the Euclidean length of a vector. */
    public double nrm2(DeviceArray x) {
        return real(out -> BlasApi.nrm2(on.stream, x.handle, out));
    }

    /** Leaves the length in a real one-element array of the vector's precision, and does not wait. */
    public void nrm2(DeviceArray x, DeviceArray result) {
        check(BlasApi.nrm2Into(on.stream, x.handle, result.handle), on, x, result);
    }

    /** {@link #nrm2(DeviceArray)}, blocking no thread. */
    public CompletableFuture<Double> nrm2Async(DeviceArray x) {
        return Futures.ofScalar(callback -> BlasApi.nrm2Async(on.stream, x.handle, callback), Scalar::real);
    }

    /** Waits for the sum of the sizes of a vector's elements. As in BLAS, a complex size is |re| + |im|. */
    public double asum(DeviceArray x) {
        return real(out -> BlasApi.asum(on.stream, x.handle, out));
    }

    /** Leaves the sum in a real one-element array of the vector's precision, and does not wait. */
    public void asum(DeviceArray x, DeviceArray result) {
        check(BlasApi.asumInto(on.stream, x.handle, result.handle), on, x, result);
    }

    /** {@link #asum(DeviceArray)}, blocking no thread. */
    public CompletableFuture<Double> asumAsync(DeviceArray x) {
        return Futures.ofScalar(callback -> BlasApi.asumAsync(on.stream, x.handle, callback), Scalar::real);
    }

    /**
     * Waits for the index of the first element of largest size as {@code asum} measures it, or of the first NaN. It is
     * -1 for an empty vector.
     */
    public long iamax(DeviceArray x) {
        return integer(out -> BlasApi.iamax(on.stream, x.handle, out));
    }

    /** Leaves the index in a one-element int64 array, and does not wait. */
    public void iamax(DeviceArray x, DeviceArray result) {
        check(BlasApi.iamaxInto(on.stream, x.handle, result.handle), on, x, result);
    }

    /** {@link #iamax(DeviceArray)}, blocking no thread. */
    public CompletableFuture<Long> iamaxAsync(DeviceArray x) {
        return Futures.ofScalar(callback -> BlasApi.iamaxAsync(on.stream, x.handle, callback), Scalar::bits);
    }

    /**
     * Waits for the index of the first element of smallest size as {@code asum} measures it, or of the first NaN. It is
     * -1 for an empty vector.
     */
    public long iamin(DeviceArray x) {
        return integer(out -> BlasApi.iamin(on.stream, x.handle, out));
    }

    /** Leaves the index in a one-element int64 array, and does not wait. */
    public void iamin(DeviceArray x, DeviceArray result) {
        check(BlasApi.iaminInto(on.stream, x.handle, result.handle), on, x, result);
    }

    /** {@link #iamin(DeviceArray)}, blocking no thread. */
    public CompletableFuture<Long> iaminAsync(DeviceArray x) {
        return Futures.ofScalar(callback -> BlasApi.iaminAsync(on.stream, x.handle, callback), Scalar::bits);
    }

    /** Waits for a norm of a vector or a matrix. It is NaN if an element is. */
    public double norm(DeviceArray a, NormKind kind) {
        return real(out -> BlasApi.norm(on.stream, a.handle, kind.code, out));
    }

    /** Leaves the norm in a real one-element array of the same precision, and does not wait. */
    public void norm(DeviceArray a, NormKind kind, DeviceArray result) {
        check(BlasApi.normInto(on.stream, a.handle, kind.code, result.handle), on, a, result);
    }

    /** {@link #norm(DeviceArray, NormKind)}, blocking no thread. */
    public CompletableFuture<Double> normAsync(DeviceArray a, NormKind kind) {
        return Futures.ofScalar(callback -> BlasApi.normAsync(on.stream, a.handle, kind.code, callback), Scalar::real);
    }

    /** Makes the product of the matrix {@code a} and the vector {@code x}. */
    public DeviceArray gemv(DeviceArray a, DeviceArray x) {
        return on.newArray(out -> BlasApi.gemv(on.stream, a.handle, x.handle, out));
    }

    /** Sets {@code y} to alpha a x + beta y. */
    public void gemv(double alpha, DeviceArray a, DeviceArray x, double beta, DeviceArray y) {
        int status =
                BlasApi.gemvInto(on.stream, Scalar.ofReal(alpha), a.handle, x.handle, Scalar.ofReal(beta), y.handle);
        check(status, on, a, x, y);
    }

    /** Sets {@code y} to alpha a x + beta y, with complex or device scalars. */
    public void gemv(Coefficient alpha, DeviceArray a, DeviceArray x, Coefficient beta, DeviceArray y) {
        int status = BlasApi.gemvInto(on.stream, Scalars.of(alpha), a.handle, x.handle, Scalars.of(beta), y.handle);
        check(keeping(status, alpha, beta), on, a, x, y);
    }

    /**
     * Adds {@code alpha} times the outer product of two vectors to the matrix {@code a}. For x yᴴ, conjugate {@code y}.
     */
    public void ger(double alpha, DeviceArray x, DeviceArray y, DeviceArray a) {
        check(BlasApi.ger(on.stream, Scalar.ofReal(alpha), x.handle, y.handle, a.handle), on, x, y, a);
    }

    /**
     * Adds {@code alpha} times the outer product of two vectors to the matrix {@code a}, with a complex or device
     * scalar.
     */
    public void ger(Coefficient alpha, DeviceArray x, DeviceArray y, DeviceArray a) {
        check(BlasApi.ger(on.stream, Scalars.of(alpha), x.handle, y.handle, a.handle), on, x, y, a, alpha);
    }

    /** Sets {@code y} to alpha a x + beta y, where {@code a} is one triangle of a symmetric matrix. */
    public void symv(Triangle triangle, double alpha, DeviceArray a, DeviceArray x, double beta, DeviceArray y) {
        int status = BlasApi.symv(
                on.stream, triangle.code, Scalar.ofReal(alpha), a.handle, x.handle, Scalar.ofReal(beta), y.handle);
        check(status, on, a, x, y);
    }

    /**
     * Sets {@code y} to alpha a x + beta y, where {@code a} is one triangle of a symmetric matrix, with complex or
     * device scalars.
     */
    public void symv(
            Triangle triangle, Coefficient alpha, DeviceArray a, DeviceArray x, Coefficient beta, DeviceArray y) {
        int status = BlasApi.symv(
                on.stream, triangle.code, Scalars.of(alpha), a.handle, x.handle, Scalars.of(beta), y.handle);
        check(keeping(status, alpha, beta), on, a, x, y);
    }

    /** Sets {@code y} to alpha a x + beta y, where {@code a} is one triangle of a Hermitian matrix. */
    public void hemv(Triangle triangle, double alpha, DeviceArray a, DeviceArray x, double beta, DeviceArray y) {
        int status = BlasApi.hemv(
                on.stream, triangle.code, Scalar.ofReal(alpha), a.handle, x.handle, Scalar.ofReal(beta), y.handle);
        check(status, on, a, x, y);
    }

    /**
     * Sets {@code y} to alpha a x + beta y, where {@code a} is one triangle of a Hermitian matrix, with complex or
     * device scalars.
     */
    public void hemv(
            Triangle triangle, Coefficient alpha, DeviceArray a, DeviceArray x, Coefficient beta, DeviceArray y) {
        int status = BlasApi.hemv(
                on.stream, triangle.code, Scalars.of(alpha), a.handle, x.handle, Scalars.of(beta), y.handle);
        check(keeping(status, alpha, beta), on, a, x, y);
    }

    /** Replaces the vector {@code x} by a x, where {@code a} is triangular. */
    public void trmv(Triangle triangle, DeviceArray a, DeviceArray x) {
        check(BlasApi.trmv(on.stream, triangle.code, a.handle, x.handle), on, a, x);
    }

    /** Replaces the vector {@code x} by a⁻¹ x, where {@code a} is triangular. It waits to check the diagonal. */
    public void trsv(Triangle triangle, DeviceArray a, DeviceArray x) {
        trsv(triangle, a, x, BlasOptions.DEFAULTS);
    }

    /** Replaces the vector {@code x} by a⁻¹ x, where {@code a} is triangular, with options. */
    public void trsv(Triangle triangle, DeviceArray a, DeviceArray x, BlasOptions options) {
        check(BlasApi.trsv(on.stream, triangle.code, a.handle, options.values.handle(), x.handle), on, a, x, options);
    }

    /**
     * Makes the product of two matrices. An operand with three axes is a batch along its first, and so is the result. A
     * matrix, or a batch of one, serves every product of the other operand's batch.
     */
    public DeviceArray gemm(DeviceArray a, DeviceArray b) {
        return gemm(a, b, BlasOptions.DEFAULTS);
    }

    /** Makes the product of two matrices, with options. */
    public DeviceArray gemm(DeviceArray a, DeviceArray b, BlasOptions options) {
        return on.newArray(out -> BlasApi.gemm(on.stream, a.handle, b.handle, options.values.handle(), out));
    }

    /** Sets {@code c} to alpha a b + beta c, for matrices or batches. */
    public void gemm(double alpha, DeviceArray a, DeviceArray b, double beta, DeviceArray c) {
        gemm(alpha, a, b, beta, c, BlasOptions.DEFAULTS);
    }

    /** Sets {@code c} to alpha a b + beta c, for matrices or batches, with options. */
    public void gemm(double alpha, DeviceArray a, DeviceArray b, double beta, DeviceArray c, BlasOptions options) {
        int status = BlasApi.gemmInto(
                on.stream,
                Scalar.ofReal(alpha),
                a.handle,
                b.handle,
                Scalar.ofReal(beta),
                options.values.handle(),
                c.handle);
        check(status, on, a, b, c, options);
    }

    /** Sets {@code c} to alpha a b + beta c, for matrices or batches, with complex or device scalars. */
    public void gemm(Coefficient alpha, DeviceArray a, DeviceArray b, Coefficient beta, DeviceArray c) {
        gemm(alpha, a, b, beta, c, BlasOptions.DEFAULTS);
    }

    /**
     * Sets {@code c} to alpha a b + beta c, for matrices or batches, with complex or device scalars, and with options.
     */
    public void gemm(
            Coefficient alpha, DeviceArray a, DeviceArray b, Coefficient beta, DeviceArray c, BlasOptions options) {
        int status = BlasApi.gemmInto(
                on.stream, Scalars.of(alpha), a.handle, b.handle, Scalars.of(beta), options.values.handle(), c.handle);
        check(keeping(status, alpha, beta), on, a, b, c, options);
    }

    /**
     * Sets each c[i] to alpha a[i] b[i] + beta c[i], for three lists of one length. The shapes may differ, but products
     * that are all alike run as one batch. No output may overlap another array of the call.
     */
    public void gemm(double alpha, List<DeviceArray> a, List<DeviceArray> b, double beta, List<DeviceArray> c) {
        gemm(alpha, a, b, beta, c, BlasOptions.DEFAULTS);
    }

    /** Sets each c[i] to alpha a[i] b[i] + beta c[i], for three lists of one length, with options. */
    public void gemm(
            double alpha,
            List<DeviceArray> a,
            List<DeviceArray> b,
            double beta,
            List<DeviceArray> c,
            BlasOptions options) {
        int status = BlasApi.gemmLists(
                on.stream,
                Scalar.ofReal(alpha),
                handles(a),
                handles(b),
                Scalar.ofReal(beta),
                options.values.handle(),
                handles(c));
        check(status, on, a, b, c, options);
    }

    /** Sets each c[i] to alpha a[i] b[i] + beta c[i], for three lists of one length, with complex or device scalars. */
    public void gemm(
            Coefficient alpha, List<DeviceArray> a, List<DeviceArray> b, Coefficient beta, List<DeviceArray> c) {
        gemm(alpha, a, b, beta, c, BlasOptions.DEFAULTS);
    }

    /**
     * Sets each c[i] to alpha a[i] b[i] + beta c[i], for three lists of one length, with complex or device scalars, and
     * with options.
     */
    public void gemm(
            Coefficient alpha,
            List<DeviceArray> a,
            List<DeviceArray> b,
            Coefficient beta,
            List<DeviceArray> c,
            BlasOptions options) {
        int status = BlasApi.gemmLists(
                on.stream,
                Scalars.of(alpha),
                handles(a),
                handles(b),
                Scalars.of(beta),
                options.values.handle(),
                handles(c));
        check(keeping(status, alpha, beta), on, a, b, c, options);
    }

    /**
     * Sets {@code c} to alpha a b + beta c, or alpha b a + beta c, where {@code a} is one triangle of a symmetric
     * matrix.
     */
    public void symm(
            ProductSide side,
            Triangle triangle,
            double alpha,
            DeviceArray a,
            DeviceArray b,
            double beta,
            DeviceArray c) {
        int status = BlasApi.symm(
                on.stream,
                side.code,
                triangle.code,
                Scalar.ofReal(alpha),
                a.handle,
                b.handle,
                Scalar.ofReal(beta),
                0,
                c.handle);
        check(status, on, a, b, c);
    }

    /**
     * Sets {@code c} to alpha a b + beta c, or alpha b a + beta c, where {@code a} is one triangle of a symmetric
     * matrix, with complex or device scalars.
     */
    public void symm(
            ProductSide side,
            Triangle triangle,
            Coefficient alpha,
            DeviceArray a,
            DeviceArray b,
            Coefficient beta,
            DeviceArray c) {
        int status = BlasApi.symm(
                on.stream,
                side.code,
                triangle.code,
                Scalars.of(alpha),
                a.handle,
                b.handle,
                Scalars.of(beta),
                0,
                c.handle);
        check(keeping(status, alpha, beta), on, a, b, c);
    }

    /**
     * Sets {@code c} to alpha a b + beta c, or alpha b a + beta c, where {@code a} is one triangle of a Hermitian
     * matrix.
     */
    public void hemm(
            ProductSide side,
            Triangle triangle,
            double alpha,
            DeviceArray a,
            DeviceArray b,
            double beta,
            DeviceArray c) {
        int status = BlasApi.hemm(
                on.stream,
                side.code,
                triangle.code,
                Scalar.ofReal(alpha),
                a.handle,
                b.handle,
                Scalar.ofReal(beta),
                0,
                c.handle);
        check(status, on, a, b, c);
    }

    /**
     * Sets {@code c} to alpha a b + beta c, or alpha b a + beta c, where {@code a} is one triangle of a Hermitian
     * matrix, with complex or device scalars.
     */
    public void hemm(
            ProductSide side,
            Triangle triangle,
            Coefficient alpha,
            DeviceArray a,
            DeviceArray b,
            Coefficient beta,
            DeviceArray c) {
        int status = BlasApi.hemm(
                on.stream,
                side.code,
                triangle.code,
                Scalars.of(alpha),
                a.handle,
                b.handle,
                Scalars.of(beta),
                0,
                c.handle);
        check(keeping(status, alpha, beta), on, a, b, c);
    }

    /** Sets one triangle of {@code c} to alpha a aᵀ + beta c. For aᵀ a, transpose {@code a}. */
    public void syrk(Triangle triangle, double alpha, DeviceArray a, double beta, DeviceArray c) {
        int status = BlasApi.syrk(
                on.stream, triangle.code, Scalar.ofReal(alpha), a.handle, Scalar.ofReal(beta), 0, c.handle);
        check(status, on, a, c);
    }

    /** Sets one triangle of {@code c} to alpha a aᵀ + beta c, with complex or device scalars. */
    public void syrk(Triangle triangle, Coefficient alpha, DeviceArray a, Coefficient beta, DeviceArray c) {
        int status = BlasApi.syrk(on.stream, triangle.code, Scalars.of(alpha), a.handle, Scalars.of(beta), 0, c.handle);
        check(status, on, a, c, alpha, beta);
    }

    /** Sets one triangle of {@code c} to alpha a aᴴ + beta c. The diagonal becomes real. */
    public void herk(Triangle triangle, double alpha, DeviceArray a, double beta, DeviceArray c) {
        int status = BlasApi.herk(
                on.stream, triangle.code, Scalar.ofReal(alpha), a.handle, Scalar.ofReal(beta), 0, c.handle);
        check(status, on, a, c);
    }

    /** Sets one triangle of {@code c} to alpha a aᴴ + beta c, with real device scalars. */
    public void herk(Triangle triangle, DeviceArray alpha, DeviceArray a, DeviceArray beta, DeviceArray c) {
        int status = BlasApi.herk(on.stream, triangle.code, Scalars.of(alpha), a.handle, Scalars.of(beta), 0, c.handle);
        check(status, on, a, c, alpha, beta);
    }

    /** Replaces the matrix {@code b} by alpha a b, or alpha b a, where {@code a} is triangular. */
    public void trmm(ProductSide side, Triangle triangle, double alpha, DeviceArray a, DeviceArray b) {
        check(BlasApi.trmm(on.stream, side.code, triangle.code, Scalar.ofReal(alpha), a.handle, 0, b.handle), on, a, b);
    }

    /**
     * Replaces the matrix {@code b} by alpha a b, or alpha b a, where {@code a} is triangular, with a complex or device
     * scalar.
     */
    public void trmm(ProductSide side, Triangle triangle, Coefficient alpha, DeviceArray a, DeviceArray b) {
        int status = BlasApi.trmm(on.stream, side.code, triangle.code, Scalars.of(alpha), a.handle, 0, b.handle);
        check(status, on, a, b, alpha);
    }

    /**
     * Replaces the matrix {@code b} by alpha a⁻¹ b, or alpha b a⁻¹, where {@code a} is triangular. It waits to check
     * the diagonal.
     */
    public void trsm(ProductSide side, Triangle triangle, double alpha, DeviceArray a, DeviceArray b) {
        trsm(side, triangle, alpha, a, b, BlasOptions.DEFAULTS);
    }

    /** Replaces the matrix {@code b} by alpha a⁻¹ b, or alpha b a⁻¹, where {@code a} is triangular, with options. */
    public void trsm(
            ProductSide side, Triangle triangle, double alpha, DeviceArray a, DeviceArray b, BlasOptions options) {
        int status = BlasApi.trsm(
                on.stream, side.code, triangle.code, Scalar.ofReal(alpha), a.handle, options.values.handle(), b.handle);
        check(status, on, a, b, options);
    }

    /**
     * Replaces the matrix {@code b} by alpha a⁻¹ b, or alpha b a⁻¹, where {@code a} is triangular, with a complex or
     * device scalar.
     */
    public void trsm(ProductSide side, Triangle triangle, Coefficient alpha, DeviceArray a, DeviceArray b) {
        trsm(side, triangle, alpha, a, b, BlasOptions.DEFAULTS);
    }

    /**
     * Replaces the matrix {@code b} by alpha a⁻¹ b, or alpha b a⁻¹, where {@code a} is triangular, with a complex or
     * device scalar, and with options.
     */
    public void trsm(
            ProductSide side, Triangle triangle, Coefficient alpha, DeviceArray a, DeviceArray b, BlasOptions options) {
        int status = BlasApi.trsm(
                on.stream, side.code, triangle.code, Scalars.of(alpha), a.handle, options.values.handle(), b.handle);
        check(status, on, a, b, options, alpha);
    }

    /** Makes alpha a + beta b, for two arrays of one shape. */
    public DeviceArray geam(double alpha, DeviceArray a, double beta, DeviceArray b) {
        return on.newArray(
                out -> BlasApi.geam(on.stream, Scalar.ofReal(alpha), a.handle, Scalar.ofReal(beta), b.handle, out));
    }

    /** Makes alpha a + beta b, for two arrays of one shape, with complex or device scalars. */
    public DeviceArray geam(Coefficient alpha, DeviceArray a, Coefficient beta, DeviceArray b) {
        return on.newArray(
                out -> BlasApi.geam(on.stream, Scalars.of(alpha), a.handle, Scalars.of(beta), b.handle, out));
    }

    /** Sets {@code c} to alpha a + beta b. */
    public void geam(double alpha, DeviceArray a, double beta, DeviceArray b, DeviceArray c) {
        int status =
                BlasApi.geamInto(on.stream, Scalar.ofReal(alpha), a.handle, Scalar.ofReal(beta), b.handle, c.handle);
        check(status, on, a, b, c);
    }

    /** Sets {@code c} to alpha a + beta b, with complex or device scalars. */
    public void geam(Coefficient alpha, DeviceArray a, Coefficient beta, DeviceArray b, DeviceArray c) {
        int status = BlasApi.geamInto(on.stream, Scalars.of(alpha), a.handle, Scalars.of(beta), b.handle, c.handle);
        check(keeping(status, alpha, beta), on, a, b, c);
    }

    private static double realSum(Scalar sum) {
        return Scalars.real(sum, "blas.dot: x and y are complex; use dotComplex");
    }

    private Scalar dotScalar(DeviceArray x, DeviceArray y) {
        Scalar[] sum = new Scalar[1];
        check(BlasApi.dot(on.stream, x.handle, y.handle, sum), on, x, y);
        return sum[0];
    }

    private static long[] handles(List<DeviceArray> arrays) {
        return arrays.stream().mapToLong(DeviceArray::handle).toArray();
    }
}
