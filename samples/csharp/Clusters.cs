namespace Culvert.Samples;

/// <summary>Finds the communities of a graph by spectral clustering. A node's own is its number modulo their count.</summary>
internal static class Clusters
{
    private const int Communities = 6;
    private const int Nodes = 60_000;
    private const int Links = 8 * Nodes;

    internal static int Run()
    {
        using var gpu = DeviceContext.Open();
        SparseMatrix links = DrawGraph(gpu);
        DeviceArray<double> factors = gpu.Sparse.Multiply(links, gpu.Ones<double>(Nodes)).Pow(-0.5);
        Eigenpairs<double, double> leading = gpu.Solver.Eigsh<double>(gpu.Sparse.Scale(links, factors, factors), Communities, Spectrum.Largest);

        // Each node becomes a point on a sphere, where those of one community lie together.
        DeviceArray<double> points = leading.Vectors / leading.Vectors.Square().Sum(1, keepDims: true).Sqrt();
        DeviceArray<long> labels = Group(gpu, points).Reshape(Nodes / Communities, Communities);
        double share = labels.Equal(labels.Median(0)).Mean().Item();

        Console.WriteLine($"eigenvalues: {string.Join(' ', leading.Values.ToArray().Select(value => $"{value:F4}"))}");
        Console.WriteLine($"share of nodes with their own community: {share:F4}");
        return 0;
    }

    /// <summary>A fifth of the links go anywhere, and the others stay within a community.</summary>
    private static SparseMatrix DrawGraph(DeviceContext gpu)
    {
        var random = new Random(1234);
        int[] from = new int[Links], to = new int[Links];
        for (int link = 0; link < Links; link++)
        {
            from[link] = link % Nodes;
            int community = random.Next(5) == 0 ? random.Next(Communities) : link % Communities;
            to[link] = (Communities * random.Next(Nodes / Communities)) + community;
        }
        SparseMatrix oneWay = gpu.Sparse.FromCoo<double>(Nodes, Nodes, from, to, [.. Enumerable.Repeat(1.0, Links)]);
        return gpu.Sparse.Add(oneWay, gpu.Sparse.Transpose(oneWay));
    }

    /// <summary>By k-means, where each centre starts at the point that is farthest from those before it.</summary>
    private static DeviceArray<long> Group(DeviceContext gpu, DeviceArray<double> points)
    {
        DeviceArray<double> centres = gpu.Zeros<double>(Communities, Communities);
        for (int k = 0; k < Communities; k++)
        {
            centres.Index(0, k).Assign(points.Index(0, (long)points.Matmul(centres.Transpose()).Max(1).Argmin().Item()));
        }
        DeviceArray<long> names = gpu.Math.Arange<long>(Communities).ExpandDims(1);
        for (int step = 0; step < 5; step++)
        {
            ArrayExpression sums = names.Equal(points.Matmul(centres.Transpose()).Argmax(1)).Matmul(points);
            centres.Assign(sums / sums.Square().Sum(1, keepDims: true).Sqrt());
        }
        return points.Matmul(centres.Transpose()).Argmax(1);
    }
}
