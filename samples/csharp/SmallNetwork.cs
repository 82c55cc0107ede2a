using Tensor = Culvert.DeviceArray<float>;

namespace Culvert.Samples;

/// <summary>Two rounds of convolution, pooling and ReLU, and a linear layer, which learn by gradient descent with momentum.</summary>
internal sealed class SmallNetwork(DeviceContext gpu, DeviceRandom generator)
{
    private static readonly long[] Window = [2];
    private static readonly ConvolutionOptions Repeatable = new() { Deterministic = true };

    private readonly Layer conv1 = NewLayer(gpu, generator, 8, 1, 5, 5);
    private readonly Layer conv2 = NewLayer(gpu, generator, 16, 8, 5, 5);
    private readonly Layer output = NewLayer(gpu, generator, Examples.Classes, 16 * 4 * 4);

    /// <summary>The logarithms of each image's ten probabilities.</summary>
    internal float[] Classify(float[] images)
    {
        using DeviceContext scope = gpu.Scope();
        return Forward(scope, images).Logs.ToArray();
    }

    /// <summary>Takes one step, and gives the loss before it: the mean of -log(the probability of the right class).</summary>
    internal double Learn(Examples examples, int[] chosen, double rate)
    {
        float[] slopes = new float[chosen.Length * Examples.Classes];
        for (int i = 0; i < chosen.Length; i++)
        {
            slopes[(i * Examples.Classes) + examples.Labels[chosen[i]]] = -1f / chosen.Length;
        }
        using DeviceContext scope = gpu.Scope();
        Dnn dnn = scope.Dnn;
        (Round first, Round second, Tensor logs) = Forward(scope, examples.Images(chosen));
        Tensor dlogs = scope.Upload(slopes, logs.Shape);
        Tensor dsecond = scope.Allocate<float>(second.Y.Shape);
        Tensor dfirst = scope.Allocate<float>(first.Y.Shape);
        dnn.LinearBackward(second.Y, output.Weights, dnn.LogSoftmaxBackward(logs, 1, dlogs), dsecond, output.Dweights, output.Dbias);
        Backward(dnn, conv2, second, dsecond, dfirst);
        Backward(dnn, conv1, first, dfirst, null);
        foreach (Layer layer in new[] { conv1, conv2, output })
        {
            scope.Blas.Scal(0.9f, layer.Velocity);
            scope.Blas.Axpy(1, layer.Gradient, layer.Velocity);
            scope.Blas.Axpy((float)-rate, layer.Velocity, layer.Values);
        }
        return scope.Blas.Dot(dlogs.Reshape(-1), logs.Reshape(-1));
    }

    private (Round First, Round Second, Tensor Logs) Forward(DeviceContext scope, float[] images)
    {
        Dnn dnn = scope.Dnn;
        Round first = Forward(dnn, conv1, scope.Upload(images, images.Length / Examples.Area, 1, Examples.Side, Examples.Side));
        Round second = Forward(dnn, conv2, first.Y);
        return (first, second, dnn.LogSoftmax(dnn.Linear(second.Y, output.Weights, output.Bias), 1));
    }

    private static Round Forward(Dnn dnn, Layer layer, Tensor x)
    {
        Tensor filtered = dnn.Convolution(x, layer.Weights, layer.Bias, Repeatable);
        Tensor pooled = dnn.MaxPool(filtered, Window);
        return new(x, filtered, pooled, dnn.Relu(pooled));
    }

    private static void Backward(Dnn dnn, Layer layer, Round round, Tensor dy, Tensor? dx)
    {
        Tensor dpooled = dnn.ActivationBackward(ActivationKind.Relu, round.Pooled, dy);
        Tensor dfiltered = dnn.PoolingBackward(PoolingKind.Max, round.Filtered, Window, dpooled);
        dnn.ConvolutionBackward(round.X, layer.Weights, dfiltered, dx, layer.Dweights, layer.Dbias, Repeatable);
    }

    private static Layer NewLayer(DeviceContext gpu, DeviceRandom generator, params long[] shape)
    {
        long inputs = shape[1..].Aggregate((product, extent) => product * extent);
        long split = shape[0] * inputs;
        long size = split + shape[0];
        Tensor values = gpu.Random.Normal<float>(generator, 0, Math.Sqrt(1.0 / inputs), size);
        Tensor gradient = gpu.Allocate<float>(size);
        return new(values, gradient, gpu.Zeros<float>(size), values.Slice(0, 0, split).Reshape(shape), values.Slice(0, split, size),
            gradient.Slice(0, 0, split).Reshape(shape), gradient.Slice(0, split, size));
    }

    /// <summary>A layer's weights and bias are views of one vector, and so are their gradients: one update serves both.</summary>
    private sealed record Layer(Tensor Values, Tensor Gradient, Tensor Velocity, Tensor Weights, Tensor Bias, Tensor Dweights, Tensor Dbias);

    /// <summary>What a round keeps for its backward pass.</summary>
    private sealed record Round(Tensor X, Tensor Filtered, Tensor Pooled, Tensor Y);
}
