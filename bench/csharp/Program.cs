// Culvert from C#. Usage: Culvert.Bench CASE FILE.
using Culvert;
using Culvert.Bench;

string name = args[0];
using var gpu = DeviceContext.Open();
if (name == "read")
{
    SolverCases.Read(gpu, args[1]);
}
else if (name.StartsWith("solve/", StringComparison.Ordinal))
{
    SolverCases.Solve(gpu, name);
}
