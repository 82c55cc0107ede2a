using Culvert;
using Culvert.Samples;

// The first argument names the sample.
try
{
    return args switch
    {
        ["info"] => Info.Run(),
        ["solve", .. var flags] => Solve.Run(flags),
        ["mapped"] => Mapped.Run(),
        ["managed"] => Managed.Run(),
        ["copy3d"] => Copy3d.Run(),
        ["dot"] => Dot.Run(),
        _ => Usage.Show($"cannot use {string.Join(' ', args)}", "SAMPLE [ARGUMENTS]"),
    };
}
catch (CulvertException failure)
{
    Console.Error.WriteLine(failure.Message);
    return 1;
}
