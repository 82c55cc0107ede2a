using System.Threading.Channels;

namespace Culvert;

/// <summary>Contexts on many devices, of any back end, each with its own build of one program. A task runs on whichever is free.</summary>
/// <remarks>
/// A task gets a scope of that context, and has ended once the work that it queued there is done. What it made is then
/// closed, kernels included, except what it gave to <see cref="DeviceContext.Keep"/>, which lasts as long as the pool.
/// </remarks>
public sealed class DevicePool : IDisposable
{
    private static readonly AsyncLocal<DevicePool?> Serving = new();

    private readonly List<DeviceContext> contexts = [];
    private readonly Channel<PoolMember> free = Channel.CreateUnbounded<PoolMember>();
    private readonly HashSet<Task> unfinished = [];
    private Task? closing;

    private DevicePool() { }

    /// <summary>The number of contexts, and so of tasks that run at once.</summary>
    public int Size => contexts.Count;

    /// <summary>The device of each context.</summary>
    public IReadOnlyList<Device> Devices => [.. contexts.Select(context => context.Device)];

    /// <summary>Its contexts, which close with it.</summary>
    public IReadOnlyList<DeviceContext> Contexts => contexts.AsReadOnly();

    /// <summary>Opens a context on each device, and builds the program in each. A device that is named twice gets two.</summary>
    public static DevicePool Open(IEnumerable<Device> devices, KernelSource source, BuildOptions? options = null)
    {
        var pool = new DevicePool();
        try
        {
            foreach (Device device in devices)
            {
                pool.contexts.Add(DeviceContext.Open(device));
                pool.free.Writer.TryWrite(new PoolMember(pool.contexts[^1].Build(source, options)));
            }
            return pool.Size > 0 ? pool : throw new ArgumentException("a pool needs at least one device", nameof(devices));
        }
        catch
        {
            pool.Dispose();
            throw;
        }
    }

    /// <summary>
    /// Queues a task. What it throws reaches its own <see cref="Task"/> alone, and cancelling skips one that has not started.
    /// A disposed pool throws <see cref="ObjectDisposedException"/>.
    /// </summary>
    public Task<T> Submit<T>(Func<DeviceContext, KernelProgram, T> task, CancellationToken cancellationToken = default)
    {
        lock (unfinished)
        {
            ObjectDisposedException.ThrowIf(closing is not null, this);
            Task<T> running = Run(task, cancellationToken);
            unfinished.Add(running);
            running.ContinueWith(Forget, TaskScheduler.Default);
            return running;
        }
    }

    /// <summary>Queues a task with no result.</summary>
    public Task Submit(Action<DeviceContext, KernelProgram> task, CancellationToken cancellationToken = default) => Submit(
        (context, program) =>
        {
            task(context, program);
            return true;
        },
        cancellationToken);

    /// <summary>Queues an asynchronous task, which holds its context until it completes.</summary>
    public Task<T> Submit<T>(Func<DeviceContext, KernelProgram, Task<T>> task, CancellationToken cancellationToken = default) =>
        Submit((context, program) => task(context, program).GetAwaiter().GetResult(), cancellationToken);

    /// <summary>Queues an asynchronous task with no result.</summary>
    public Task Submit(Func<DeviceContext, KernelProgram, Task> task, CancellationToken cancellationToken = default) =>
        Submit((context, program) => task(context, program).GetAwaiter().GetResult(), cancellationToken);

    /// <summary>Queues tasks, waits until every one has succeeded or failed, and gives them in order.</summary>
    public IReadOnlyList<Task<T>> InvokeAll<T>(IEnumerable<Func<DeviceContext, KernelProgram, T>> tasks) =>
        Ended<T>([.. tasks.Select(task => Submit(task))]);

    /// <summary>The same for asynchronous tasks.</summary>
    public IReadOnlyList<Task<T>> InvokeAll<T>(IEnumerable<Func<DeviceContext, KernelProgram, Task<T>>> tasks) =>
        Ended<T>([.. tasks.Select(task => Submit(task))]);

    /// <summary>
    /// Refuses new tasks, waits for those that are queued or running, and closes the contexts. From one of its own tasks it
    /// does not wait. It may be repeated, and never throws.
    /// </summary>
    public void Dispose()
    {
        lock (unfinished)
        {
            closing ??= Task.WhenAll(unfinished).ContinueWith(_ => contexts.ForEach(context => context.Dispose()), TaskScheduler.Default);
        }
        if (Serving.Value != this)
        {
            closing.Wait();
        }
    }

    private static Task<T>[] Ended<T>(Task<T>[] tasks)
    {
        Task.WaitAny(Task.WhenAll(tasks));
        return tasks;
    }

    private async Task<T> Run<T>(Func<DeviceContext, KernelProgram, T> task, CancellationToken cancellationToken)
    {
        PoolMember member = await free.Reader.ReadAsync(cancellationToken).ConfigureAwait(false);
        try
        {
            Serving.Value = this;
            // A task waits for its device, so it gets a thread of its own and starves no shared one.
            return await Task.Factory.StartNew(() => member.Run(task), cancellationToken, TaskCreationOptions.LongRunning, TaskScheduler.Default)
                .ConfigureAwait(false);
        }
        finally
        {
            free.Writer.TryWrite(member);
        }
    }

    private void Forget(Task task)
    {
        lock (unfinished)
        {
            unfinished.Remove(task);
        }
    }
}
