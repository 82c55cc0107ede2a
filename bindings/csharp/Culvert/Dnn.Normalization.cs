using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

public sealed partial class Dnn
{
    /// <summary>
    /// Makes the local response normalisation x / (k + alpha / size · S)^beta, where S sums the squares of the size nearest
    /// channels. An even size reaches one channel further up than down. x needs no spatial axis.
    /// </summary>
    public DeviceArray<T> Lrn<T>(DeviceArray<T> x, int size, LrnOptions? options = null) where T : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        return on.NewArray<T>((out made) => DnnApi.Lrn(on.StreamHandle, x.Handle, size, settings.Handle, out made));
    }

    /// <summary>Writes a response normalisation to a given array.</summary>
    public void Lrn<T>(DeviceArray<T> x, int size, DeviceArray<T> y, LrnOptions? options = null) where T : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        Check(DnnApi.LrnInto(on.StreamHandle, x.Handle, size, settings.Handle, y.Handle), on, x, y);
    }

    /// <summary>Makes the gradient of a response normalisation, from its input x.</summary>
    public DeviceArray<T> LrnBackward<T>(DeviceArray<T> x, int size, DeviceArray<T> dy, LrnOptions? options = null) where T : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        return on.NewArray<T>((out made) => DnnApi.LrnBackward(on.StreamHandle, x.Handle, size, dy.Handle, settings.Handle, out made));
    }

    /// <summary>Writes the gradient of a response normalisation to a given array.</summary>
    public void LrnBackward<T>(DeviceArray<T> x, int size, DeviceArray<T> dy, DeviceArray<T> dx, LrnOptions? options = null) where T : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        Check(DnnApi.LrnBackwardInto(on.StreamHandle, x.Handle, size, dy.Handle, settings.Handle, dx.Handle), on, x, dy, dx);
    }

    /// <summary>
    /// Makes (x − mean) / sqrt(variance + epsilon) · scale + shift from given statistics, as in inference. x needs no spatial
    /// axis. The four vectors have an element for each channel, and the type of x, or float32 for a 16-bit x.
    /// </summary>
    public DeviceArray<T> BatchNorm<T, TChannel>(DeviceArray<T> x, DeviceArray<TChannel> scale, DeviceArray<TChannel> shift,
        DeviceArray<TChannel> mean, DeviceArray<TChannel> variance, BatchNormOptions? options = null)
        where T : unmanaged
        where TChannel : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        return on.NewArray<T>((out made) => DnnApi.BatchNorm(on.StreamHandle, x.Handle, scale.Handle, shift.Handle, mean.Handle, variance.Handle,
            settings.Handle, out made));
    }

    /// <summary>Writes a batch normalisation to a given array.</summary>
    public void BatchNorm<T, TChannel>(DeviceArray<T> x, DeviceArray<TChannel> scale, DeviceArray<TChannel> shift, DeviceArray<TChannel> mean,
        DeviceArray<TChannel> variance, DeviceArray<T> y, BatchNormOptions? options = null)
        where T : unmanaged
        where TChannel : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        int status = DnnApi.BatchNormInto(on.StreamHandle, x.Handle, scale.Handle, shift.Handle, mean.Handle, variance.Handle, settings.Handle,
            y.Handle);
        Check(status, on, x, scale, shift, mean, variance, y);
    }

    /// <summary>
    /// Normalises a batch by its own mean and variance. Unless they are null, it moves runningMean and runningVariance
    /// towards them by the momentum, the second towards the unbiased variance.
    /// </summary>
    public BatchNormResult<T, TChannel> BatchNormTraining<T, TChannel>(DeviceArray<T> x, DeviceArray<TChannel> scale, DeviceArray<TChannel> shift,
        DeviceArray<TChannel>? runningMean, DeviceArray<TChannel>? runningVariance, BatchNormOptions? options = null)
        where T : unmanaged
        where TChannel : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        nint mean = 0, variance = 0;
        DeviceArray<T> y = on.NewArray<T>((out made) => DnnApi.BatchNormTraining(on.StreamHandle, x.Handle, scale.Handle, shift.Handle,
            settings.Handle, runningMean?.Handle ?? 0, runningVariance?.Handle ?? 0, out made, out mean, out variance));
        return new(y, on.Adopt<TChannel>(mean), on.Adopt<TChannel>(variance));
    }

    /// <summary>Writes a normalised batch and its statistics to given arrays.</summary>
    public void BatchNormTraining<T, TChannel>(DeviceArray<T> x, DeviceArray<TChannel> scale, DeviceArray<TChannel> shift,
        DeviceArray<TChannel>? runningMean, DeviceArray<TChannel>? runningVariance, DeviceArray<T> y, DeviceArray<TChannel> mean,
        DeviceArray<TChannel> variance, BatchNormOptions? options = null)
        where T : unmanaged
        where TChannel : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        int status = DnnApi.BatchNormTrainingInto(on.StreamHandle, x.Handle, scale.Handle, shift.Handle, settings.Handle, runningMean?.Handle ?? 0,
            runningVariance?.Handle ?? 0, y.Handle, mean.Handle, variance.Handle);
        Check(status, on, x, scale, shift, runningMean, runningVariance, y, mean, variance);
    }

    /// <summary>Makes the gradients of a batch normalisation by its input, its scale and its shift, from the statistics that it used.</summary>
    public BatchNormGradients<T, TChannel> BatchNormBackward<T, TChannel>(DeviceArray<T> x, DeviceArray<TChannel> scale, DeviceArray<TChannel> mean,
        DeviceArray<TChannel> variance, DeviceArray<T> dy, BatchNormOptions? options = null)
        where T : unmanaged
        where TChannel : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        nint dscale = 0, dshift = 0;
        DeviceArray<T> dx = on.NewArray<T>((out made) => DnnApi.BatchNormBackward(on.StreamHandle, x.Handle, scale.Handle, mean.Handle,
            variance.Handle, dy.Handle, settings.Handle, out made, out dscale, out dshift));
        return new(dx, on.Adopt<TChannel>(dscale), on.Adopt<TChannel>(dshift));
    }

    /// <summary>Writes the gradients of a batch normalisation to given arrays. Any may be null, and is then not computed.</summary>
    public void BatchNormBackward<T, TChannel>(DeviceArray<T> x, DeviceArray<TChannel> scale, DeviceArray<TChannel> mean,
        DeviceArray<TChannel> variance, DeviceArray<T> dy, DeviceArray<T>? dx, DeviceArray<TChannel>? dscale, DeviceArray<TChannel>? dshift,
        BatchNormOptions? options = null)
        where T : unmanaged
        where TChannel : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        int status = DnnApi.BatchNormBackwardInto(on.StreamHandle, x.Handle, scale.Handle, mean.Handle, variance.Handle, dy.Handle, settings.Handle,
            dx?.Handle ?? 0, dscale?.Handle ?? 0, dshift?.Handle ?? 0);
        Check(status, on, x, scale, mean, variance, dy, dx, dscale, dshift);
    }
}
