using Culvert;
using Culvert.Samples;

// The first argument names the sample.
try
{
    return args switch
    {
        ["info"] => Info.Run(),
        ["solve", .. var flags] => Solve.Run(flags),
        _ => Usage.Show($"cannot use {string.Join(' ', args)}", "SAMPLE [ARGUMENTS]"),
    };
}
catch (CulvertException failure)
{
    Console.Error.WriteLine(failure.Message);
    return 1;
}
