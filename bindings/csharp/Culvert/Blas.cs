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

    /// <summary>Waits for the sum of the products of two vectors' elements. For the inner product, pass x.Conjugate().</summary>
    public T Dot<T>(DeviceArray<T> x, DeviceArray<T> y) where T : unmanaged => DotAs<T>(x, y);

    /// <summary>The dot product, blocking no thread. Cancelling abandons only the wait.</summary>
    public Task<T> DotAsync<T>(DeviceArray<T> x, DeviceArray<T> y, CancellationToken cancellationToken = default) where T : unmanaged =>
        DotAsAsync<T>(x, y, cancellationToken);

    /// <summary>Makes the product of the matrix a and the vector x.</summary>
    public DeviceArray<T> Gemv<T>(DeviceArray<T> a, DeviceArray<T> x) where T : unmanaged => NewGemv<T, T>(a, x);

    /// <summary>
    /// Makes the product of two matrices. An operand with three axes is a batch along its first, and so is the result. A
    /// matrix, or a batch of one, serves every product of the other operand's batch.
    /// </summary>
    public DeviceArray<T> Gemm<T>(DeviceArray<T> a, DeviceArray<T> b, BlasOptions? options = null) where T : unmanaged =>
        NewGemm<T, T>(a, b, options);

    private T DotAs<T>(DeviceArray x, DeviceArray y) where T : unmanaged
    {
        Check(BlasApi.Dot(on.StreamHandle, x.Handle, y.Handle, out Scalar sum), on, x, y);
        return Element<T>.FromScalar(sum);
    }

    private Task<T> DotAsAsync<T>(DeviceArray x, DeviceArray y, CancellationToken cancellationToken) where T : unmanaged =>
        Tasks.Of(callback => BlasApi.DotAsync(on.StreamHandle, x.Handle, y.Handle, callback), Element<T>.FromScalar, cancellationToken);

    private DeviceArray<T> NewGemv<TInput, T>(DeviceArray<TInput> a, DeviceArray<TInput> x)
        where TInput : unmanaged
        where T : unmanaged
    {
        Element<T>.Expect(Element<TInput>.SumType, "the product");
        return on.NewArray<T>((out y) => BlasApi.Gemv(on.StreamHandle, a.Handle, x.Handle, out y));
    }

    private DeviceArray<T> NewGemm<TInput, T>(DeviceArray<TInput> a, DeviceArray<TInput> b, BlasOptions? options)
        where TInput : unmanaged
        where T : unmanaged
    {
        Element<T>.Expect(Element<TInput>.SumType, "the product");
        using NativeOptions settings = options?.ToNative() ?? default;
        return on.NewArray<T>((out c) => BlasApi.Gemm(on.StreamHandle, a.Handle, b.Handle, settings.Handle, out c));
    }
}
