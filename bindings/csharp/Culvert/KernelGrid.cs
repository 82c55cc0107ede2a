namespace Culvert;

/// <summary>A kernel and the threads to run it on, for <see cref="DeviceStream.Launch"/>. It may be launched again and again.</summary>
public readonly record struct KernelGrid
{
    internal KernelGrid(DeviceKernel kernel, LaunchExtents blocks, LaunchExtents block, long sharedBytes) =>
        (Kernel, Blocks, Block, SharedBytes) = (kernel, blocks, block, sharedBytes);

    /// <summary>The kernel.</summary>
    public DeviceKernel Kernel { get; }

    /// <summary>The number of blocks, or work-groups, on every back end.</summary>
    public LaunchExtents Blocks { get; }

    /// <summary>The threads in each.</summary>
    public LaunchExtents Block { get; }

    /// <summary>The size of a CUDA kernel's extern shared array, or of an OpenCL kernel's one <c>__local</c> parameter, which then gets no argument.</summary>
    public long SharedBytes { get; init; }
}
