namespace Culvert.Samples;

/// <summary>The principal components of a .npy or Matrix Market table, whose rows are observations.</summary>
internal static class Pca
{
    private static readonly double[] Example = [1, 2, 1, 2, 3, 0, 3, 7, 2, 4, 8, 0, 5, 10, 2];

    internal static int Run(string[] args)
    {
        if (args is [_, _, ..] or [['-', ..]])
        {
            return Usage.Show($"cannot use {args[^1]}", "pca [FILE]");
        }
        using var gpu = DeviceContext.Open();
        DeviceArray<double> table = args is [string file] ? Read(gpu, file) : gpu.Upload(Example, 5, 3);
        if (table.Shape is not [long rows, long columns])
        {
            Console.Error.WriteLine($"the table must have 2 axes, but has {table.Rank}");
            return 1;
        }
        if (rows < 2 || columns < 1)
        {
            Console.Error.WriteLine($"the table needs at least 2 rows and 1 column, but is {rows} x {columns}");
            return 1;
        }

        double size = gpu.Blas.Norm(table, NormKind.Frobenius);
        DeviceArray<double> ones = gpu.Ones<double>(rows);
        DeviceArray<double> sums = gpu.Blas.Gemv(table.Transpose(), ones);
        gpu.Blas.Ger(-1.0 / rows, ones, sums, table);
        (_, DeviceArray<double> s, DeviceArray<double> vh) = gpu.Solver.Svd(table);
        double spread = gpu.Blas.Nrm2(s);

        // What is smaller is rounding error, with no direction of its own.
        double[] values = [.. s.ToArray().Where(value => value > 1e-12 * size)];
        Console.WriteLine($"rows: {rows}\ncolumns: {columns}\ncomponents: {values.Length}");
        for (int i = 0; i < values.Length; i++)
        {
            double variance = values[i] * values[i] / (rows - 1);
            double share = Math.Pow(values[i] / spread, 2);
            Console.WriteLine($"{i + 1}: variance {variance:0.000000e+00}, share {share:F6}, direction {Describe(vh.Index(0, i).ToArray())}");
        }
        return 0;
    }

    private static DeviceArray<double> Read(DeviceContext gpu, string file)
    {
        if (!file.EndsWith(".npy", StringComparison.Ordinal) && !file.EndsWith(".npy.gz", StringComparison.Ordinal))
        {
            return gpu.ReadDense<double>(file);
        }
        using DeviceArray any = gpu.ReadNpy(file);
        return gpu.Convert<double>(any);
    }

    /// <summary>Either sign is right, so the first entry that shows is made positive, and every device prints the same.</summary>
    private static string Describe(double[] direction)
    {
        static bool Shows(double entry) => Math.Abs(entry) > 5e-7;
        int sign = Math.Sign(direction.First(Shows));
        return string.Join(' ', direction.Select(entry => $"{(Shows(entry) ? sign * entry : 0):F6}"));
    }
}
