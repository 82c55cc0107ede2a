using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Culvert.Cuda;

/// <summary>A kernel's arguments, as <c>kernelParams</c> takes them. They may serve any number of launches.</summary>
/// <example><c>new KernelArguments().Add(n).Add(address)</c></example>
public sealed class KernelArguments
{
    private readonly List<byte[]> values = [];
    private CUdeviceptr[]? table;

    /// <summary>The list's address, for a node's parameters. It is valid while this is reachable and unchanged.</summary>
    public unsafe CUdeviceptr Address => new((nint)Unsafe.AsPointer(ref MemoryMarshal.GetArrayDataReference(Table)));

    private CUdeviceptr[] Table => table ??= PointerList.To(values);

    /// <summary>As an argument of a launch.</summary>
    public static implicit operator Data<CUdeviceptr>(KernelArguments arguments) => arguments.Table;

    /// <summary>Adds a number, an address or a struct, whose size and layout must be those of the kernel's parameter.</summary>
    public KernelArguments Add<T>(T value) where T : unmanaged
    {
        values.Add(MemoryMarshal.AsBytes(new ReadOnlySpan<T>(in value)).ToArray());
        table = null;
        return this;
    }
}
