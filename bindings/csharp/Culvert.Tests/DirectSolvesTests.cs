namespace Culvert.Tests;

internal sealed class DirectSolvesTests : OnDevice
{
    public void ASaddlePointIsBuiltFromBlocksAndGivesItsInertiaAndDeterminant()
    {
        SparseMatrix k = Gpu.Sparse.FromDense(Matrix(2, 0, 0, 4));
        SparseMatrix b = Gpu.Sparse.FromDense(Matrix(1, 1));
        Factorization f = Gpu.Solver.Factor(Gpu.Sparse.FromBlocks([[k, b], [Gpu.Sparse.Transpose(b), null]]));
        Equal((SolverMethod.Ldl, new Inertia(2, 1), -1.0), (f.Method, f.Inertia(), f.LogDeterminant().Sign.Real));
        Near(Math.Log(6), f.LogDeterminant().Logarithm);
        Equal(new Inertia(1, 1), Gpu.Solver.Ldl(Matrix(0, 1, 1, 0)).Inertia());
        Throws<ArgumentException>("differ in length", () => Gpu.Sparse.FromBlocks([[k, b], [k]]));
    }

    public void LinesArePickedAndScaledAndTransposesAreSolved()
    {
        SparseMatrix a = Gpu.Sparse.FromDense(Matrix(1, 2, 0, 4));
        Holds(Gpu.Sparse.ToDense<double>(Gpu.Sparse.Submatrix(a, 0, 2, 1, 2)), 2, 4);
        Holds(Gpu.Sparse.ToDense<double>(Gpu.Sparse.Submatrix(a, Gpu.Upload<int>([-1]), null)), 0, 4);
        Holds(Gpu.Sparse.ToDense<double>(Gpu.Sparse.Scale(a, null, Vector(3, 5))), 3, 10, 0, 20);
        Holds(Gpu.Solver.SolveTransposed(Gpu.Solver.Lu(a), Vector(1, 10)), 1, 2);
    }

    public void AListenerFollowsTheWorkAndATokenCancelsIt()
    {
        SparseMatrix line = Gpu.Sparse.FromDiagonals(300, 300, [Vector(-1), Vector(2), Vector(-1)], [-1, 0, 1]);
        SparseMatrix identity = Gpu.Sparse.FromDiagonal(Gpu.Ones<double>(300));
        SparseMatrix a = Gpu.Sparse.Add(Gpu.Sparse.Kron(line, identity), Gpu.Sparse.Kron(identity, line));
        Factorization kept = Gpu.Solver.Factor(a);
        using var source = new CancellationTokenSource();
        var listener = new Canceller(source);
        using (DeviceWatch watch = Gpu.Watch(listener, source.Token))
        {
            CulvertException stopped = Throws<CulvertException>("cancelled", () =>
            {
                for (int tries = 0; tries < 1000; tries++)
                {
                    Gpu.Solver.Factor(a).Dispose();
                }
            });
            Equal(ErrorStatus.Cancelled, stopped.Status);
            True(listener.Seen is WorkStage.Ordering or WorkStage.Factoring);
            Equal(new WorkProgress(WorkStage.Idle, 0), watch.Progress);
        }
        using (Gpu.Watch(source.Token))
        {
            Throws<CulvertException>("cancelled", () => Gpu.Solver.Refactor(a, kept));
        }
        Gpu.Solver.Refactor(a, kept);
    }

    private sealed class Canceller(CancellationTokenSource source) : IProgress<WorkProgress>
    {
        internal WorkStage Seen { get; private set; }

        public void Report(WorkProgress value)
        {
            Seen = value.Stage;
            source.Cancel();
        }
    }
}
