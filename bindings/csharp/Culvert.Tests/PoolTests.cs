namespace Culvert.Tests;

internal sealed class PoolTests : OnDevice
{
    private static readonly KernelSource Twice = KernelSource.Resource(typeof(PoolTests).Assembly, "twice.cl");

    public void EveryContextWorksAtOnceWithItsOwnBuild()
    {
        using var pool = DevicePool.Open(KernelDevices(), Twice);
        Same(KernelDevices(), pool.Devices);
        using var together = new Barrier(pool.Size);
        async Task<KernelProgram> Work(DeviceContext context, KernelProgram program)
        {
            True(together.SignalAndWait(TimeSpan.FromMinutes(1)));
            DeviceArray<int> x = context.Upload([21]);
            await context.Completion();
            context.Launch(program.Kernel("twice").Over(1), x);
            Equal(42, x[0]);
            return program;
        }
        Equal(pool.Size, pool.InvokeAll(Enumerable.Repeat(Work, 3 * pool.Size)).Select(task => task.Result).Distinct().Count());
    }

    public void AnExceptionReachesItsOwnTaskAlone()
    {
        using var pool = DevicePool.Open(KernelDevices(), Twice);
        IReadOnlyList<Task<int>> tasks = pool.InvokeAll([int (_, _) => throw new IOException("mine"), (_, _) => 7]);
        True(tasks is [{ Exception.InnerException: IOException }, { IsCompleted: true, Result: 7 }]);
    }

    public async Task WhatATaskMakesClosesUnlessItIsKept()
    {
        using var pool = DevicePool.Open(KernelDevices()[..1], Twice);
        DeviceResource[] made = await pool.Submit(async (context, program) =>
        {
            await Task.Yield();
            return new DeviceResource[] { context.Ones<int>(1), program.Kernel("twice"), context.Keep(context.Ones<int>(1)) };
        });
        Same([false, false, true], made.Select(resource => resource.IsOpen));
        Equal(1, pool.Contexts[0].Count(ResourceKind.Array));
    }

    public void DisposingWaitsForTasksAndRefusesNewOnes()
    {
        var pool = DevicePool.Open(KernelDevices()[..1], Twice);
        Task slow = pool.Submit((_, program) =>
        {
            Thread.Sleep(200);
            pool.Dispose();
            True(program.IsOpen);
        });
        Task<bool> queued = pool.Submit((_, program) => program.IsOpen);
        Task cancelled = pool.Submit((_, _) => True(false), new CancellationToken(true));
        pool.Dispose();
        True(slow.IsCompletedSuccessfully && queued is { IsCompleted: true, Result: true } && cancelled.IsCanceled);
        True(!pool.Contexts[0].IsOpen);
        Throws<ObjectDisposedException>("DevicePool", () => pool.Submit((_, _) => 0));
    }

    public void APoolNeedsADeviceAndAProgramThatBuilds()
    {
        Throws<ArgumentException>("at least one", () => DevicePool.Open([], Twice));
        Device[] devices = KernelDevices();
        Throws<BuildFailedException>("mistake", () => DevicePool.Open(devices, KernelSource.Opencl("mistake")));
    }
}
