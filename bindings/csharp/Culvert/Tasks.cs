using Culvert.Flat;

namespace Culvert;

/// <summary>Turns callbacks and the core's tasks into tasks. Their continuations run elsewhere, so that they hold up no callback.</summary>
internal static class Tasks
{
    /// <summary>For work that cannot be stopped, so that the token ends only the wait.</summary>
    internal static Task<T> Awaiting<T>(Func<Action<int>, int> call, T result, CancellationToken cancellationToken) =>
        Begin(callback => call(status => callback(status, default)), _ => result, isReduction: false, cancellationToken);

    /// <summary>For a reduction.</summary>
    internal static Task<T> Of<T>(Func<Action<int, Scalar>, int> call, Func<Scalar, T> value, CancellationToken cancellationToken) =>
        Begin(call, value, isReduction: true, cancellationToken);

    /// <summary>For work that gives new objects.</summary>
    internal static Task<T> Making<T>(DeviceStream on, Func<DeviceStream, T> work, nint[] inputs, CancellationToken cancellationToken) =>
        Start(on, (own, made) => Showing(() => work(own), made.Add), 0, inputs, cancellationToken);

    /// <summary>For work that changes an object, and makes none.</summary>
    internal static Task<T> Changing<T>(DeviceStream on, Func<DeviceStream, T> work, nint changed, nint[] inputs, CancellationToken cancellationToken) =>
        Start(on, (own, _) => work(own), changed, inputs, cancellationToken);

    /// <summary>For a program's own work, whose result may be anything.</summary>
    internal static Task<T> InScope<T>(DeviceStream on, Func<DeviceContext, T> work, DeviceResource[] inputs, CancellationToken cancellationToken)
    {
        T Scoped(DeviceStream own, List<DeviceResource?> made)
        {
            using DeviceContext scope = own.Scope();
            T result = Showing(() => work(scope), resource => made.Add(scope.Rescue(resource)));
            GC.KeepAlive(inputs);
            return result;
        }
        return Start(on, Scoped, 0, Array.ConvertAll(inputs, input => input.Handle), cancellationToken);
    }

    /// <summary>Shows each resource in what some work returns or throws.</summary>
    private static T Showing<T>(Func<T> work, Action<DeviceResource> look)
    {
        T result;
        try
        {
            result = work();
        }
        catch (Exception failure)
        {
            Outcomes.ResourcesIn(failure).ForEach(look);
            throw;
        }
        Outcomes.ResourcesIn(result).ForEach(look);
        return result;
    }

    private static Task<T> Begin<T>(Func<Action<int, Scalar>, int> call, Func<Scalar, T> value, bool isReduction, CancellationToken cancellationToken)
    {
        if (cancellationToken.IsCancellationRequested)
        {
            return Task.FromCanceled<T>(cancellationToken);
        }
        var source = new TaskCompletionSource<T>(TaskCreationOptions.RunContinuationsAsynchronously);
        void Complete(int status, Scalar result) =>
            _ = status == RuntimeApi.CULVERT_OK ? source.TrySetResult(value(result)) : source.TrySetException(CulvertException.LastFailure());
        Calls.Check(call(Complete), call);
        return Heeding(source, isReduction ? Calls.Get<nint>(RuntimeApi.TaskLatest) : 0, cancellationToken);
    }

    /// <summary>The work lists what it has made for whoever gets its result or its exception. If nobody does, that is disposed.</summary>
    private static Task<T> Start<T>(DeviceStream on, Func<DeviceStream, List<DeviceResource?>, T> work, nint changed, nint[] inputs,
        CancellationToken cancellationToken)
    {
        if (cancellationToken.IsCancellationRequested)
        {
            return Task.FromCanceled<T>(cancellationToken);
        }
        var source = new TaskCompletionSource<T>(TaskCreationOptions.RunContinuationsAsynchronously);
        ExecutionContext? flow = ExecutionContext.Capture();
        string? callSite = CallSites.Here();
        List<DeviceResource?> listed = [];
        T result = default!;
        Exception? thrown = null;
        void Run(object? unused)
        {
            try
            {
                CallSites.Lent = callSite;
                nint stream = Calls.Get<nint>(RuntimeApi.TaskStream);
                using var own = new DeviceStream(stream, stream, on.Context);
                result = work(own, listed);
            }
            catch (Exception failure)
            {
                thrown = failure;
            }
        }
        nint task = Calls.Get<nint>((out made) => RuntimeApi.TaskStart(
            on.StreamHandle, inputs, changed, _ => ExecutionContext.Run(flow ?? ExecutionContext.Capture()!, Run, null), out made));
        CallSites.Note(task);
        Calls.Check(RuntimeApi.TaskOnCompletion(task, status =>
        {
            Exception? fromQueue = status == RuntimeApi.CULVERT_OK ? null : CulvertException.LastFailure();
            // Only its context can have closed it.
            bool isOrphan = !RuntimeApi.IsOpen(task);
            RuntimeApi.Discard(task);
            if (isOrphan)
            {
                _ = source.TrySetCanceled(CancellationToken.None);
            }
            else if (thrown is null && fromQueue is not null)
            {
                _ = source.TrySetException(fromQueue);
            }
            else if (thrown is not null ? source.TrySetException(thrown) : source.TrySetResult(result))
            {
                return;
            }
            listed.ForEach(resource => resource?.Dispose());
        }));
        return Heeding(source, task, cancellationToken);
    }

    /// <summary>The core's task may be null.</summary>
    private static Task<T> Heeding<T>(TaskCompletionSource<T> source, nint task, CancellationToken cancellationToken)
    {
        if (cancellationToken.CanBeCanceled)
        {
            CancellationTokenRegistration registration = cancellationToken.UnsafeRegister(_ =>
            {
                _ = source.TrySetCanceled(cancellationToken);
                RuntimeApi.TaskCancel(task);
            }, null);
            _ = source.Task.ContinueWith(_ => registration.Unregister(), CancellationToken.None, TaskContinuationOptions.None, TaskScheduler.Default);
        }
        return source.Task;
    }
}
