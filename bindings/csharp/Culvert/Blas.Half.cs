using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

public sealed partial class Blas
{
    /// <summary>Waits for the dot product of two Half vectors, summed in float.</summary>
    public float Dot(DeviceArray<Half> x, DeviceArray<Half> y) => DotAs<float>(x, y);

    /// <summary>The dot product of two Half vectors, summed in float, blocking no thread. Cancelling abandons only the wait.</summary>
    public Task<float> DotAsync(DeviceArray<Half> x, DeviceArray<Half> y, CancellationToken cancellationToken = default) =>
        DotAsAsync<float>(x, y, cancellationToken);

    /// <summary>Makes the float product of a Half matrix and vector.</summary>
    public DeviceArray<float> Gemv(DeviceArray<Half> a, DeviceArray<Half> x) => NewGemv<Half, float>(a, x);

    /// <summary>Makes the float product of two Half matrices or batches.</summary>
    public DeviceArray<float> Gemm(DeviceArray<Half> a, DeviceArray<Half> b, BlasOptions? options = null) => NewGemm<Half, float>(a, b, options);

    /// <summary>Waits for the dot product of two BrainFloat16 vectors, summed in float.</summary>
    public float Dot(DeviceArray<BrainFloat16> x, DeviceArray<BrainFloat16> y) => DotAs<float>(x, y);

    /// <summary>The dot product of two BrainFloat16 vectors, summed in float, blocking no thread. Cancelling abandons only the wait.</summary>
    public Task<float> DotAsync(DeviceArray<BrainFloat16> x, DeviceArray<BrainFloat16> y, CancellationToken cancellationToken = default) =>
        DotAsAsync<float>(x, y, cancellationToken);

    /// <summary>Makes the float product of a BrainFloat16 matrix and vector.</summary>
    public DeviceArray<float> Gemv(DeviceArray<BrainFloat16> a, DeviceArray<BrainFloat16> x) => NewGemv<BrainFloat16, float>(a, x);

    /// <summary>Makes the float product of two BrainFloat16 matrices or batches.</summary>
    public DeviceArray<float> Gemm(DeviceArray<BrainFloat16> a, DeviceArray<BrainFloat16> b, BlasOptions? options = null) =>
        NewGemm<BrainFloat16, float>(a, b, options);

    /// <summary>Leaves the dot product of two Half or BrainFloat16 vectors in a one-element array, and does not wait.</summary>
    public void Dot<THalf>(DeviceArray<THalf> x, DeviceArray<THalf> y, DeviceArray<float> result) where THalf : unmanaged => DotInto(x, y, result);

    /// <summary>Sets y to alpha a x + beta y, for Half or BrainFloat16 inputs.</summary>
    public void Gemv<THalf>(float alpha, DeviceArray<THalf> a, DeviceArray<THalf> x, float beta, DeviceArray<float> y) where THalf : unmanaged =>
        GemvInto(Scalar.OfReal(alpha), a, x, Scalar.OfReal(beta), y);

    /// <summary>Sets y to alpha a x + beta y, for Half or BrainFloat16 inputs, with device scalars.</summary>
    public void Gemv<THalf>(DeviceArray<float> alpha, DeviceArray<THalf> a, DeviceArray<THalf> x, DeviceArray<float> beta, DeviceArray<float> y)
        where THalf : unmanaged => GemvInto(alpha.AsScalar, a, x, beta.AsScalar, y, alpha, beta);

    /// <summary>Sets c to alpha a b + beta c, for Half or BrainFloat16 inputs.</summary>
    public void Gemm<THalf>(float alpha, DeviceArray<THalf> a, DeviceArray<THalf> b, float beta, DeviceArray<float> c, BlasOptions? options = null)
        where THalf : unmanaged => GemmInto(Scalar.OfReal(alpha), a, b, Scalar.OfReal(beta), c, options);

    /// <summary>Sets c to alpha a b + beta c, for Half or BrainFloat16 inputs, with device scalars.</summary>
    public void Gemm<THalf>(DeviceArray<float> alpha, DeviceArray<THalf> a, DeviceArray<THalf> b, DeviceArray<float> beta, DeviceArray<float> c,
        BlasOptions? options = null) where THalf : unmanaged => GemmInto(alpha.AsScalar, a, b, beta.AsScalar, c, options, alpha, beta);

    /// <summary>Sets each c[i] to alpha a[i] b[i] + beta c[i], for Half or BrainFloat16 inputs.</summary>
    public void Gemm<THalf>(float alpha, IReadOnlyList<DeviceArray<THalf>> a, IReadOnlyList<DeviceArray<THalf>> b, float beta,
        IReadOnlyList<DeviceArray<float>> c, BlasOptions? options = null) where THalf : unmanaged =>
        GemmLists(Scalar.OfReal(alpha), a, b, Scalar.OfReal(beta), c, options);

    /// <summary>Sets each c[i] to alpha a[i] b[i] + beta c[i], for Half or BrainFloat16 inputs, with device scalars.</summary>
    public void Gemm<THalf>(DeviceArray<float> alpha, IReadOnlyList<DeviceArray<THalf>> a, IReadOnlyList<DeviceArray<THalf>> b,
        DeviceArray<float> beta, IReadOnlyList<DeviceArray<float>> c, BlasOptions? options = null) where THalf : unmanaged =>
        GemmLists(alpha.AsScalar, a, b, beta.AsScalar, c, options, alpha, beta);

    private void DotInto(DeviceArray x, DeviceArray y, DeviceArray result) =>
        Check(BlasApi.DotInto(on.StreamHandle, x.Handle, y.Handle, result.Handle), on, x, y, result);

    private void GemvInto(Scalar alpha, DeviceArray a, DeviceArray x, Scalar beta, DeviceArray y, DeviceArray? alphaHolder = null,
        DeviceArray? betaHolder = null) =>
        Check(BlasApi.GemvInto(on.StreamHandle, alpha, a.Handle, x.Handle, beta, y.Handle), on, a, x, y, alphaHolder, betaHolder);

    private void GemmInto(Scalar alpha, DeviceArray a, DeviceArray b, Scalar beta, DeviceArray c, BlasOptions? options,
        DeviceArray? alphaHolder = null, DeviceArray? betaHolder = null)
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        Check(BlasApi.GemmInto(on.StreamHandle, alpha, a.Handle, b.Handle, beta, settings.Handle, c.Handle), on, a, b, c, alphaHolder, betaHolder);
    }

    private void GemmLists(Scalar alpha, IReadOnlyList<DeviceArray> a, IReadOnlyList<DeviceArray> b, Scalar beta, IReadOnlyList<DeviceArray> c,
        BlasOptions? options, DeviceArray? alphaHolder = null, DeviceArray? betaHolder = null)
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        int status = BlasApi.GemmLists(on.StreamHandle, alpha, Handles(a, stackalloc nint[HandlesOnStack]), Handles(b, stackalloc nint[HandlesOnStack]),
            beta, settings.Handle, Handles(c, stackalloc nint[HandlesOnStack]));
        Check(status, on, a, b, c, alphaHolder, betaHolder);
    }
}
