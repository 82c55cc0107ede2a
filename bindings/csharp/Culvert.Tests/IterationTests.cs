using Culvert.Flat;

namespace Culvert.Tests;

internal sealed class IterationTests : OnDevice
{
    private static readonly IterationOptions Tight = new() { Tolerance = 1e-12 };

    private readonly Solver solver;
    private readonly SparseMatrix a;
    private readonly DeviceArray<double> b;

    public IterationTests()
    {
        using DeviceArray<double> dense = Gpu.Upload<double>([4, 1, 0, 1, 3, 1, 0, 1, 2], 3, 3);
        (solver, a, b) = (Gpu.Solver, Gpu.Sparse.FromDense(dense), Vector(6, 10, 8));
    }

    public void EachMethodConverges()
    {
        IterationResult<double>[] results =
        [
            solver.Cg(a, b), solver.Bicgstab(a, b), solver.Gmres(a, b), solver.Gmres(a, b, Tight with { Restart = 2 }),
            solver.Cg(a, b, Vector(9, 9, 9)), solver.Bicgstab(a, b, Vector(9, 9, 9)), solver.Gmres(a, b, Vector(9, 9, 9)),
            solver.Minres(a, b), solver.Minres(a, b, Vector(9, 9, 9)),
        ];
        foreach (IterationResult<double> result in results)
        {
            Holds(result.X, 1, 2, 3);
            True(result.Steps > 0 && result.Residual <= 1e-8);
        }
        True(results[3].Steps > results[2].Steps);
        IterationOptions warm = Tight with { WarmStart = true };
        Equal((0, 3), (solver.Cg(a, b, Vector(1, 2, 3), warm).Steps, solver.Cg(a, b, warm).Steps));
    }

    public void APreconditionerIsReusedAndRefreshed()
    {
        using Preconditioner jacobi = solver.Preconditioner(a, PreconditionerKind.Jacobi);
        Equal((PreconditionerKind.Jacobi, ElementType.Float64, 3, Gpu.Device), (jacobi.Kind, jacobi.Type, jacobi.Rows, jacobi.Device));
        Equal(1, Gpu.Count(ResourceKind.Preconditioner));
        DeviceArray<double> x = solver.Precondition(jacobi, Vector(12, 12, 12));
        Holds(x, 3, 4, 6);
        solver.Refresh(Gpu.Sparse.Add(a, a), jacobi);
        solver.Precondition(jacobi, Vector(24, 12, 4), x);
        Holds(x, 3, 2, 1);

        // A tridiagonal matrix has no fill, so its incomplete factors are exact.
        foreach (PreconditionerKind kind in new[] { PreconditionerKind.Ic0, PreconditionerKind.Ilu0 })
        {
            Equal(1, solver.Gmres(a, b, Tight with { Preconditioner = solver.Preconditioner(a, kind) }).Steps);
        }
    }

    public void AFailureLeavesItsLastIterate()
    {
        NotConvergedException failure = Throws<NotConvergedException>("", () => solver.Cg(a, b, Tight with { StepLimit = 1 }));
        Equal((ErrorStatus.NotConverged, 1), (failure.Status, failure.Steps));
        GC.Collect();
        GC.WaitForPendingFinalizers();
        // One step goes b·b / b·Ab = 200 / 852 along b.
        var x = (DeviceArray<double>)failure.LastIterate!;
        Holds(x, 1200 / 852.0, 2000 / 852.0, 1600 / 852.0);
        Gpu.Sparse.Multiply(-1, a, x, 1, b);
        Near(Gpu.Blas.Nrm2(b) / Math.Sqrt(200), failure.Residual);
    }

    public void TheCallbackFollowsAndCancels()
    {
        var seen = new List<long>();
        Thread caller = Thread.CurrentThread;
        bool Follow(long steps, double residual)
        {
            True(Thread.CurrentThread == caller && residual is > 0 and < 1);
            seen.Add(steps);
            return steps < 2;
        }
        DeviceArray<double> x = Vector(0, 0, 0);
        NotConvergedException failure = Throws<NotConvergedException>("", () => solver.Cg(a, b, x, Tight with { Progress = Follow }));
        True(failure.Status == ErrorStatus.Cancelled && failure.LastIterate == x);
        Throws<NotConvergedException>("", () => solver.Cg(a, b, Tight with { Progress = Follow, ProgressSteps = 2 }));
        Same([1, 2, 2], seen);
    }

    public void ATokenCancels()
    {
        using var source = new CancellationTokenSource();
        Holds(solver.Cg(a, b, cancellationToken: source.Token).X, 1, 2, 3);
        bool Cancel(long steps, double residual)
        {
            source.Cancel();
            return true;
        }
        OperationCanceledException failure = Throws<OperationCanceledException>("", () => solver.Cg(a, b, new() { Progress = Cancel }, source.Token));
        True(failure.CancellationToken == source.Token && failure.InnerException is NotConvergedException { Steps: 1, LastIterate.IsOpen: true });
        Throws<OperationCanceledException>("", () => solver.Gmres(a, b, cancellationToken: source.Token));
    }

    public void TheCallbacksExceptionCancelsAndIsRethrown()
    {
        int calls = 0;
        IterationOptions options = Tight with { Progress = (_, _) => throw new FormatException($"call {++calls}") };
        Throws<FormatException>("call 1", () => solver.Cg(a, b, options));
        SolverApi.ExceptionsEnabled = false;
        try
        {
            Throws<FormatException>("call 2", () => solver.Gmres(a, b, options));
        }
        finally
        {
            SolverApi.ExceptionsEnabled = true;
        }
        Refused("tolerance", () => solver.Cg(a, b, new IterationOptions { Tolerance = -1 }));
        Equal(1, Gpu.Count(ResourceKind.Array));
    }

    public void AFailureInsideTheCallbackKeepsItsOwnIterate()
    {
        DeviceArray<double> inner = Vector(0, 0, 0);
        IterationOptions options = Tight with { Progress = (_, _) => solver.Cg(a, b, inner, Tight with { StepLimit = 1 }).Steps > 0 };
        True(Throws<NotConvergedException>("", () => solver.Cg(a, b, options)).LastIterate == inner);
    }

    public void AResultClosesOnlyASolutionThatTheSolverMade()
    {
        DeviceArray<double> own = Vector(0, 0, 0);
        solver.Cg(a, b, own).Dispose();
        IterationResult<double> made = solver.Cg(a, b);
        made.Dispose();
        True(own.IsOpen && !made.X.IsOpen);
    }
}
