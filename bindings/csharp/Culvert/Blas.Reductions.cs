using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

public sealed partial class Blas
{
    /// <summary>Waits for the sum of the products of two vectors' elements. For the inner product, pass x.Conjugate().</summary>
    public T Dot<T>(DeviceArray<T> x, DeviceArray<T> y) where T : unmanaged => DotAs<T>(x, y);

    /// <summary>Leaves the dot product in a one-element array, and does not wait.</summary>
    public void Dot<T>(DeviceArray<T> x, DeviceArray<T> y, DeviceArray<T> result) where T : unmanaged => DotInto(x, y, result);

    /// <summary>The dot product, blocking no thread. Cancelling abandons only the wait.</summary>
    public Task<T> DotAsync<T>(DeviceArray<T> x, DeviceArray<T> y, CancellationToken cancellationToken = default) where T : unmanaged =>
        DotAsAsync<T>(x, y, cancellationToken);

    /// <summary>Waits for the Euclidean length of a vector.</summary>
    public double Nrm2(DeviceArray x)
    {
        Check(BlasApi.Nrm2(on.StreamHandle, x.Handle, out double length), on, x);
        return length;
    }

    /// <summary>Leaves the length in a real one-element array of the vector's precision, and does not wait.</summary>
    public void Nrm2(DeviceArray x, DeviceArray result) => Check(BlasApi.Nrm2Into(on.StreamHandle, x.Handle, result.Handle), on, x, result);

    /// <summary>The length, blocking no thread. Cancelling abandons only the wait.</summary>
    public Task<double> Nrm2Async(DeviceArray x, CancellationToken cancellationToken = default) =>
        Tasks.Of(callback => BlasApi.Nrm2Async(on.StreamHandle, x.Handle, callback), length => length.Real, cancellationToken);

    /// <summary>Waits for the sum of the sizes of a vector's elements. As in BLAS, a complex size is |re| + |im|.</summary>
    public double Asum(DeviceArray x)
    {
        Check(BlasApi.Asum(on.StreamHandle, x.Handle, out double sum), on, x);
        return sum;
    }

    /// <summary>Leaves the sum in a real one-element array of the vector's precision, and does not wait.</summary>
    public void Asum(DeviceArray x, DeviceArray result) => Check(BlasApi.AsumInto(on.StreamHandle, x.Handle, result.Handle), on, x, result);

    /// <summary>The sum, blocking no thread. Cancelling abandons only the wait.</summary>
    public Task<double> AsumAsync(DeviceArray x, CancellationToken cancellationToken = default) =>
        Tasks.Of(callback => BlasApi.AsumAsync(on.StreamHandle, x.Handle, callback), sum => sum.Real, cancellationToken);

    /// <summary>
    /// Waits for the index of the first element of largest size as Asum measures it, or of the first NaN. It is -1 for an
    /// empty vector.
    /// </summary>
    public long Iamax(DeviceArray x)
    {
        Check(BlasApi.Iamax(on.StreamHandle, x.Handle, out long index), on, x);
        return index;
    }

    /// <summary>Leaves the index in a one-element array, and does not wait.</summary>
    public void Iamax(DeviceArray x, DeviceArray<long> result) => Check(BlasApi.IamaxInto(on.StreamHandle, x.Handle, result.Handle), on, x, result);

    /// <summary>The index, blocking no thread. Cancelling abandons only the wait.</summary>
    public Task<long> IamaxAsync(DeviceArray x, CancellationToken cancellationToken = default) =>
        Tasks.Of(callback => BlasApi.IamaxAsync(on.StreamHandle, x.Handle, callback), index => index.Bits, cancellationToken);

    /// <summary>
    /// Waits for the index of the first element of smallest size as Asum measures it, or of the first NaN. It is -1 for an
    /// empty vector.
    /// </summary>
    public long Iamin(DeviceArray x)
    {
        Check(BlasApi.Iamin(on.StreamHandle, x.Handle, out long index), on, x);
        return index;
    }

    /// <summary>Leaves the index in a one-element array, and does not wait.</summary>
    public void Iamin(DeviceArray x, DeviceArray<long> result) => Check(BlasApi.IaminInto(on.StreamHandle, x.Handle, result.Handle), on, x, result);

    /// <summary>The index, blocking no thread. Cancelling abandons only the wait.</summary>
    public Task<long> IaminAsync(DeviceArray x, CancellationToken cancellationToken = default) =>
        Tasks.Of(callback => BlasApi.IaminAsync(on.StreamHandle, x.Handle, callback), index => index.Bits, cancellationToken);

    /// <summary>Waits for a norm of a vector or a matrix. It is NaN if an element is.</summary>
    public double Norm(DeviceArray a, NormKind kind) => Get<double>((out norm) => BlasApi.Norm(on.StreamHandle, a.Handle, (int)kind, out norm));

    /// <summary>Leaves the norm in a real one-element array of the same precision, and does not wait.</summary>
    public void Norm(DeviceArray a, NormKind kind, DeviceArray result) =>
        Check(BlasApi.NormInto(on.StreamHandle, a.Handle, (int)kind, result.Handle), on, a, result);

    /// <summary>The norm, blocking no thread. Cancelling abandons only the wait.</summary>
    public Task<double> NormAsync(DeviceArray a, NormKind kind, CancellationToken cancellationToken = default) =>
        Tasks.Of(callback => BlasApi.NormAsync(on.StreamHandle, a.Handle, (int)kind, callback), norm => norm.Real, cancellationToken);

    private T DotAs<T>(DeviceArray x, DeviceArray y) where T : unmanaged
    {
        Check(BlasApi.Dot(on.StreamHandle, x.Handle, y.Handle, out Scalar sum), on, x, y);
        return Element<T>.FromScalar(sum);
    }

    private void DotInto(DeviceArray x, DeviceArray y, DeviceArray result) =>
        Check(BlasApi.DotInto(on.StreamHandle, x.Handle, y.Handle, result.Handle), on, x, y, result);

    private Task<T> DotAsAsync<T>(DeviceArray x, DeviceArray y, CancellationToken cancellationToken) where T : unmanaged =>
        Tasks.Of(callback => BlasApi.DotAsync(on.StreamHandle, x.Handle, y.Handle, callback), Element<T>.FromScalar, cancellationToken);
}
