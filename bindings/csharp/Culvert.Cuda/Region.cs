using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Culvert.Cuda;

/// <summary>What a pointer argument leads to: an address, a span, or a value that it holds itself.</summary>
internal readonly unsafe ref struct Region
{
    private readonly ref byte start;
    private readonly long spanBytes;
    private readonly Int128 value;
    private readonly bool holdsValue;

    // An empty span may be NULL, and still has a size.
    private readonly bool isSized;

    internal Region(CUdeviceptr address) => start = ref Unsafe.AsRef<byte>((void*)address.Value);

    private Region(ref byte start, long bytes)
    {
        this.start = ref start;
        spanBytes = bytes;
        isSized = true;
        IsSpan = !Unsafe.IsNullRef(ref start);
    }

    private Region(Int128 value, long bytes)
    {
        this.value = value;
        spanBytes = bytes;
        IsSpan = isSized = holdsValue = true;
    }

    /// <summary>Whether it stays still only for the length of a call.</summary>
    internal bool IsSpan { get; }

    /// <summary>The largest long, for an address.</summary>
    internal long Bytes => isSized ? spanBytes : long.MaxValue;

    internal static Region Over<T>(ReadOnlySpan<T> span) where T : unmanaged =>
        new(ref Unsafe.As<T, byte>(ref MemoryMarshal.GetReference(span)), (long)span.Length * sizeof(T));

    internal static Region Holding<T>(T number) where T : unmanaged
    {
        ArgumentOutOfRangeException.ThrowIfGreaterThan(sizeof(T), sizeof(Int128), nameof(number));
        Int128 bits = 0;
        *(T*)&bits = number;
        return new Region(bits, sizeof(T));
    }

    [UnscopedRef]
    internal ref byte GetPinnableReference() => ref holdsValue ? ref Unsafe.As<Int128, byte>(ref Unsafe.AsRef(in value)) : ref start;
}
