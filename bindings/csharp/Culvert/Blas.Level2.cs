using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

public sealed partial class Blas
{
    /// <summary>Makes the product of the matrix a and the vector x.</summary>
    public DeviceArray<T> Gemv<T>(DeviceArray<T> a, DeviceArray<T> x) where T : unmanaged => NewGemv<T, T>(a, x);

    /// <summary>Sets y to alpha a x + beta y.</summary>
    public void Gemv<T>(T alpha, DeviceArray<T> a, DeviceArray<T> x, T beta, DeviceArray<T> y) where T : unmanaged =>
        GemvInto(Element<T>.ToScalar(alpha), a, x, Element<T>.ToScalar(beta), y);

    /// <summary>Sets y to alpha a x + beta y, with device scalars.</summary>
    public void Gemv<T>(DeviceArray<T> alpha, DeviceArray<T> a, DeviceArray<T> x, DeviceArray<T> beta, DeviceArray<T> y) where T : unmanaged =>
        GemvInto(alpha.AsScalar, a, x, beta.AsScalar, y, alpha, beta);

    /// <summary>Adds alpha times the outer product of two vectors to the matrix a. For x yᴴ, conjugate y.</summary>
    public void Ger<T>(T alpha, DeviceArray<T> x, DeviceArray<T> y, DeviceArray<T> a) where T : unmanaged =>
        Check(BlasApi.Ger(on.StreamHandle, Element<T>.ToScalar(alpha), x.Handle, y.Handle, a.Handle), on, x, y, a);

    /// <summary>Adds alpha times the outer product of two vectors to the matrix a, with a device scalar.</summary>
    public void Ger<T>(DeviceArray<T> alpha, DeviceArray<T> x, DeviceArray<T> y, DeviceArray<T> a) where T : unmanaged =>
        Check(BlasApi.Ger(on.StreamHandle, alpha.AsScalar, x.Handle, y.Handle, a.Handle), on, alpha, x, y, a);

    /// <summary>Sets y to alpha a x + beta y, where a is one triangle of a symmetric matrix.</summary>
    public void Symv<T>(Triangle triangle, T alpha, DeviceArray<T> a, DeviceArray<T> x, T beta, DeviceArray<T> y) where T : unmanaged =>
        Check(BlasApi.Symv(on.StreamHandle, (int)triangle, Element<T>.ToScalar(alpha), a.Handle, x.Handle, Element<T>.ToScalar(beta), y.Handle),
            on, a, x, y);

    /// <summary>Sets y to alpha a x + beta y, where a is one triangle of a symmetric matrix, with device scalars.</summary>
    public void Symv<T>(Triangle triangle, DeviceArray<T> alpha, DeviceArray<T> a, DeviceArray<T> x, DeviceArray<T> beta, DeviceArray<T> y)
        where T : unmanaged =>
        Check(BlasApi.Symv(on.StreamHandle, (int)triangle, alpha.AsScalar, a.Handle, x.Handle, beta.AsScalar, y.Handle), on, alpha, a, x, beta, y);

    /// <summary>Sets y to alpha a x + beta y, where a is one triangle of a Hermitian matrix.</summary>
    public void Hemv<T>(Triangle triangle, T alpha, DeviceArray<T> a, DeviceArray<T> x, T beta, DeviceArray<T> y) where T : unmanaged =>
        Check(BlasApi.Hemv(on.StreamHandle, (int)triangle, Element<T>.ToScalar(alpha), a.Handle, x.Handle, Element<T>.ToScalar(beta), y.Handle),
            on, a, x, y);

    /// <summary>Sets y to alpha a x + beta y, where a is one triangle of a Hermitian matrix, with device scalars.</summary>
    public void Hemv<T>(Triangle triangle, DeviceArray<T> alpha, DeviceArray<T> a, DeviceArray<T> x, DeviceArray<T> beta, DeviceArray<T> y)
        where T : unmanaged =>
        Check(BlasApi.Hemv(on.StreamHandle, (int)triangle, alpha.AsScalar, a.Handle, x.Handle, beta.AsScalar, y.Handle), on, alpha, a, x, beta, y);

    /// <summary>Replaces the vector x by a x, where a is triangular.</summary>
    public void Trmv<T>(Triangle triangle, DeviceArray<T> a, DeviceArray<T> x) where T : unmanaged =>
        Check(BlasApi.Trmv(on.StreamHandle, (int)triangle, a.Handle, x.Handle), on, a, x);

    /// <summary>Replaces the vector x by a⁻¹ x, where a is triangular. By default it waits to check the diagonal.</summary>
    public void Trsv<T>(Triangle triangle, DeviceArray<T> a, DeviceArray<T> x, BlasOptions? options = null) where T : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        Check(BlasApi.Trsv(on.StreamHandle, (int)triangle, a.Handle, settings.Handle, x.Handle), on, a, x);
    }

    private DeviceArray<T> NewGemv<TInput, T>(DeviceArray<TInput> a, DeviceArray<TInput> x)
        where TInput : unmanaged
        where T : unmanaged
    {
        Element<T>.Expect(Element<TInput>.SumType, "the product");
        return on.NewArray<T>((out y) => BlasApi.Gemv(on.StreamHandle, a.Handle, x.Handle, out y));
    }

    private void GemvInto(Scalar alpha, DeviceArray a, DeviceArray x, Scalar beta, DeviceArray y, DeviceArray? alphaHolder = null,
        DeviceArray? betaHolder = null) =>
        Check(BlasApi.GemvInto(on.StreamHandle, alpha, a.Handle, x.Handle, beta, y.Handle), on, a, x, y, alphaHolder, betaHolder);
}
