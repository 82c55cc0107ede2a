using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

/// <summary>An entry point of a <see cref="KernelProgram"/>. It closes when its program is disposed or built again.</summary>
public sealed class DeviceKernel : DeviceResource
{
    internal DeviceKernel(nint handle, KernelProgram program) : base(handle, program) { }

    /// <summary>Its name.</summary>
    public string Name => Text(KernelApi.CULVERT_KERNEL_NAME);

    /// <summary>The types of its parameters.</summary>
    public string Signature => Text(KernelApi.CULVERT_KERNEL_SIGNATURE);

    /// <summary>The number of its parameters.</summary>
    public int ParameterCount => (int)Number(KernelApi.CULVERT_KERNEL_PARAMETERS);

    /// <summary>What each of its parameters takes.</summary>
    public IReadOnlyList<KernelParameter> Parameters => [.. Enumerable.Range(0, ParameterCount).Select(Parameter)];

    /// <summary>The most threads in a block that its registers allow.</summary>
    public int MaxBlockThreads => (int)Number(KernelApi.CULVERT_KERNEL_MAX_BLOCK_THREADS);

    /// <summary>The most bytes of shared or local memory that a launch may add to what it declares.</summary>
    public long MaxSharedBytes => Number(KernelApi.CULVERT_KERNEL_MAX_SHARED_BYTES);

    /// <summary>Blocks of threads in one to three dimensions, each with shared memory.</summary>
    public KernelGrid Grid(LaunchExtents blocks, LaunchExtents block, long sharedBytes = 0) => new(this, blocks, block, sharedBytes);

    /// <summary>
    /// A thread for each item in one to three dimensions, by default in blocks that its registers allow. It rounds up, so
    /// the kernel must check its index.
    /// </summary>
    public KernelGrid Over(LaunchExtents items, LaunchExtents? block = null)
    {
        Span<long> extents = stackalloc long[6];
        ReadOnlySpan<long> threads = block is var (x, y, z) ? [x, y, z] : [];
        Check(KernelApi.Cover(Handle, [items.X, items.Y, items.Z], threads, extents), this);
        return Grid((extents[0], extents[1], extents[2]), (extents[3], extents[4], extents[5]));
    }

    private KernelParameter Parameter(int index)
    {
        long type = Number(index, KernelApi.CULVERT_PARAMETER_TYPE);
        return new(
            (ParameterKind)Number(index, KernelApi.CULVERT_PARAMETER_KIND),
            type == RuntimeApi.CULVERT_ANY_TYPE ? null : (ElementType)type,
            Number(index, KernelApi.CULVERT_PARAMETER_BYTES),
            Number(index, KernelApi.CULVERT_PARAMETER_READ_ONLY) != 0);
    }

    private long Number(int parameter, int key) => Get<long>((out value) => KernelApi.ParameterInteger(Handle, parameter, key, out value));

    private long Number(int key) => Get<long>((out value) => KernelApi.Integer(Handle, key, out value));

    private string Text(int key) => Get<string>((out text) => KernelApi.Text(Handle, key, out text));
}
