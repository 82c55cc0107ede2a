using System.Runtime.CompilerServices;
using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

public partial class DeviceStream
{
    /// <summary>Waits until the work queued so far is done.</summary>
    public void Synchronize() => Check(RuntimeApi.StreamSynchronize(StreamHandle), this);

    /// <summary>Completes once the work queued so far is done. No thread waits meanwhile.</summary>
    public Task Completion(CancellationToken cancellationToken = default) =>
        Tasks.Awaiting(callback => RuntimeApi.StreamOnCompletion(StreamHandle, callback), true, cancellationToken);

    /// <summary>Makes an event that happens when the work queued so far is done.</summary>
    public DeviceEvent RecordEvent() => new(Create((out made) => RuntimeApi.EventRecord(StreamHandle, out made)), Context);

    /// <summary>Makes later work wait for an event. The call itself waits only for an event of another device.</summary>
    public void WaitFor(DeviceEvent point) => Check(RuntimeApi.StreamWaitFor(StreamHandle, point.Handle), this, point);

    /// <summary>
    /// Opens a child context on this same stream, to own a loop's temporaries. While it is the innermost of this thread or async
    /// flow, it also owns the results and views that the operators and methods of arrays make. <see cref="DeviceContext.Keep"/> saves one.
    /// </summary>
    public DeviceContext Scope() => Scopes.Enter(new(Create((out scope) => RuntimeApi.ContextOpenScope(StreamHandle, out scope)), Context));

    /// <summary>
    /// Records the calls that some work makes on this stream, in place of running them. Transfers, results for the host,
    /// waits, events, solvers and other threads' calls are refused meanwhile.
    /// </summary>
    public DeviceGraph Record(Action work)
    {
        if (work.Method.IsDefined(typeof(AsyncStateMachineAttribute), false))
        {
            throw new ArgumentException("the end of an async void method cannot be awaited; pass a Func<Task>", nameof(work));
        }
        Check(RuntimeApi.GraphBegin(StreamHandle, 0), this);
        try
        {
            work();
        }
        catch when (IsOpen)
        {
            _ = RuntimeApi.GraphCancel(StreamHandle);
            throw;
        }
        return new(Get<nint>((out graph) => RuntimeApi.GraphEnd(StreamHandle, out graph)), Context);
    }

    /// <summary>Records work that awaits. It goes on after each <c>await</c> on this thread, which waits until it has ended.</summary>
    public DeviceGraph Record(Func<Task> work) => Record(() => OneThreadContext.Run(work));

    /// <summary>Names the work that is queued on this stream until the label is disposed, for profiles and for Nsight.</summary>
    public DeviceLabel Label(string name) => new(Create((out label) => RuntimeApi.LabelOpen(StreamHandle, name, out label)), Context);

    /// <summary>Queues a graph's work. Scalars that were given as arrays are read again.</summary>
    public void Replay(DeviceGraph graph) => Check(RuntimeApi.GraphReplay(StreamHandle, graph.Handle), this, graph);
}
