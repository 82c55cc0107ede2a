using Culvert.Samples;

namespace Culvert.Bench;

/// <summary>The lenet sample's network, on the data that CULVERT_DATA names.</summary>
internal static class LenetCases
{
    internal static void Run(DeviceContext gpu, string name)
    {
        string data = Environment.GetEnvironmentVariable("CULVERT_DATA")!;
        var network = new LenetNetwork(gpu, Path.Combine(data, "lenet"));
        Examples set = Mnist.Read(Path.Combine(data, "mnist"), "t10k");
        Measure.Print(name, name == "lenet/1" ? One(gpu, network, set) : All(network, set));
    }

    private static double One(DeviceContext gpu, LenetNetwork network, Examples set)
    {
        DeviceArray<float> image = gpu.Upload(set.Images([0]), 1, 1, Examples.Side, Examples.Side);
        DeviceArray<float>? probabilities = null;
        DeviceGraph graph = gpu.Record(() => probabilities = network.Forward(image));
        double time = Measure.Steady(() =>
        {
            gpu.Replay(graph);
            gpu.Synchronize();
        });
        Measure.Demand(Examples.Likeliest(probabilities!.ToArray())[0] == set.Labels[0]);
        return time;
    }

    private static double All(LenetNetwork network, Examples set)
    {
        float[] images = set.Images([.. Enumerable.Range(0, set.Count)]);
        int[] labels = [];
        double time = Measure.Steady(() => labels = Examples.Likeliest(network.Classify(images)));
        Measure.Demand(labels.Where((label, i) => label == set.Labels[i]).Count() == 9903);
        return time;
    }
}
