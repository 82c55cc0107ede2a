namespace Culvert.Samples;

/// <summary>Finds the ten nearest of a million float16 vectors, and checks them on the host.</summary>
internal static class Search
{
    private const int Count = 1_000_000;
    private const int Length = 32;
    private const int Wanted = 10;

    internal static int Run()
    {
        using var gpu = DeviceContext.Open();
        DeviceArray<float> floats = gpu.Random.Uniform<float>(gpu.Random.Create(1234), Count + 1, Length);
        DeviceArray<Half> all = gpu.Convert<Half>(floats);

        DeviceArray<float> distances = gpu.Math.Reduce<float>(
            Reduction.Sum, "(x - q)^2", [("x", all.Slice(0, 0, Count)), ("q", all.Index(0, Count))], new() { Axis = 1 });
        TopK<float> nearest = gpu.Math.TopK(distances, Wanted, 0, new() { Smallest = true });

        long[] indices = nearest.Indices.ToArray();
        float[] squares = nearest.Values.ToArray();
        for (int i = 0; i < Wanted; i++)
        {
            Console.WriteLine($"vector {indices[i]}: squared distance {squares[i]:F3}");
        }
        gpu.Convert(all, floats);
        int correct = CountCorrect(floats.ToArray(), indices, squares);
        Console.WriteLine($"{correct} of {Wanted} neighbours are correct");
        return correct == Wanted ? 0 : 1;
    }

    /// <summary>The number of the results that have their true distance and their true place. The last vector is the query.</summary>
    private static int CountCorrect(float[] vectors, long[] indices, float[] squares)
    {
        double[] exact = new double[Count];
        for (int i = 0; i < Count * Length; i++)
        {
            double difference = vectors[i] - vectors[(Count * Length) + (i % Length)];
            exact[i / Length] += difference * difference;
        }
        return Enumerable.Range(0, Wanted).Count(place =>
            exact.Count(other => other < exact[indices[place]]) == place && Math.Abs(squares[place] - exact[indices[place]]) < 1e-5);
    }
}
