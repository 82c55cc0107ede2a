using System.Runtime.InteropServices;

namespace Culvert.Samples;

/// <summary>The trained network of NVIDIA's mnistCUDNN sample, with the weights in a folder.</summary>
internal sealed class LenetNetwork(DeviceContext gpu, string folder, ConvolutionOptions? options = null)
{
    private readonly Layer conv1 = ReadLayer(gpu, folder, "conv1", 20, 1, 5, 5);
    private readonly Layer conv2 = ReadLayer(gpu, folder, "conv2", 50, 20, 5, 5);
    private readonly Layer ip1 = ReadLayer(gpu, folder, "ip1", 500, 800);
    private readonly Layer ip2 = ReadLayer(gpu, folder, "ip2", Examples.Classes, 500);

    /// <summary>Makes the ten probabilities of each image of a batch.</summary>
    internal DeviceArray<float> Forward(DeviceArray<float> images)
    {
        using DeviceContext scope = gpu.Scope();
        Dnn dnn = scope.Dnn;
        DeviceArray<float> x = dnn.MaxPool(dnn.Convolution(images, conv1.Weights, conv1.Bias, options), 2);
        x = dnn.MaxPool(dnn.Convolution(x, conv2.Weights, conv2.Bias, options), 2);
        x = dnn.Lrn(dnn.Relu(dnn.Linear(x, ip1.Weights, ip1.Bias)), 5);
        return scope.Keep(dnn.Softmax(dnn.Linear(x, ip2.Weights, ip2.Bias), 1));
    }

    /// <summary>The same from the host and back.</summary>
    internal float[] Classify(float[] images)
    {
        using DeviceArray<float> x = gpu.Upload(images, images.Length / Examples.Area, 1, Examples.Side, Examples.Side);
        using DeviceArray<float> probabilities = Forward(x);
        return probabilities.ToArray();
    }

    private static Layer ReadLayer(DeviceContext gpu, string folder, string name, params long[] shape) =>
        new(ReadFloats(gpu, Path.Combine(folder, $"{name}.bin"), shape), ReadFloats(gpu, Path.Combine(folder, $"{name}.bias.bin"), shape[0]));

    private static DeviceArray<float> ReadFloats(DeviceContext gpu, string path, params long[] shape)
    {
        DeviceArray<float> array = gpu.Allocate<float>(shape);
        byte[] bytes = InputFile.Read(path, unpack: false);
        if (bytes.Length != array.Bytes)
        {
            throw InputFile.Bad(path, $"has {bytes.Length} bytes, but its {array.Size} floats need {array.Bytes}");
        }
        gpu.Upload(MemoryMarshal.Cast<byte, float>(bytes), array);
        return array;
    }

    private sealed record Layer(DeviceArray<float> Weights, DeviceArray<float> Bias);
}
