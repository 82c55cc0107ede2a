package culvert;

import static culvert.Calls.check;
import static culvert.Calls.real;

import culvert.flat.BlasApi;
import culvert.flat.RuntimeApi;
import culvert.flat.Scalar;
import java.lang.ref.Reference;
import java.util.concurrent.CompletableFuture;

/**
 * Vector and matrix arithmetic on one stream. The arrays of a call are float32, float64, complex64 or complex128, all
 * of one type, in any layout.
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

    /** Multiplies every element of the vector {@code x} by {@code alpha}, in place. The scalars are complex. */
    public void scal(ComplexNumber alpha, DeviceArray x) {
        check(BlasApi.scal(on.stream, alpha.scalar(), x.handle), on, x);
    }

    /**
     * Multiplies every element of the vector {@code x} by {@code alpha}, in place. Each scalar is a one-element array,
     * read when the work runs.
     */
    public void scal(DeviceArray alpha, DeviceArray x) {
        check(BlasApi.scal(on.stream, alpha.scalar(), x.handle), on, x, alpha);
    }

    /** Adds {@code alpha} times the vector {@code x} to the vector {@code y}. */
    public void axpy(double alpha, DeviceArray x, DeviceArray y) {
        check(BlasApi.axpy(on.stream, Scalar.ofReal(alpha), x.handle, y.handle), on, x, y);
    }

    /** Adds {@code alpha} times the vector {@code x} to the vector {@code y}. The scalars are complex. */
    public void axpy(ComplexNumber alpha, DeviceArray x, DeviceArray y) {
        check(BlasApi.axpy(on.stream, alpha.scalar(), x.handle, y.handle), on, x, y);
    }

    /**
     * Adds {@code alpha} times the vector {@code x} to the vector {@code y}. Each scalar is a one-element array, read
     * when the work runs.
     */
    public void axpy(DeviceArray alpha, DeviceArray x, DeviceArray y) {
        check(BlasApi.axpy(on.stream, alpha.scalar(), x.handle, y.handle), on, x, y, alpha);
    }

    /** Waits for the sum of the products of two real vectors' elements. */
    public double dot(DeviceArray x, DeviceArray y) {
        return realSum(dotScalar(x, y));
    }

    /** Leaves the dot product in a one-element array of the vectors' type, and does not wait. */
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

    private static double realSum(Scalar sum) {
        if (sum.kind() == RuntimeApi.CULVERT_SCALAR_COMPLEX) {
            throw new IllegalArgumentException("blas.dot: x and y are complex; use dotComplex");
        }
        return sum.real();
    }

    private Scalar dotScalar(DeviceArray x, DeviceArray y) {
        Scalar[] sum = new Scalar[1];
        check(BlasApi.dot(on.stream, x.handle, y.handle, sum), on, x, y);
        return sum[0];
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

    /** Sets {@code y} to alpha a x + beta y. With a {@code beta} of zero, what {@code y} held is not read. */
    public void gemv(double alpha, DeviceArray a, DeviceArray x, double beta, DeviceArray y) {
        gemv(Scalar.ofReal(alpha), a, x, Scalar.ofReal(beta), y);
    }

    /**
     * Sets {@code y} to alpha a x + beta y. With a {@code beta} of zero, what {@code y} held is not read. The scalars
     * are complex.
     */
    public void gemv(ComplexNumber alpha, DeviceArray a, DeviceArray x, ComplexNumber beta, DeviceArray y) {
        gemv(alpha.scalar(), a, x, beta.scalar(), y);
    }

    /**
     * Sets {@code y} to alpha a x + beta y. With a {@code beta} of zero, what {@code y} held is not read. Each scalar
     * is a one-element array, read when the work runs.
     */
    public void gemv(DeviceArray alpha, DeviceArray a, DeviceArray x, DeviceArray beta, DeviceArray y) {
        gemv(alpha.scalar(), a, x, beta.scalar(), y);
        Reference.reachabilityFence(alpha);
        Reference.reachabilityFence(beta);
    }

    private void gemv(Scalar alpha, DeviceArray a, DeviceArray x, Scalar beta, DeviceArray y) {
        check(BlasApi.gemvInto(on.stream, alpha, a.handle, x.handle, beta, y.handle), on, a, x, y);
    }
}
