namespace Culvert.Samples;

/// <summary>Sends a block of floats through pitched memory and back.</summary>
internal static class Copy3d
{
    internal static int Run()
    {
        using var gpu = DeviceContext.Open();
        float[] sent = [.. Enumerable.Range(0, 11 * 13 * 17)];
        float[,,] received = new float[11, 13, 17];

        DeviceArray<float> block = gpu.Allocate<float>(new ArrayOptions { Layout = ArrayLayout.Pitched }, 11, 13, 17);
        gpu.Upload(sent, block);
        gpu.Download(block, received);

        int same = sent.Zip(received.Cast<float>()).Count(pair => pair.First == pair.Second);
        Console.WriteLine($"pitch: {block.Strides[1] * sizeof(float)} bytes\n{same} of {sent.Length} values came back");
        return same == sent.Length ? 0 : 1;
    }
}
