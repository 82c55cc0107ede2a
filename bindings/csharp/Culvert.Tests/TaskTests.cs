namespace Culvert.Tests;

internal sealed class TaskTests : OnDevice
{
    public async Task EachSolverHasAnAsyncForm()
    {
        DeviceArray<double> dense = Matrix(4, 1, 1, 3), b = Vector(6, 7);
        SparseMatrix sparse = Gpu.Sparse.FromDense(dense);
        Solver solver = Gpu.Solver;
        foreach (Factorization f in await Task.WhenAll(solver.CholeskyAsync(dense), solver.LdlAsync(sparse), solver.LuAsync(sparse), solver.QrAsync(dense)))
        {
            Holds(await solver.SolveAsync(f, b), 1, 2);
            Equal(Gpu, f.Context);
        }
        Holds(await solver.SolveAsync(sparse, b), 1, 2);
        Holds((await solver.LeastSquaresAsync(dense, b)).X, 1, 2);
        Holds((await solver.CgAsync(sparse, b, new() { Preconditioner = await solver.PreconditionerAsync(sparse, PreconditionerKind.Jacobi) })).X, 1, 2);
        Holds((await solver.GmresAsync(LinearOperator.Of<double>(2, (x, y) => Gpu.Blas.Axpy(2, x, y)), b)).X, 3, 3.5);
        Holds((await solver.EigshAsync<double>(sparse, 1, Spectrum.Largest)).Values, (7 + Math.Sqrt(5)) / 2);
        Holds((await solver.SvdAsync(Matrix(3, 0, 0, 2))).S, 3, 2);
        Task singular = solver.LuAsync(Matrix(1, 1, 1, 1));
        _ = Throws<SingularException>("singular", singular.GetAwaiter().GetResult);
    }

    public async Task EachReaderHasAnAsyncForm()
    {
        string file = Temporary("file");
        DeviceArray<double> a = Matrix(4, 1, 1, 3);
        Task absent = Gpu.ReadNpyAsync(file);
        _ = Throws<BadFileException>("file", absent.GetAwaiter().GetResult);
        Gpu.WriteDense(a, file);
        Equal(4, (await Gpu.ReadSparseAsync(file)).Entries);
        Holds(await Gpu.ReadDenseAsync<double>(file), 4, 1, 1, 3);
        Gpu.WriteCsv(a, file);
        Holds((await Gpu.ReadCsvAsync<double>(file)).Values, 4, 1, 1, 3);
        string before = Environment.CurrentDirectory;
        Environment.CurrentDirectory = Path.GetDirectoryName(file)!;
        Task<CsvTable<double>> relative = Gpu.ReadCsvAsync<double>(Path.GetFileName(file));
        Environment.CurrentDirectory = before;
        Holds((await relative).Values, 4, 1, 1, 3);
        Gpu.WriteNpz(new Dictionary<string, DeviceArray> { ["a"] = a }, file);
        Holds((await Gpu.ReadNpzAsync(file))["a"], 4, 1, 1, 3);
    }

    public async Task AnAsyncSolveUsesItsInputsAsTheyWere()
    {
        for (int turn = 0; turn < 50; turn++)
        {
            DeviceArray<double> a = Matrix(4, 1, 1, 3), b = Vector(6, 7);
            Task<DeviceArray<double>> x = Gpu.Solver.SolveAsync(a, b);
            a.Dispose();
            Gpu.Fill(0, b);
            Holds(await x, 1, 2);
        }
    }

    public async Task WorkGetsAScopeAndTheCallersFlow()
    {
        using var mayGo = new ManualResetEventSlim();
        var factor = new AsyncLocal<double> { Value = 2 };
        DeviceArray<double> b = Vector(6, 7);
        long arrays = Gpu.Count(ResourceKind.Array);
        Task<DeviceArray<double>> result = Gpu.RunAsync(scope =>
        {
            mayGo.Wait();
            DeviceArray<double> sum = b + scope.Ones<double>(2), product = sum * factor.Value;
            return product;
        });
        True(!result.IsCompleted);
        mayGo.Set();
        Equal(Gpu, (await result).Context);
        Equal(arrays + 1, Gpu.Count(ResourceKind.Array));
        Holds(await result, 14, 16);
        _ = Throws<ArgumentException>("without awaiting", () => Gpu.RunAsync(async _ => await Task.Yield()));
    }

    private static (IterationResult<double> Solved, List<DeviceArray<double>> Rows, Dictionary<string, Svd<double, double>> Named) Answer(
        DeviceContext scope, DeviceArray<double> a, DeviceArray<double> b) =>
        (scope.Solver.Cg(a, b), [scope.Scope().Ones<double>(3, 2).Index(0, 1), b[1..], b], new() { ["svd"] = scope.Solver.Svd(a) });

