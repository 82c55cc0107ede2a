namespace Culvert.Tests;

internal sealed class AsyncTests : OnDevice
{
    public async Task TasksGetTheValuesOfTheirOwnMomentWhileTheHeapMoves()
    {
        DeviceArray<float> x = Gpu.Ones<float>(1 << 14);
        Task<float[]> values = x.ToArrayAsync();
        Task<float> squares = Gpu.Blas.DotAsync(x, x);
        Gpu.Fill(2, x);
        GC.Collect(2, GCCollectionMode.Forced, true, true);
        True((await values).All(value => value == 1));
        Equal(1 << 14, await squares);
        Equal(2, await Gpu.Blas.NormAsync(x, NormKind.Max));
        Refused("lengths must match", () => Gpu.DownloadAsync(x, new float[1]));
    }

    public async Task ATokenThatIsAlreadyCancelledStartsNothing()
    {
        var cancelled = new CancellationToken(true);
        int[] target = new int[2];
        DeviceArray<double> x = Vector(1, 2);
        Task[] tasks =
        [
            Gpu.DownloadAsync(Gpu.Upload([1, 2]), target, cancelled), Gpu.Completion(cancelled), Gpu.Blas.DotAsync(x, x, cancelled),
            Gpu.Solver.LuAsync(Matrix(1, 0, 0, 1), cancelled), Gpu.RunAsync(_ => target[0] = 1, cancelled), x.ToArrayAsync(cancelled),
        ];
        True(tasks.All(task => task.IsCanceled));
        await Gpu.Completion();
        Same([0, 0], target);
    }

    public async Task CancellingADownloadAbandonsOnlyTheWait()
    {
        // Callbacks run in order, so this one holds up the download's until it has been cancelled.
        using var gate = new ManualResetEventSlim();
        using var cancellation = new CancellationTokenSource();
        DeviceArray<int> source = Gpu.Upload([1, 2]);
        Flat.RuntimeApi.StreamOnCompletion(Gpu.StreamHandle, _ => gate.Wait());
        int[] target = new int[2];
        Task download = Gpu.DownloadAsync(source, target, cancellation.Token);
        await cancellation.CancelAsync();
        True(download.IsCanceled);
        gate.Set();
        await Gpu.Completion();
        Same([1, 2], target);
    }

    public async Task AContinuationMayWaitForAnotherCallback()
    {
        DeviceStream other = Gpu.CreateStream();
        DeviceEvent start = Gpu.RecordEvent();
        other.WaitFor(start);
        DeviceEvent end = other.RecordEvent();
        await Gpu.Completion();
        True(end.Completion().Wait(TimeSpan.FromMinutes(1)));
        True(end.IsDone && end.ElapsedSince(start) >= TimeSpan.Zero);
    }

    public void AKeptObjectOutlivesItsScope()
    {
        DeviceArray<int> dropped;
        DeviceArray<long> kept;
        using (DeviceContext scope = Gpu.Scope())
        {
            dropped = scope.Ones<int>(2);
            kept = scope.Keep(scope.Convert<long>(dropped).Slice(0, 1, 2));
        }
        True(!dropped.IsOpen && kept.Context == Gpu);
        Equal(1, kept[0]);
    }

    public void AGraphKeepsDisposedArraysAndAnExceptionEndsTheRecording()
    {
        DeviceArray<double> x = Gpu.Ones<double>(2);
        DeviceGraph graph = Gpu.Record(() =>
        {
            using DeviceArray<double> one = Gpu.Ones<double>(2);
            Gpu.Blas.Axpy(2, one, x);
        });
        Refused("recording a graph", () => Gpu.Record(() => x.ToArray()));
        Gpu.Replay(graph);
        Gpu.Replay(graph);
        Same([5, 5], x.ToArray());
    }
}
