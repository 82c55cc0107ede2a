using Culvert;
using Culvert.Samples;

// The first argument names the sample.
try
{
    return args switch
    {
        ["info", .. var flags] => Info.Run(flags),
        ["solve", .. var flags] => Solve.Run(flags),
        ["mapped"] => Mapped.Run(),
        ["managed"] => Managed.Run(),
        ["copy3d"] => Copy3d.Run(),
        ["dot"] => Dot.Run(),
        ["gemm"] => Gemm.Run(),
        ["random", .. var flags] => RandomSample.Run(flags),
        ["pca", .. var files] => Pca.Run(files),
        ["lenet", .. var flags] => Lenet.Run(flags),
        ["train", .. var flags] => Train.Run(flags),
        ["vector-add"] => VectorAdd.Run(),
        ["pool"] => await Pool.Run(),
        ["mandelbrot", .. var files] => Mandelbrot.Run(files),
        ["nbody"] => Nbody.Run(),
        ["black-scholes"] => BlackScholes.Run(),
        ["tiled-product"] => TiledProduct.Run(),
        ["histogram"] => Histogram.Run(),
        ["search"] => Search.Run(),
        ["service", .. var flags] => await Service.Run(flags),
        ["kmeans"] => Kmeans.Run(),
        ["logistic"] => Logistic.Run(),
        ["group-by"] => GroupBy.Run(),
        ["value-at-risk"] => ValueAtRisk.Run(),
        ["spectral-filter"] => SpectralFilter.Run(),
        ["clusters"] => Clusters.Run(),
        ["modes", .. var files] => Modes.Run(files),
        ["pagerank"] => Pagerank.Run(),
        _ => Usage.Show($"cannot use {string.Join(' ', args)}", "SAMPLE [ARGUMENTS]"),
    };
}
catch (Exception failure) when (failure is CulvertException or IOException or UnauthorizedAccessException or System.Net.HttpListenerException)
{
    Console.Error.WriteLine(failure.Message);
    if (failure is NotConvergedException { LastIterate: not null } stopped)
    {
        Console.Error.WriteLine($"steps: {stopped.Steps}\nresidual: {stopped.Residual:0.000e+00}");
    }
    return 1;
}