    public async Task AllThatWorkReturnsOrThrowsIsKept()
    {
        DeviceArray<double> a = Matrix(4, 1, 1, 3), b = Vector(6, 7);
        (IterationResult<double> solved, List<DeviceArray<double>> rows, Dictionary<string, Svd<double, double>> named) =
            await Gpu.RunAsync(scope => Answer(scope, a, b));
        Holds(solved.X, 1, 2);
        Holds(rows[0], 1, 1);
        Holds(rows[1], 7);
        True(named["svd"].Vh.IsOpen);
        (int, DeviceArray<double> Ones)[] pairs = await Gpu.RunAsync(scope => new[] { (1, scope.Ones<double>(2)) });
        Holds(pairs[0].Ones, 1, 1);

        Task failed = Gpu.RunAsync(scope => scope.Solver.Cg(a, b, new IterationOptions { StepLimit = 1 }));
        True(Throws<NotConvergedException>("", failed.GetAwaiter().GetResult).LastIterate!.IsOpen);
    }

    public void WhatWorkReturnsTooLateIsDisposed()
    {
        DeviceArray<double> a = Matrix(4, 1, 1, 3), b = Vector(6, 7);
        long objects = Gpu.Count();
        using var cancellation = new CancellationTokenSource();
        using var hasStarted = new ManualResetEventSlim();
        Task late = Gpu.RunAsync<object>(scope =>
        {
            object made = Answer(scope, a, b);
            hasStarted.Wait();
            cancellation.Cancel();
            return made;
        }, cancellation.Token);
        hasStarted.Set();
        _ = Throws<OperationCanceledException>("", late.GetAwaiter().GetResult);
        True(SpinWait.SpinUntil(() => Gpu.Count() == objects, TimeSpan.FromSeconds(30)), string.Join("; ", Gpu.DescribeLive()));
        Holds(b, 6, 7);
    }

    public async Task AUseComesAfterTheTaskThatChangesItsObject()
    {
        DeviceArray<double> b = Vector(6, 7);
        Factorization f = Gpu.Solver.Lu(Matrix(4, 1, 1, 3));
        for (int turn = 1; turn < 40; turn++)
        {
            Task renewed = Gpu.Solver.RefactorAsync(Matrix(1.0 / turn, 0, 0, 1), f);
            Holds(turn % 2 == 0 ? Gpu.Solver.Solve(f, b) : await Gpu.Solver.SolveAsync(f, b), 6 * turn, 7);
            await renewed;
        }
    }

    public void ClosingItsContextCancelsATask()
    {
        using var mayGo = new ManualResetEventSlim();
        DeviceContext other = Gpu.Scope();
        Task task = other.RunAsync(_ => mayGo.Wait());
        other.Dispose();
        mayGo.Set();
        _ = Throws<OperationCanceledException>("", task.GetAwaiter().GetResult);
    }

    public async Task ATokenStopsTheWork()
    {
        DeviceArray<double> a = Matrix(4, 1, 1, 3), b = Vector(6, 7);
        using var cancellation = new CancellationTokenSource();
        var stopped = new TaskCompletionSource<Exception>(TaskCreationOptions.RunContinuationsAsynchronously);
        Task endless = Gpu.RunAsync(scope => stopped.SetResult(Throws<Exception>("", () =>
        {
            for (int turn = 0; ; turn++)
            {
                scope.Solver.Solve(a, b).Dispose();
                if (turn == 0)
                {
                    cancellation.CancelAfter(5);
                }
            }
        })), cancellation.Token);
        True(await stopped.Task is WorkCancelledException);
        Equal(cancellation.Token, Throws<OperationCanceledException>("", endless.GetAwaiter().GetResult).CancellationToken);
        Holds(await Gpu.Solver.SolveAsync(a, b), 1, 2);
    }

    public async Task ACancelledTaskLeavesNoResultBehind()
    {
        DeviceArray<double> a = Matrix(4, 1, 1, 3), b = Vector(6, 7);
        long objects = Gpu.Count();
        for (int turn = 0; turn < 200; turn++)
        {
            using var cancellation = new CancellationTokenSource();
            Task<Factorization> factors = Gpu.Solver.LuAsync(a, cancellation.Token);
            Task<IterationResult<double>> solution = Gpu.Solver.CgAsync(a, b, null, cancellation.Token);
            Thread.SpinWait(turn * 50);
            await cancellation.CancelAsync();
            (factors.IsCanceled ? null : await factors)?.Dispose();
            (solution.IsCanceled ? null : await solution)?.Dispose();
        }
        True(SpinWait.SpinUntil(() => Gpu.Count() == objects, TimeSpan.FromSeconds(30)), string.Join("; ", Gpu.DescribeLive()));
    }

    public void ABadArgumentAndAClosedObjectHaveExceptionsOfTheirOwn()
    {
        DeviceArray<double> b = Vector(6, 7);
        _ = Throws<InvalidArgumentException>("", () => Gpu.Blas.Dot(b, Vector(1, 2, 3)));
        b.Dispose();
        _ = Throws<ClosedObjectException>("closed", () => b.ToArray());
    }
}
