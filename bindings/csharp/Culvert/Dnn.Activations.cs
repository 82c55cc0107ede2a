using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

public sealed partial class Dnn
{
    /// <summary>Makes a function of each element of an array of any shape. NaN stays NaN.</summary>
    public DeviceArray<T> Activation<T>(ActivationKind kind, DeviceArray<T> x, ActivationOptions? options = null) where T : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        return on.NewArray<T>((out made) => DnnApi.Activation(on.StreamHandle, (int)kind, x.Handle, settings.Handle, out made));
    }

    /// <summary>Writes an activation to a given array.</summary>
    public void Activation<T>(ActivationKind kind, DeviceArray<T> x, DeviceArray<T> y, ActivationOptions? options = null) where T : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        Check(DnnApi.ActivationInto(on.StreamHandle, (int)kind, x.Handle, settings.Handle, y.Handle), on, x, y);
    }

    /// <summary>Makes the gradient of an activation, from its input x.</summary>
    public DeviceArray<T> ActivationBackward<T>(ActivationKind kind, DeviceArray<T> x, DeviceArray<T> dy, ActivationOptions? options = null)
        where T : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        return on.NewArray<T>((out made) => DnnApi.ActivationBackward(on.StreamHandle, (int)kind, x.Handle, dy.Handle, settings.Handle, out made));
    }

    /// <summary>Writes the gradient of an activation to a given array.</summary>
    public void ActivationBackward<T>(ActivationKind kind, DeviceArray<T> x, DeviceArray<T> dy, DeviceArray<T> dx,
        ActivationOptions? options = null) where T : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        Check(DnnApi.ActivationBackwardInto(on.StreamHandle, (int)kind, x.Handle, dy.Handle, settings.Handle, dx.Handle), on, x, dy, dx);
    }

    /// <summary>Makes exp(x) over its sum along an axis, for an array of any shape.</summary>
    public DeviceArray<T> Softmax<T>(DeviceArray<T> x, int axis) where T : unmanaged =>
        on.NewArray<T>((out made) => DnnApi.Softmax(on.StreamHandle, x.Handle, axis, out made));

    /// <summary>Writes a softmax to a given array.</summary>
    public void Softmax<T>(DeviceArray<T> x, int axis, DeviceArray<T> y) where T : unmanaged =>
        Check(DnnApi.SoftmaxInto(on.StreamHandle, x.Handle, axis, y.Handle), on, x, y);

    /// <summary>Makes the gradient of a softmax, from its output y.</summary>
    public DeviceArray<T> SoftmaxBackward<T>(DeviceArray<T> y, int axis, DeviceArray<T> dy) where T : unmanaged =>
        on.NewArray<T>((out made) => DnnApi.SoftmaxBackward(on.StreamHandle, y.Handle, axis, dy.Handle, out made));

    /// <summary>Writes the gradient of a softmax to a given array.</summary>
    public void SoftmaxBackward<T>(DeviceArray<T> y, int axis, DeviceArray<T> dy, DeviceArray<T> dx) where T : unmanaged =>
        Check(DnnApi.SoftmaxBackwardInto(on.StreamHandle, y.Handle, axis, dy.Handle, dx.Handle), on, y, dy, dx);

    /// <summary>Makes the logarithm of the softmax, which keeps its precision where that is tiny.</summary>
    public DeviceArray<T> LogSoftmax<T>(DeviceArray<T> x, int axis) where T : unmanaged =>
        on.NewArray<T>((out made) => DnnApi.LogSoftmax(on.StreamHandle, x.Handle, axis, out made));

    /// <summary>Writes a log-softmax to a given array.</summary>
    public void LogSoftmax<T>(DeviceArray<T> x, int axis, DeviceArray<T> y) where T : unmanaged =>
        Check(DnnApi.LogSoftmaxInto(on.StreamHandle, x.Handle, axis, y.Handle), on, x, y);

    /// <summary>Makes the gradient of a log-softmax, from its output y.</summary>
    public DeviceArray<T> LogSoftmaxBackward<T>(DeviceArray<T> y, int axis, DeviceArray<T> dy) where T : unmanaged =>
        on.NewArray<T>((out made) => DnnApi.LogSoftmaxBackward(on.StreamHandle, y.Handle, axis, dy.Handle, out made));

    /// <summary>Writes the gradient of a log-softmax to a given array.</summary>
    public void LogSoftmaxBackward<T>(DeviceArray<T> y, int axis, DeviceArray<T> dy, DeviceArray<T> dx) where T : unmanaged =>
        Check(DnnApi.LogSoftmaxBackwardInto(on.StreamHandle, y.Handle, axis, dy.Handle, dx.Handle), on, y, dy, dx);

    /// <summary>Makes max(x, 0) for each element.</summary>
    public DeviceArray<T> Relu<T>(DeviceArray<T> x) where T : unmanaged => Activation(ActivationKind.Relu, x);

    /// <summary>Writes max(x, 0) to a given array, which may be x itself.</summary>
    public void Relu<T>(DeviceArray<T> x, DeviceArray<T> y) where T : unmanaged => Activation(ActivationKind.Relu, x, y);

    /// <summary>Makes 1 / (1 + exp(−x)) for each element.</summary>
    public DeviceArray<T> Sigmoid<T>(DeviceArray<T> x) where T : unmanaged => Activation(ActivationKind.Sigmoid, x);

    /// <summary>Writes 1 / (1 + exp(−x)) to a given array, which may be x itself.</summary>
    public void Sigmoid<T>(DeviceArray<T> x, DeviceArray<T> y) where T : unmanaged => Activation(ActivationKind.Sigmoid, x, y);

    /// <summary>Makes the hyperbolic tangent for each element.</summary>
    public DeviceArray<T> Tanh<T>(DeviceArray<T> x) where T : unmanaged => Activation(ActivationKind.Tanh, x);

    /// <summary>Writes the hyperbolic tangent to a given array, which may be x itself.</summary>
    public void Tanh<T>(DeviceArray<T> x, DeviceArray<T> y) where T : unmanaged => Activation(ActivationKind.Tanh, x, y);
}
