using Culvert.Flat;

namespace Culvert;

/// <summary>Turns callbacks into tasks. Their continuations run elsewhere, so that they hold up no callback.</summary>
internal static class Tasks
{
    internal static Task Of(Func<Action<int>, int> call, CancellationToken cancellationToken) =>
        Of(callback => call(status => callback(status, default)), _ => true, cancellationToken);

    internal static Task<T> Of<T>(Func<Action<int, Scalar>, int> call, Func<Scalar, T> value, CancellationToken cancellationToken)
    {
        var source = new TaskCompletionSource<T>(TaskCreationOptions.RunContinuationsAsynchronously);
        void Complete(int status, Scalar result)
        {
            if (status == RuntimeApi.CULVERT_OK)
            {
                source.SetResult(value(result));
            }
            else
            {
                source.SetException(CulvertException.LastFailure());
            }
        }
        Calls.Check(call(Complete), call);
        return source.Task.WaitAsync(cancellationToken);
    }
}
