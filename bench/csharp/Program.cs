// Culvert from C#. Usage: Culvert.Bench FILE CASE...
using Culvert;
using Culvert.Bench;

foreach (string name in args[1..])
{
    using var gpu = DeviceContext.Open();
    switch (name.Split('/')[0])
    {
        case "read": SolverCases.Read(gpu, args[0]); break;
        case "solve": SolverCases.Solve(gpu, name); break;
        case "upload" or "download": MemoryCases.Transfer(gpu, name); break;
        case "pause": break;
        default: MemoryCases.SmallCalls(gpu, name); break;
    }
}
