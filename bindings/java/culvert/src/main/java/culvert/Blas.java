package culvert;

import static culvert.Calls.check;

import culvert.flat.BlasApi;
import culvert.flat.Scalar;
import java.util.concurrent.CompletableFuture;

/**
 * Vector and matrix arithmetic on one stream. The arrays of a call are float32, float64, complex64 or complex128, all
 * of one type, in any layout. To transpose or conjugate an operand, pass that view of it. With a {@code beta} of zero,
 * what the output held is not read.
 *
 * <p>{@code gemm}, {@code gemv}, {@code dot} and {@code nrm2} also take float16 and bfloat16. Their sums, coefficients
 * and results are then float32.
 */
public final class Blas extends BlasForwarders {
    Blas(DeviceStream on) {
        super(on);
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
        return Scalars.real(sum, "blas.dot: x and y are complex; use dotComplex");
    }

    private Scalar dotScalar(DeviceArray x, DeviceArray y) {
        if (Waits.holdCarrier(on)) {
            return Waits.aside(() -> dotScalar(x, y));
        }
        Scalar[] sum = new Scalar[1];
        check(BlasApi.dot(on.stream, x.handle, y.handle, sum), on, x, y);
        return sum[0];
    }
}
