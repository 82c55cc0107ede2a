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

    /// <summary>The shape of a linear layer's output.</summary>
    public static long[] LinearShape(ReadOnlySpan<long> shape, ReadOnlySpan<long> weightShape)
    {
        long[] extents = new long[2];
        Check(DnnApi.LinearShape(shape, weightShape, extents));
        return extents;
    }

    /// <summary>The shape of a pooling's output. A window that would not fit whole is left out.</summary>
    public static long[] PoolingShape(ReadOnlySpan<long> shape, ReadOnlySpan<long> window, PoolingOptions? options = null)
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        long[] extents = new long[shape.Length];
        Check(DnnApi.PoolingShape(shape, window, settings.Handle, extents));
        return extents;
    }

    /// <summary>Makes the maximum of each of the windows that tile x.</summary>
    public DeviceArray<T> MaxPool<T>(DeviceArray<T> x, params long[] window) where T : unmanaged => Pooling(PoolingKind.Max, x, window);

    /// <summary>Makes the mean of each of the windows that tile x.</summary>
    public DeviceArray<T> AveragePool<T>(DeviceArray<T> x, params long[] window) where T : unmanaged => Pooling(PoolingKind.Average, x, window);

    /// <summary>Makes max(x, 0) for each element.</summary>
    public DeviceArray<T> Relu<T>(DeviceArray<T> x) where T : unmanaged => Activation(ActivationKind.Relu, x);

    /// <summary>Writes max(x, 0) to a given array, which may be x itself.</summary>
    public void Relu<T>(DeviceArray<T> x, DeviceArray<T> y) where T : unmanaged => Activation(ActivationKind.Relu, x, y);

    /// <summary>Makes 1 / (1 + exp(−x)) for each element.</summary>
    public DeviceArray<T> Sigmoid<T>(DeviceArray<T> x) where T : unmanaged => Activation(ActivationKind.Sigmoid, x);

    /// <summary>Writes 1 / (1 + exp(−x)) to a given array, which may be x itself.</summary>
    public void Sigmoid<T>(DeviceArray<T> x, DeviceArray<T> y) where T : unmanaged => Activation(ActivationKind.Sigmoid, x, y);

    /// <summary>Makes x times the chance that a standard normal value is below it, for each element.</summary>
    public DeviceArray<T> Gelu<T>(DeviceArray<T> x) where T : unmanaged => Activation(ActivationKind.Gelu, x);

    /// <summary>Makes the hyperbolic tangent for each element.</summary>
    public DeviceArray<T> Tanh<T>(DeviceArray<T> x) where T : unmanaged => Activation(ActivationKind.Tanh, x);

    /// <summary>Writes the hyperbolic tangent to a given array, which may be x itself.</summary>
    public void Tanh<T>(DeviceArray<T> x, DeviceArray<T> y) where T : unmanaged => Activation(ActivationKind.Tanh, x, y);
}
