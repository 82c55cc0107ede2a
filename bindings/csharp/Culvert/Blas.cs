using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

/// <summary>
/// Vector and matrix arithmetic on one stream, in float, double, <see cref="Complex64"/> or Complex, in any layout. A
/// scalar given as a one-element array is read when the work runs.
/// </summary>
public sealed class Blas
{
    private readonly DeviceStream on;

    internal Blas(DeviceStream on) => this.on = on;

    /// <summary>Multiplies every element of the vector x by alpha, in place.</summary>
    public void Scal<T>(T alpha, DeviceArray<T> x) where T : unmanaged =>
        Check(BlasApi.Scal(on.StreamHandle, Element<T>.ToScalar(alpha), x.Handle), on, x);

    /// <inheritdoc cref="Scal{T}(T, DeviceArray{T})"/>
    public void Scal<T>(DeviceArray<T> alpha, DeviceArray<T> x) where T : unmanaged =>
        Check(BlasApi.Scal(on.StreamHandle, alpha.AsScalar, x.Handle), on, alpha, x);

    /// <summary>Adds alpha times the vector x to the vector y.</summary>
    public void Axpy<T>(T alpha, DeviceArray<T> x, DeviceArray<T> y) where T : unmanaged =>
        Check(BlasApi.Axpy(on.StreamHandle, Element<T>.ToScalar(alpha), x.Handle, y.Handle), on, x, y);

    /// <inheritdoc cref="Axpy{T}(T, DeviceArray{T}, DeviceArray{T})"/>
    public void Axpy<T>(DeviceArray<T> alpha, DeviceArray<T> x, DeviceArray<T> y) where T : unmanaged =>
        Check(BlasApi.Axpy(on.StreamHandle, alpha.AsScalar, x.Handle, y.Handle), on, alpha, x, y);

    /// <summary>Waits for the sum of the products of two vectors' elements. For the inner product, pass x.Conjugate().</summary>
    public T Dot<T>(DeviceArray<T> x, DeviceArray<T> y) where T : unmanaged
    {
        Check(BlasApi.Dot(on.StreamHandle, x.Handle, y.Handle, out Scalar sum), on, x, y);
        return Element<T>.FromScalar(sum);
    }

    /// <summary>Leaves the dot product in a one-element array, and does not wait.</summary>
    public void Dot<T>(DeviceArray<T> x, DeviceArray<T> y, DeviceArray<T> result) where T : unmanaged =>
        Check(BlasApi.DotInto(on.StreamHandle, x.Handle, y.Handle, result.Handle), on, x, y, result);

    /// <summary>The dot product, blocking no thread. Cancelling abandons only the wait.</summary>
    public Task<T> DotAsync<T>(DeviceArray<T> x, DeviceArray<T> y, CancellationToken cancellation = default) where T : unmanaged =>
        Tasks.Of(callback => BlasApi.DotAsync(on.StreamHandle, x.Handle, y.Handle, callback), Element<T>.FromScalar, cancellation);

    /// <summary>Waits for the Euclidean length of a vector.</summary>
    public double Nrm2(DeviceArray x)
    {
        Check(BlasApi.Nrm2(on.StreamHandle, x.Handle, out double length), on, x);
        return length;
    }

    /// <summary>Leaves the length in a real one-element array of the vector's precision, and does not wait.</summary>
    public void Nrm2(DeviceArray x, DeviceArray result) => Check(BlasApi.Nrm2Into(on.StreamHandle, x.Handle, result.Handle), on, x, result);

    /// <summary>The length, blocking no thread. Cancelling abandons only the wait.</summary>
    public Task<double> Nrm2Async(DeviceArray x, CancellationToken cancellation = default) =>
        Tasks.Of(callback => BlasApi.Nrm2Async(on.StreamHandle, x.Handle, callback), length => length.Real, cancellation);

    /// <summary>Waits for a norm of a vector or a matrix. It is NaN if an element is.</summary>
    public double Norm(DeviceArray a, NormKind kind) => Get<double>((out norm) => BlasApi.Norm(on.StreamHandle, a.Handle, (int)kind, out norm));

    /// <summary>Leaves the norm in a real one-element array of the same precision, and does not wait.</summary>
    public void Norm(DeviceArray a, NormKind kind, DeviceArray result) =>
        Check(BlasApi.NormInto(on.StreamHandle, a.Handle, (int)kind, result.Handle), on, a, result);

    /// <summary>The norm, blocking no thread. Cancelling abandons only the wait.</summary>
    public Task<double> NormAsync(DeviceArray a, NormKind kind, CancellationToken cancellation = default) =>
        Tasks.Of(callback => BlasApi.NormAsync(on.StreamHandle, a.Handle, (int)kind, callback), norm => norm.Real, cancellation);

    /// <summary>Makes the product of the matrix a and the vector x.</summary>
    public DeviceArray<T> Gemv<T>(DeviceArray<T> a, DeviceArray<T> x) where T : unmanaged =>
        on.NewArray<T>((out y) => BlasApi.Gemv(on.StreamHandle, a.Handle, x.Handle, out y));

    /// <summary>Sets y to alpha a x + beta y. With a beta of zero, what y held is not read.</summary>
    public void Gemv<T>(T alpha, DeviceArray<T> a, DeviceArray<T> x, T beta, DeviceArray<T> y) where T : unmanaged =>
        Check(BlasApi.GemvInto(on.StreamHandle, Element<T>.ToScalar(alpha), a.Handle, x.Handle, Element<T>.ToScalar(beta), y.Handle), on, a, x, y);

    /// <inheritdoc cref="Gemv{T}(T, DeviceArray{T}, DeviceArray{T}, T, DeviceArray{T})"/>
    public void Gemv<T>(DeviceArray<T> alpha, DeviceArray<T> a, DeviceArray<T> x, DeviceArray<T> beta, DeviceArray<T> y) where T : unmanaged
    {
        Check(BlasApi.GemvInto(on.StreamHandle, alpha.AsScalar, a.Handle, x.Handle, beta.AsScalar, y.Handle), on, a, x, y);
        GC.KeepAlive(alpha);
        GC.KeepAlive(beta);
    }
}
