using System.Collections.Concurrent;

namespace Culvert;

/// <summary>Brings what follows each <c>await</c> back to the thread that started the work.</summary>
internal sealed class OneThreadContext : SynchronizationContext
{
    private readonly BlockingCollection<(SendOrPostCallback Callback, object? State)> posted;
    private bool stopped;

    private OneThreadContext(BlockingCollection<(SendOrPostCallback, object?)> posted) => this.posted = posted;

    /// <summary>Returns once the work's task is complete, and throws what that does.</summary>
    internal static void Run(Func<Task> work)
    {
        using var posted = new BlockingCollection<(SendOrPostCallback Callback, object? State)>();
        var context = new OneThreadContext(posted);
        SynchronizationContext? outer = Current;
        SetSynchronizationContext(context);
        try
        {
            Task task = work();
            _ = task.ContinueWith(_ => context.Stop(), CancellationToken.None, TaskContinuationOptions.ExecuteSynchronously, TaskScheduler.Default);
            foreach ((SendOrPostCallback callback, object? state) in posted.GetConsumingEnumerable())
            {
                callback(state);
            }
            task.GetAwaiter().GetResult();
        }
        finally
        {
            context.Stop();
            SetSynchronizationContext(outer);
        }
    }

    /// <summary>What the work leaves unfinished goes on in the thread pool.</summary>
    public override void Post(SendOrPostCallback d, object? state)
    {
        lock (posted)
        {
            if (!stopped)
            {
                posted.Add((d, state));
                return;
            }
        }
        base.Post(d, state);
    }

    public override SynchronizationContext CreateCopy() => this;

    private void Stop()
    {
        lock (posted)
        {
            if (!stopped)
            {
                stopped = true;
                posted.CompleteAdding();
            }
        }
    }
}
