namespace Culvert.Samples;

/// <summary>Finds the rows of a matrix that are nearest to a query. Any number of threads may ask at once.</summary>
internal sealed class Neighbours(DeviceContext gpu, DeviceArray<float> vectors)
{
    internal int Length { get; } = (int)vectors.Extent(1);

    /// <summary>Each search has a scope and a stream of its own. The nearest comes first.</summary>
    internal Task<(long Row, float SquaredDistance)[]> Nearest(float[] query, int count, CancellationToken token) => gpu.RunAsync(scope =>
    {
        scope.MemoryLimit = (64 << 20) + (32 * vectors.Extent(0));
        DeviceArray<float> distances = (vectors - scope.Upload(query)).Square().Sum(1);
        TopK<float> nearest = scope.Math.TopK(distances, count, 0, new() { Smallest = true });
        return nearest.Indices.ToArray().Zip(nearest.Values.ToArray()).ToArray();
    }, token);
}
