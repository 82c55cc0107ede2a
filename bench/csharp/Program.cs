// Culvert from C#. Usage: Culvert.Bench FILE CASE...
using Culvert;
using Culvert.Bench;

foreach (string name in args[1..])
{
    using var gpu = DeviceContext.Open(name.StartsWith("cpu-", StringComparison.Ordinal) ? Device.Find("cpu") : null);
    switch (name.Split('/')[0])
    {
        case "read": SolverCases.Read(gpu, args[0]); break;
        case "solve": SolverCases.Solve(gpu, name); break;
        case "cg": SolverCases.Cg(gpu, name); break;
        case "spmv": SolverCases.Spmv(gpu); break;
        case "gemm" or "gemm-heap" or "cpu-gemm": DenseCases.Gemm(gpu, name); break;
        case "cpu-callers": DenseCases.Callers(gpu.Device, name); break;
        case "dense": DenseCases.Lu(gpu, name); break;
        case "random": DenseCases.Uniform(gpu); break;
        case "lenet": LenetCases.Run(gpu, name); break;
        case "launch": KernelCases.Launch(gpu); break;
        case "expression": KernelCases.Expression(gpu); break;
        case "map": KernelCases.Map(gpu); break;
        case "reduce": KernelCases.Reduce(gpu); break;
        case "lambda": new LambdaCases(gpu, name).Run(); break;
        case "cache": KernelCases.Cache(gpu, name); break;
        case "upload" or "download": MemoryCases.Transfer(gpu, name); break;
#if RAW_BINDINGS
        case "jcuda": RawCases.Run(name); break;
#else
        case "jcuda": Console.Error.WriteLine($"skipped: {name}, because this build lacks Culvert.Cuda"); break;
#endif
        case "pause" or "cancel": break;
        default: MemoryCases.SmallCalls(gpu, name); break;
    }
}
