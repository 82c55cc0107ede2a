using System.Collections.Concurrent;

namespace Culvert;

/// <summary>One of a pool's contexts, with its build of the program. It runs one task at a time.</summary>
internal sealed class PoolMember
{
    private readonly KernelProgram program;
    private readonly ConcurrentQueue<DeviceKernel> kernels = new();

    internal PoolMember(KernelProgram program)
    {
        this.program = program;
        program.OnKernel = kernels.Enqueue;
    }

    internal T Run<T>(Func<DeviceContext, KernelProgram, T> task)
    {
        using DeviceContext scope = program.Context.Scope();
        try
        {
            return task(scope, program);
        }
        finally
        {
            while (kernels.TryDequeue(out DeviceKernel? kernel))
            {
                kernel.Dispose();
            }
            // Waiting here gives a fault in queued work to the task that queued it.
            program.Context.Synchronize();
        }
    }
}
