namespace Culvert.Samples;

/// <summary>Multiplies a batch of random matrices in one call, and checks the products on the host.</summary>
internal static class Gemm
{
    private const int Batch = 10;
    private const int N = 100;

    internal static int Run()
    {
        using var gpu = DeviceContext.Open();
        DeviceRandom generator = gpu.Random.Create(1234);
        DeviceArray<float> a = gpu.Random.Uniform<float>(generator, Batch, N, N);
        DeviceArray<float> b = gpu.Random.Uniform<float>(generator, Batch, N, N);
        DeviceArray<float> c = gpu.Blas.Gemm(a, b);

        int correct = CountCorrect(a.ToArray(), b.ToArray(), c.ToArray());
        Console.WriteLine($"{Batch} products of {N} x {N}: {correct} of {c.Size} entries are correct");
        return correct == c.Size ? 0 : 1;
    }

    private static int CountCorrect(float[] a, float[] b, float[] c) => Enumerable.Range(0, c.Length).Count(at =>
    {
        int row = at - (at % N);
        int column = at - (at % (N * N)) + (at % N);
        double sum = Enumerable.Range(0, N).Sum(k => (double)a[row + k] * b[column + (k * N)]);
        return Math.Abs(c[at] - sum) <= 1e-5 * sum;
    });
}
