using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Culvert.Cuda;

/// <summary>A C array of pointers to some values.</summary>
internal static class PointerList
{
    /// <summary>The list and the values are one pinned array, so that a reference to the list keeps the values alive.</summary>
    internal static unsafe CUdeviceptr[] To(List<byte[]> values)
    {
        var list = GC.AllocateArray<CUdeviceptr>(values.Count + values.Sum(Words), pinned: true);
        for (int i = 0, next = values.Count; i < values.Count; next += Words(values[i++]))
        {
            values[i].CopyTo(MemoryMarshal.AsBytes(list.AsSpan(next)));
            list[i] = new CUdeviceptr((nint)Unsafe.AsPointer(ref list[next]));
        }
        return list;
    }

    private static int Words(byte[] value) => (value.Length + 7) / 8;
}
