using Culvert.Flat;

namespace Culvert.Tests;

internal sealed class DnnTests : OnDevice
{
    private readonly Dnn dnn;
    private readonly DeviceArray<float> x;
    private readonly DeviceArray<float> filter;

    public DnnTests() => (dnn, x, filter) = (Gpu.Dnn, Line(1, 2, 3, 4), Line(1, 10));

    public void ConvolutionTakesItsOptionsAndANullBias()
    {
        Both(dnn.Convolution(x, filter, Floats(100)), y => dnn.Convolution(x, filter, Floats(100), y), 121, 132, 143);
        var options = new ConvolutionOptions { Stride = [3], Padding = [1], Dilation = [2], Tf32 = false };
        Both(dnn.Convolution(x, filter, null, options), y => dnn.Convolution(x, filter, null, y, options), 20, 3);
        Close(dnn.Convolution(x.Reshape(1, 2, 2), filter.Reshape(2, 1, 1), null, new ConvolutionOptions { Groups = 2 }), 1, 2, 30, 40);
        Refused("stride", () => dnn.Convolution(x, filter, null, options with { Stride = [0] }));
    }

    public void ConvolutionGradientsComeInOrderAndMayBeLeftOut()
    {
        DeviceArray<float> dy = Line(1, 0, 2);
        LayerGradients<float> all = dnn.ConvolutionBackward(x, filter, dy);
        Both(all.Dx, dx => dnn.ConvolutionBackward(x, filter, dy, dx, null, null), 1, 10, 2, 20);
        Both(all.Dweights, dw => dnn.ConvolutionBackward(x, filter, dy, null, dw, null), 7, 10);
        Both(all.Dbias, db => dnn.ConvolutionBackward(x, filter, dy, null, null, db), 3);
        all.Dispose();
        True(!(all.Dx.IsOpen || all.Dweights.IsOpen || all.Dbias.IsOpen));
    }

    public void TheAlgorithmThatRanCanBeRead()
    {
        dnn.Convolution(x, filter, null, new ConvolutionOptions { Deterministic = true });
        True(Dnn.LastAlgorithm(ConvolutionPass.Forward) != ConvolutionAlgorithm.Auto);
        True(Dnn.LastAlgorithmName(ConvolutionPass.Forward).Length > 0);
        var fft = new ConvolutionOptions { Algorithm = ConvolutionAlgorithm.Fft, Stride = [2] };
        Equal(ErrorStatus.Unsupported, Throws<CulvertException>("FFT", () => dnn.Convolution(x, filter, null, fft)).Status);
    }

    public void ShapesFollowOptions()
    {
        long[] shape = [2, 3, 9, 8];
        var options = new ConvolutionOptions { Stride = [2, 1] };
        Same([2, 5, 4, 7], Dnn.ConvolutionShape(shape, [5, 3, 3, 2], options));
        Same([2, 3, 3, 4], Dnn.PoolingShape(shape, [3, 2]));
        Same([2, 7], Dnn.LinearShape(shape, [7, 216]));
        Same(dnn.Convolution(x, filter, null).Shape, Dnn.ConvolutionShape(x.Shape, filter.Shape));
    }

    public void PoolingTakesItsKindWindowAndOptions()
    {
        long[] window = [2];
        Both(dnn.MaxPool(x, 2), y => dnn.Pooling(PoolingKind.Max, x, window, y), 2, 4);
        Close(dnn.AveragePool(x, 2), 1.5, 3.5);
        Close(dnn.Pooling(PoolingKind.AverageInside, x, window, new PoolingOptions { Stride = [3], Padding = [1] }), 1, 3.5);
        DeviceArray<float> dy = Line(5, 7);
        Both(dnn.PoolingBackward(PoolingKind.Max, x, window, dy), dx => dnn.PoolingBackward(PoolingKind.Max, x, window, dy, dx), 0, 5, 0, 7);
    }

    public void ALinearLayerKeepsItsArgumentsInOrder()
    {
        DeviceArray<float> rows = x.Reshape(2, 2);
        DeviceArray<float> weights = filter.Reshape(1, 2);
        Both(dnn.Linear(rows, weights, Floats(100)), y => dnn.Linear(rows, weights, Floats(100), y), 121, 143);
        Close(dnn.Linear(rows, weights, null, new LinearOptions { Tf32 = true }), 21, 43);
        DeviceArray<float> dy = Floats(1, 2).Reshape(2, 1);
        LayerGradients<float> all = dnn.LinearBackward(rows, weights, dy);
        Both(all.Dx, dx => dnn.LinearBackward(rows, weights, dy, dx, null, null), 1, 10, 2, 20);
        Both(all.Dweights, dw => dnn.LinearBackward(rows, weights, dy, null, dw, null), 7, 10);
        Both(all.Dbias, db => dnn.LinearBackward(rows, weights, dy, null, null, db), 3);
    }

    public void ActivationsTakeTheirKindAndAlpha()
    {
        DeviceArray<float> signs = Floats(-1, 2);
        DeviceArray<float> dy = Floats(4, 6);
        Both(dnn.Relu(signs), y => dnn.Relu(signs, y), 0, 2);
        Both(dnn.Sigmoid(signs), y => dnn.Sigmoid(signs, y), 0.268941, 0.880797);
        Both(dnn.Tanh(signs), y => dnn.Tanh(signs, y), Math.Tanh(-1), Math.Tanh(2));
        var half = new ActivationOptions { Alpha = 0.5 };
        Close(dnn.Activation(ActivationKind.Elu, signs, half), (Math.Exp(-1) - 1) / 2, 2);
        ActivationKind leaky = ActivationKind.LeakyRelu;
        Both(dnn.ActivationBackward(leaky, signs, dy, half), dx => dnn.ActivationBackward(leaky, signs, dy, dx, half), 2, 6);
    }

