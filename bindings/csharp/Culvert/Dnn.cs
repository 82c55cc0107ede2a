using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

/// <summary>
/// The layers of neural networks on one stream. A tensor's axes are batch, channel and then one to three spatial ones, in
/// any layout: NHWC is a view of that shape whose channels lie closest in memory. A call's arrays have one floating-point
/// type. No layer waits, and each can be recorded in a graph. A backward pass takes dy, the gradient of a loss by the
/// layer's output, and gives its gradient by each input. A layer with no shape function keeps its input's shape.
/// </summary>
public sealed partial class Dnn
{
    private readonly DeviceStream on;

    internal Dnn(DeviceStream on) => this.on = on;

    /// <summary>
    /// Makes the cross-correlation of x with weights, plus a bias for each output channel unless bias is null. The axes of
    /// the weights are output channel, input channel within the group, and the spatial ones.
    /// </summary>
    public DeviceArray<T> Convolution<T>(DeviceArray<T> x, DeviceArray<T> weights, DeviceArray<T>? bias, ConvolutionOptions? options = null)
        where T : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        return on.NewArray<T>((out made) => DnnApi.Convolution(on.StreamHandle, x.Handle, weights.Handle, bias?.Handle ?? 0, settings.Handle,
            out made));
    }

    /// <summary>Writes a convolution to a given array.</summary>
    public void Convolution<T>(DeviceArray<T> x, DeviceArray<T> weights, DeviceArray<T>? bias, DeviceArray<T> y,
        ConvolutionOptions? options = null) where T : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        int status = DnnApi.ConvolutionInto(on.StreamHandle, x.Handle, weights.Handle, bias?.Handle ?? 0, settings.Handle, y.Handle);
        Check(status, on, x, weights, bias, y);
    }

    /// <summary>Makes the gradients of a convolution by its input, its weights and its bias.</summary>
    public LayerGradients<T> ConvolutionBackward<T>(DeviceArray<T> x, DeviceArray<T> weights, DeviceArray<T> dy,
        ConvolutionOptions? options = null) where T : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        nint dweights = 0, dbias = 0;
        DeviceArray<T> dx = on.NewArray<T>((out made) => DnnApi.ConvolutionBackward(on.StreamHandle, x.Handle, weights.Handle, dy.Handle,
            settings.Handle, out made, out dweights, out dbias));
        return new(dx, on.Adopt<T>(dweights), on.Adopt<T>(dbias));
    }

    /// <summary>Writes the gradients of a convolution to given arrays. Any may be null, and is then not computed.</summary>
    public void ConvolutionBackward<T>(DeviceArray<T> x, DeviceArray<T> weights, DeviceArray<T> dy, DeviceArray<T>? dx, DeviceArray<T>? dweights,
        DeviceArray<T>? dbias, ConvolutionOptions? options = null) where T : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        int status = DnnApi.ConvolutionBackwardInto(on.StreamHandle, x.Handle, weights.Handle, dy.Handle, settings.Handle, dx?.Handle ?? 0,
            dweights?.Handle ?? 0, dbias?.Handle ?? 0);
        Check(status, on, x, weights, dy, dx, dweights, dbias);
    }

    /// <summary>The shape of a convolution's output.</summary>
    public static long[] ConvolutionShape(ReadOnlySpan<long> shape, ReadOnlySpan<long> weightShape, ConvolutionOptions? options = null)
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        long[] extents = new long[shape.Length];
        Check(DnnApi.ConvolutionShape(shape, weightShape, settings.Handle, extents));
        return extents;
    }

    /// <summary>The kind of algorithm that this thread's last convolution of a pass ran, or the automatic one if none has run.</summary>
    public static ConvolutionAlgorithm LastAlgorithm(ConvolutionPass pass) =>
        (ConvolutionAlgorithm)Get<int>((out code) => DnnApi.LastAlgorithm((int)pass, out code));

    /// <summary>The vendor's name for that algorithm, or an empty string if none has run.</summary>
    public static string LastAlgorithmName(ConvolutionPass pass) => Get<string>((out text) => DnnApi.LastAlgorithmName((int)pass, out text));

    /// <summary>
    /// Makes x weightsᵀ + bias, the fully connected layer. x is a batch along its first axis, whose other axes are flattened
    /// in row-major order. weights is outputs×inputs, and bias may be null.
    /// </summary>
    public DeviceArray<T> Linear<T>(DeviceArray<T> x, DeviceArray<T> weights, DeviceArray<T>? bias, LinearOptions? options = null) where T : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        return on.NewArray<T>((out made) => DnnApi.Linear(on.StreamHandle, x.Handle, weights.Handle, bias?.Handle ?? 0, settings.Handle, out made));
    }

    /// <summary>Writes a linear layer to a given array.</summary>
    public void Linear<T>(DeviceArray<T> x, DeviceArray<T> weights, DeviceArray<T>? bias, DeviceArray<T> y, LinearOptions? options = null)
        where T : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        Check(DnnApi.LinearInto(on.StreamHandle, x.Handle, weights.Handle, bias?.Handle ?? 0, settings.Handle, y.Handle), on, x, weights, bias, y);
    }

    /// <summary>Makes the gradients of a linear layer by its input, its weights and its bias.</summary>
    public LayerGradients<T> LinearBackward<T>(DeviceArray<T> x, DeviceArray<T> weights, DeviceArray<T> dy, LinearOptions? options = null)
        where T : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        nint dweights = 0, dbias = 0;
        DeviceArray<T> dx = on.NewArray<T>((out made) => DnnApi.LinearBackward(on.StreamHandle, x.Handle, weights.Handle, dy.Handle,
            settings.Handle, out made, out dweights, out dbias));
        return new(dx, on.Adopt<T>(dweights), on.Adopt<T>(dbias));
    }

    /// <summary>Writes the gradients of a linear layer to given arrays. Any may be null, and is then not computed.</summary>
    public void LinearBackward<T>(DeviceArray<T> x, DeviceArray<T> weights, DeviceArray<T> dy, DeviceArray<T>? dx, DeviceArray<T>? dweights,
        DeviceArray<T>? dbias, LinearOptions? options = null) where T : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        int status = DnnApi.LinearBackwardInto(on.StreamHandle, x.Handle, weights.Handle, dy.Handle, settings.Handle, dx?.Handle ?? 0,
            dweights?.Handle ?? 0, dbias?.Handle ?? 0);
        Check(status, on, x, weights, dy, dx, dweights, dbias);
    }

    /// <summary>The shape of a linear layer's output.</summary>
    public static long[] LinearShape(ReadOnlySpan<long> shape, ReadOnlySpan<long> weightShape)
    {
        long[] extents = new long[2];
        Check(DnnApi.LinearShape(shape, weightShape, extents));
        return extents;
    }
}
