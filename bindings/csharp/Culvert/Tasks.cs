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

    /// <summary>For work that gives new objects, which are disposed if the task has been cancelled meanwhile.</summary>
    internal static Task<T> Making<T>(DeviceStream on, Func<DeviceStream, T> work, nint[] inputs, CancellationToken cancellationToken) =>
        Start(on, work, inputs, DisposeAll, cancellationToken);

    /// <summary>For a program's own work, whose result may be anything.</summary>
    internal static Task<T> InScope<T>(DeviceStream on, Func<DeviceContext, T> work, DeviceResource[] inputs, CancellationToken cancellationToken)
    {
        T Scoped(DeviceStream own)
        {
            using DeviceContext scope = own.Scope();
            T made = work(scope);
            GC.KeepAlive(inputs);
            if (made is DeviceResource resource && scope.WouldClose(resource))
            {
                _ = scope.Keep(resource);
            }
            return made;
        }
        return Start(on, Scoped, Array.ConvertAll(inputs, input => input.Handle), _ => { }, cancellationToken);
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

    private static Task<T> Start<T>(DeviceStream on, Func<DeviceStream, T> work, nint[] inputs, Action<object?> abandon, CancellationToken cancellationToken)
    {
        if (cancellationToken.IsCancellationRequested)
        {
            return Task.FromCanceled<T>(cancellationToken);
        }
        var source = new TaskCompletionSource<T>(TaskCreationOptions.RunContinuationsAsynchronously);
        ExecutionContext? flow = ExecutionContext.Capture();
        string? callSite = CallSites.Here();
        T result = default!;
        Exception? thrown = null;
        void Run(object? unused)
        {
            try
            {
                CallSites.Lent = callSite;
                nint stream = Calls.Get<nint>(RuntimeApi.TaskStream);
                using var own = new DeviceStream(stream, stream, on.Context);
                result = work(own);
            }
            catch (Exception failure)
            {
                thrown = failure;
            }
        }
        nint task = Calls.Get<nint>((out made) => RuntimeApi.TaskStart(
            on.StreamHandle, inputs, _ => ExecutionContext.Run(flow ?? ExecutionContext.Capture()!, Run, null), out made));
        Calls.Check(RuntimeApi.TaskOnCompletion(task, status =>
        {
            thrown ??= status == RuntimeApi.CULVERT_OK ? null : CulvertException.LastFailure();
            RuntimeApi.Discard(task);
            if (thrown is not null || !source.TrySetResult(result))
            {
                abandon(result);
                _ = thrown is not null && source.TrySetException(thrown);
            }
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

    private static void DisposeAll(object? made)
    {
        (made as IDisposable)?.Dispose();
        (made as Dictionary<string, DeviceArray>)?.Values.ToList().ForEach(array => array.Dispose());
    }
}
