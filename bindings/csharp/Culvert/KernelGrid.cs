namespace Culvert;

/// <summary>A kernel and the threads to run it on, for <see cref="DeviceStream.Launch"/>. It may be launched again and again.</summary>
/// <param name="Kernel">The kernel.</param>
/// <param name="Blocks">The number of blocks, or work-groups, on every back end.</param>
/// <param name="Block">The threads in each.</param>
/// <param name="SharedBytes">
/// The size of a CUDA kernel's extern shared array, or of an OpenCL kernel's one <c>__local</c> parameter, which then gets no argument.
/// </param>
public readonly record struct KernelGrid(DeviceKernel Kernel, LaunchExtents Blocks, LaunchExtents Block, long SharedBytes);