    public void SoftmaxGradientsStartFromTheOutput()
    {
        DeviceArray<float> scores = Line(0, MathF.Log(3));
        DeviceArray<float> dy = Line(16, 0);
        DeviceArray<float> p = dnn.Softmax(scores, 2);
        DeviceArray<float> log = dnn.LogSoftmax(scores, 2);
        Both(p, y => dnn.Softmax(scores, 2, y), 0.25, 0.75);
        Both(log, y => dnn.LogSoftmax(scores, 2, y), Math.Log(0.25), Math.Log(0.75));
        Both(dnn.SoftmaxBackward(p, 2, dy), dx => dnn.SoftmaxBackward(p, 2, dy, dx), 3, -3);
        Both(dnn.LogSoftmaxBackward(log, 2, dy), dx => dnn.LogSoftmaxBackward(log, 2, dy, dx), 12, -12);
    }

    public void ResponseNormalisationTakesItsConstants()
    {
        // x / (2 + 3 x²), whose slope at 1 is -1/25.
        var options = new LrnOptions { Alpha = 3, Beta = 1, K = 2 };
        DeviceArray<float> one = Line(1);
        DeviceArray<float> dy = Line(50);
        Both(dnn.Lrn(one, 1, options), y => dnn.Lrn(one, 1, y, options), 0.2);
        Both(dnn.LrnBackward(one, 1, dy, options), dx => dnn.LrnBackward(one, 1, dy, dx, options), -2);
    }

    public void BatchNormalisationKeepsItsVectorsInOrder()
    {
        DeviceArray<float> batch = Line(1, 5);
        DeviceArray<float> scale = Floats(6);
        DeviceArray<float> shift = Floats(10);
        DeviceArray<float> mean = Floats(1);
        DeviceArray<float> variance = Floats(2);
        var options = new BatchNormOptions { Epsilon = 5 };
        BatchNormResult<float, float> made = dnn.BatchNormTraining(batch, scale, shift, mean, variance, options with { Momentum = 0.5 });
        Close(mean, 2);
        Close(variance, 5);
        Both(made.Y, y => dnn.BatchNormTraining(batch, scale, shift, null, null, y, mean, variance, options), 6, 14);
        Both(made.Mean, copy => Gpu.Copy(mean, copy), 3);
        Both(made.Variance, copy => Gpu.Copy(variance, copy), 4);
        Both(dnn.BatchNorm(batch, scale, shift, mean, variance, options),
            y => dnn.BatchNorm(batch, scale, shift, mean, variance, y, options), 6, 14);

        DeviceArray<float> dy = Line(3, 6);
        BatchNormOptions frozen = options with { FixedStatistics = true };
        BatchNormGradients<float, float> all = dnn.BatchNormBackward(batch, scale, mean, variance, dy, frozen);
        Both(all.Dx, dx => dnn.BatchNormBackward(batch, scale, mean, variance, dy, dx, null, null, frozen), 6, 12);
        Both(all.Dscale, ds => dnn.BatchNormBackward(batch, scale, mean, variance, dy, null, ds, null, frozen), 2);
        Both(all.Dshift, ds => dnn.BatchNormBackward(batch, scale, mean, variance, dy, null, null, ds), 9);
    }

    public void AHalfBatchHasFloatVectors() =>
        Close(dnn.BatchNorm(Gpu.Convert<Half>(Line(1, 5)), Floats(6), Floats(10), Floats(3), Floats(9)), 6, 14);

    public void WritingToAGivenArrayAllocatesNothing()
    {
        var options = new ConvolutionOptions { Stride = [2], Groups = 1 };
        DeviceArray<float> y = Line(0, 0);
        long[] window = [2];
        long Allocated()
        {
            dnn.Convolution(x, filter, null, y, options);
            dnn.Pooling(PoolingKind.Max, x, window, y);
            return GC.GetAllocatedBytesForCurrentThread();
        }
        Equal(Allocated(), Allocated());
    }

    public void TheLibraryHasItsOwnSwitch()
    {
        Equal(CulvertLibrary.Dnn, Throws<CulvertException>("", () => DnnApi.LinearShape([3, 2], [3, 2], [])).Library);
        DnnApi.ExceptionsEnabled = false;
        try
        {
            Equal(RuntimeApi.CULVERT_INVALID_ARGUMENT, DnnApi.LinearShape([3, 2], [3, 2], new long[1]));
            True(BlasApi.ExceptionsEnabled);
            Refused("int32", () => dnn.Relu(Gpu.Zeros<int>(1)));
        }
        finally
        {
            DnnApi.ExceptionsEnabled = true;
        }
    }

    private DeviceArray<float> Floats(params float[] values) => Gpu.Upload(values);

    /// <summary>A batch of one, with one channel and one spatial axis.</summary>
    private DeviceArray<float> Line(params float[] values) => Gpu.Upload(values, 1, 1, values.Length);

    private void Close(DeviceArray array, params double[] expected)
    {
        double[] actual = Gpu.Convert<double>(array).ToArray();
        True(actual.Length == expected.Length && actual.Zip(expected).All(pair => Math.Abs(pair.First - pair.Second) < 1e-4),
            $"[{string.Join(", ", actual)}] is near [{string.Join(", ", expected)}]");
    }

    /// <summary>Checks a layer's new array, and what its twin writes to a given one.</summary>
    private void Both(DeviceArray<float> made, Action<DeviceArray<float>> write, params double[] expected)
    {
        DeviceArray<float> given = Gpu.Zeros<float>(made.Shape);
        write(given);
        Close(made, expected);
        Close(given, expected);
    }
}
