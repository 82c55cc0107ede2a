namespace Culvert.Samples;

/// <summary>A steel bar of 100 by 6 by 4 cm, in cubic bricks, which is clamped at one end. A node has three displacements.</summary>
internal static class Bar
{
    internal const int Nodes = Length * Section;

    private const int Length = 100;
    private const int Width = 6;
    private const int Height = 4;
    private const int Section = (Width + 1) * (Height + 1);
    private const double Side = 0.01;
    private const double Lame = 121.2e9;
    private const double Shear = 80.8e9;
    private const double Density = 7850;

    /// <summary>In metres, with a node's three side by side.</summary>
    internal static double[] Coordinates() =>
        [.. Enumerable.Range(0, Nodes).SelectMany(node => (int[])[(node / Section) + 1, node % Section / (Height + 1), node % (Height + 1)]).Select(place => Side * place)];

    internal static SparseMatrix Stiffness(DeviceContext gpu) => Assemble(gpu, (a, i, b, j) =>
        (Lame * Integral(a, i, b, j)) + (Shear * Integral(a, j, b, i))
        + (i == j ? Shear * (Integral(a, 0, b, 0) + Integral(a, 1, b, 1) + Integral(a, 2, b, 2)) : 0));

    internal static SparseMatrix Mass(DeviceContext gpu) => Assemble(gpu, (a, i, b, j) => i == j ? Density * Integral(a, -1, b, -1) : 0);

    /// <summary>Of two corners' shape functions, each differentiated along an axis unless that is -1. A corner has a bit for each axis.</summary>
    private static double Integral(int a, int alongA, int b, int alongB)
    {
        double product = 1;
        for (int axis = 0; axis < 3; axis++)
        {
            int slopeA = (2 * ((a >> axis) & 1)) - 1, slopeB = (2 * ((b >> axis) & 1)) - 1;
            product *= (axis == alongA, axis == alongB) switch
            {
                (true, true) => slopeA * slopeB / Side,
                (true, false) => slopeA / 2.0,
                (false, true) => slopeB / 2.0,
                _ => Side / (slopeA == slopeB ? 3 : 6),
            };
        }
        return product;
    }

    /// <summary>
    /// A term is what one brick gives to the unknown i of one corner, and j of another. Entries that fall on one place are added
    /// up. The clamped nodes have negative numbers, and are left out.
    /// </summary>
    private static SparseMatrix Assemble(DeviceContext gpu, Func<int, int, int, int, double> term)
    {
        double[] local = [.. Enumerable.Range(0, 24 * 24).Select(e => term(e / 72, e / 24 % 3, e % 24 / 3, e % 3))];
        (int Row, int Column, double Value)[] entries = [.. Enumerable.Range(0, Length * Width * Height * 576)
            .Select(e => (Row: Unknown(e / 576, e / 24 % 24), Column: Unknown(e / 576, e % 24), Value: local[e % 576]))
            .Where(entry => entry is { Row: >= 0, Column: >= 0, Value: not 0 })];
        int[] rows = [.. entries.Select(entry => entry.Row)], columns = [.. entries.Select(entry => entry.Column)];
        return gpu.Sparse.FromCoo<double>(3 * Nodes, 3 * Nodes, rows, columns, [.. entries.Select(entry => entry.Value)]);
    }

    private static int Unknown(int brick, int own)
    {
        int corner = own / 3;
        int x = (brick / (Width * Height)) + (corner & 1), y = (brick / Height % Width) + ((corner >> 1) & 1), z = (brick % Height) + (corner >> 2);
        return (3 * (((x - 1) * Section) + (y * (Height + 1)) + z)) + (own % 3);
    }
}
