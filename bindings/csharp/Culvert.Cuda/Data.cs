namespace Culvert.Cuda;

/// <summary>A <c>void*</c> argument: an address, an array or a span. The default is NULL.</summary>
public readonly ref partial struct Data
{
    internal readonly Region Region;

    private Data(Region region) => Region = region;

    /// <summary>An address of the device's or the host's.</summary>
    public static implicit operator Data(CUdeviceptr address) => new(new Region(address));

    /// <summary>An address of the device's or the host's.</summary>
    public static unsafe implicit operator Data(void* address) => new(new Region(new CUdeviceptr((nint)address)));

    /// <summary>A span of any element type. The usual ones convert by themselves.</summary>
    public static Data Of<T>(Span<T> values) where T : unmanaged => new(Region.Over<T>(values));
}

/// <summary>A <c>T*</c> argument: an address, an array or a span. The default is NULL.</summary>
public readonly ref struct Data<T> where T : unmanaged
{
    internal readonly Region Region;

    private Data(Region region) => Region = region;

    /// <summary>An address of the device's or the host's.</summary>
    public static implicit operator Data<T>(CUdeviceptr address) => new(new Region(address));

    /// <summary>An address of the device's or the host's.</summary>
    public static unsafe implicit operator Data<T>(T* address) => new(new Region(new CUdeviceptr((nint)address)));

    /// <summary>An array.</summary>
    public static implicit operator Data<T>(T[]? values) => new(Region.Over<T>(values));

    /// <summary>A span.</summary>
    public static implicit operator Data<T>(Span<T> values) => new(Region.Over<T>(values));
}
