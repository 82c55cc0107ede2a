using System.Diagnostics;
using System.Globalization;
using System.Runtime.CompilerServices;

namespace Culvert.Tests.Load;

/// <summary>Sixteen threads make, use, share, dispose and forget objects for CULVERT_LOAD_SECONDS, while garbage is collected.</summary>
internal sealed class SustainedTests : UnderLoad
{
    private const int Threads = 16;
    private const int Size = 256;
    private const double SumOfSolution = Size * (Size + 1) * (Size + 2) / 12.0;

    public void SixteenThreadsGetRightAnswersInFlatMemory()
    {
        double seconds = double.Parse(Environment.GetEnvironmentVariable("CULVERT_LOAD_SECONDS") ?? "4", CultureInfo.InvariantCulture);
        List<DeviceContext> owners = Open(Threads);
        // A device keeps every queue that it has made. With as many as the load can need, a late peak is no leak.
        Open(4 * Threads + 36).ForEach(spare => spare.Dispose());
        var gauge = new Gauge(Gpu.Device);
        long turns = 0;
        for (int round = 0; round < Gauge.Rounds; round++)
        {
            turns += RunRound(owners, round, TimeSpan.FromSeconds(seconds / Gauge.Rounds));
            gauge.Read();
        }
        True(gauge.IsFlat($"16 threads took {turns} turns in {seconds} s"));
        GC.WaitForPendingFinalizers();
        foreach (DeviceContext owner in owners)
        {
            Same([], owner.DescribeLive());
            owner.Dispose();
        }
    }

    private List<DeviceContext> Open(int count) => [.. Enumerable.Range(0, count).Select(_ =>
    {
        var context = DeviceContext.Open(Gpu.Device);
        SumIs(1, context, context.Upload<double>([1]));
        return context;
    })];

    // Code that is not yet optimised keeps its temporaries alive until it returns.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private long RunRound(List<DeviceContext> owners, int round, TimeSpan length)
    {
        Shared? shared = new(Gpu);
        var clock = Stopwatch.StartNew();
        Task all = Start(Threads, index => Work(owners[index], new Random(round * Threads + index), shared, () => clock.Elapsed < length));
        while (!all.Wait(200))
        {
            GC.Collect();
        }
        long turns = shared.Turns;
        SumIs(turns * Size, Gpu, shared.Tally);
        // A thread that has yet to exit still reaches this variable.
        shared = null;
        return turns;
    }

    private static void Work(DeviceContext own, Random numbers, Shared shared, Func<bool> goOn)
    {
        // Only the view keeps its array and its context alive.
        DeviceArray<double> view = Filled(DeviceContext.Open(own.Device), 3, 2, Size).Index(0, 1);
        do
        {
            TakeATurn(own, numbers.Next(1, 101), shared);
            SumIs(3 * Size, own, view);
        }
        while (goOn());
    }

    private static void TakeATurn(DeviceContext own, int k, Shared shared)
    {
        // Half of the scopes are disposed, and half are left to the collector with all that they hold.
        DeviceContext scope = own.Scope();
        CopyThroughAView(scope, k);
        MultiplyAndSolve(own, 24, k);
        SolveSparse(scope, k, shared);
        ReplayAGraph(scope, k);
        Task<double> dot = own.Blas.DotAsync(Filled(own, k, Size), shared.Ones);
        using HostLease<double> mapped = MappedAndDisposed(scope, k);
        if (k % 2 == 0)
        {
            scope.Dispose();
        }
        ServeARequest(own.Device, k);
        for (int i = 0; i < 4; i++)
        {
            Trade(own, k + i, shared);
        }
        Equal(k * Size, dot.Result);
        Equal(k, mapped.Span[Size - 1]);
        // Only Culvert's ordering of the sixteen streams keeps an update from being lost.
        own.Blas.Axpy(1.0, shared.Ones, shared.Tally);
        Interlocked.Increment(ref shared.Turns);
    }

