namespace Culvert.Bench;

/// <summary>The 5-point Laplacian of a square grid, as sorted compressed rows.</summary>
internal sealed class Laplacian
{
    private readonly List<int> offsets = [0];
    private readonly List<int> columns = [];
    private readonly List<double> values = [];

    internal Laplacian(int side)
    {
        Size = side * side;
        for (int i = 0; i < Size; i++)
        {
            foreach (int j in (ReadOnlySpan<int>)[i - side, i % side > 0 ? i - 1 : -1, i, (i + 1) % side > 0 ? i + 1 : -1, i + side])
            {
                if (j >= 0 && j < Size)
                {
                    columns.Add(j);
                    values.Add(j == i ? 4 : -1);
                }
            }
            offsets.Add(columns.Count);
        }
    }

    internal int Size { get; }

    /// <summary>The grid whose side follows a case's slash.</summary>
    internal static Laplacian Of(string name) => new(int.Parse(name.Split('/')[1], null));

    internal SparseMatrix Upload(DeviceContext gpu) => gpu.Sparse.FromCsr(Size, Size, offsets.ToArray(), columns.ToArray(), values.ToArray());

    internal double[] Times(double[] x)
    {
        double[] y = new double[Size];
        for (int i = 0; i < Size; i++)
        {
            for (int e = offsets[i]; e < offsets[i + 1]; e++)
            {
                y[i] += values[e] * x[columns[e]];
            }
        }
        return y;
    }
}
