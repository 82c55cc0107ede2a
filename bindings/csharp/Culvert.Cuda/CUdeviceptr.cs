namespace Culvert.Cuda;

/// <summary>An address, of the device's or the host's: they share one space. It stands for the runtime's <c>void*</c> too.</summary>
/// <param name="Value">The address.</param>
public readonly record struct CUdeviceptr(nint Value)
{
    /// <summary>The address some bytes further on.</summary>
    public static CUdeviceptr operator +(CUdeviceptr address, long bytes) => new(address.Value + (nint)bytes);

    /// <summary>A view of page-locked or managed memory, which must not be used once that is freed.</summary>
    public unsafe Span<T> AsSpan<T>(int length) where T : unmanaged => new((void*)Value, length);

    /// <inheritdoc/>
    public override string ToString() => $"0x{Value:x}";
}