    private static void CopyThroughAView(DeviceContext scope, int k)
    {
        // Past what a GPU's queue stages by itself.
        const int count = 40_000;
        double[] values = [.. Enumerable.Range(k, count)];
        using DeviceArray<double> x = scope.Upload(values);
        double[] reversed = x.Slice(0, count - 1, -1, -1).ToArray();
        Array.Reverse(values);
        True(values.AsSpan().SequenceEqual(reversed));
    }

    /// <summary>It is scaled by k. For b = k everywhere, x[i] is (i + 1)(Size - i)/2.</summary>
    private static SparseMatrix SecondDifference(DeviceStream stream, double k)
    {
        int[] rows = [.. Enumerable.Range(1, 3 * Size - 2).Select(e => e / 3)];
        int[] columns = [.. rows.Select((row, e) => row + (e + 1) % 3 - 1)];
        double[] values = [.. rows.Zip(columns, (row, column) => row == column ? 2 * k : -k)];
        return stream.Sparse.FromCoo<double>(Size, Size, rows, columns, values);
    }

    private static void SolveSparse(DeviceContext scope, int k, Shared shared)
    {
        DeviceArray<double> b = Filled(scope, k, Size);
        SumIs(SumOfSolution, scope, scope.Solver.Solve(scope.Solver.Cholesky(SecondDifference(scope, k)), b));
        SumIs(k * SumOfSolution, scope, scope.Solver.Solve(shared.Factors, b));
    }

    private static void ReplayAGraph(DeviceContext scope, int k)
    {
        DeviceArray<double> x = Filled(scope, k, Size), y = Filled(scope, 0, Size);
        DeviceGraph graph = scope.Record(() => scope.Blas.Axpy(2.0, x, y));
        x.Dispose();
        for (int i = 0; i < 3; i++)
        {
            scope.Replay(graph);
        }
        SumIs(6 * k * Size, scope, y);
    }

    private static HostLease<double> MappedAndDisposed(DeviceContext scope, double k)
    {
        using DeviceArray<double> x = scope.Allocate<double>(new ArrayOptions { Memory = MemoryKind.Mapped }, Size);
        scope.Fill(k, x);
        return x.Lease();
    }

    private static void ServeARequest(Device device, double k)
    {
        using var request = DeviceContext.Open(device);
        DeviceArray<double> x = request.Upload(new double[Size]);
        DeviceStream side = request.CreateStream();
        side.Fill(k, x);
        request.WaitFor(side.RecordEvent());
        SumIs(k * Size, request, x);
        // The context closes with this still queued.
        side.Fill(0, x);
    }

    /// <summary>Disposes an array of another thread's, and reads one that another may be disposing.</summary>
    private static void Trade(DeviceContext own, int k, Shared shared)
    {
        Interlocked.Exchange(ref shared.Offers[k % 4], new Offer(Filled(own, k, Size), k))?.Array.Dispose();
        if (Volatile.Read(ref shared.Offers[(k + 1) % 4]) is not { } taken)
        {
            return;
        }
        try
        {
            Equal(taken.Value * Size, own.Blas.Dot(taken.Array, shared.Ones));
        }
        catch (CulvertException failure) when (failure.Status == ErrorStatus.InvalidHandle)
        {
            True(!taken.Array.IsOpen);
        }
    }

    private sealed record Offer(DeviceArray<double> Array, double Value);

    /// <summary>What the threads of one round share. Nothing disposes it.</summary>
    private sealed class Shared(DeviceContext owner)
    {
        internal readonly DeviceArray<double> Ones = Filled(owner, 1, Size), Tally = Filled(owner, 0, Size);
        internal readonly Factorization Factors = owner.Solver.Cholesky(SecondDifference(owner, 1));
        internal readonly Offer?[] Offers = new Offer?[4];
        internal long Turns;
    }
}
