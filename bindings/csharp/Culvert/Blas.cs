using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

/// <summary>
/// Vector and matrix arithmetic on one stream, in float, double, <see cref="Complex64"/> or Complex, in any layout. To
/// transpose or conjugate an operand, pass that view of it. A device scalar is a one-element array, read when the work
/// runs. With a beta of zero, what the output held is not read. Gemm, Gemv, Dot and Nrm2 also take Half and
/// <see cref="BrainFloat16"/>, and their sums, coefficients and results are then float.
/// </summary>
public sealed partial class Blas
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

    /// <summary>Exchanges the elements of two vectors.</summary>
    public void Swap<T>(DeviceArray<T> x, DeviceArray<T> y) where T : unmanaged => Check(BlasApi.Swap(on.StreamHandle, x.Handle, y.Handle), on, x, y);

    /// <summary>Rotates two vectors in place: x becomes c x + s y, and y becomes c y − conj(s) x. c is real.</summary>
    public void Rot<T>(double c, T s, DeviceArray<T> x, DeviceArray<T> y) where T : unmanaged =>
        Check(BlasApi.Rot(on.StreamHandle, Scalar.OfReal(c), Element<T>.ToScalar(s), x.Handle, y.Handle), on, x, y);

    /// <summary>Rotates two vectors in place: x becomes c x + s y, and y becomes c y − conj(s) x, with device scalars.</summary>
    public void Rot<T>(DeviceArray c, DeviceArray<T> s, DeviceArray<T> x, DeviceArray<T> y) where T : unmanaged =>
        Check(BlasApi.Rot(on.StreamHandle, c.AsScalar, s.AsScalar, x.Handle, y.Handle), on, c, s, x, y);
}
