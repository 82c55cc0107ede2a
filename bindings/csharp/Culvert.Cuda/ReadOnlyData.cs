namespace Culvert.Cuda;

/// <summary>A <c>const void*</c> argument: an address, an array, a span or one value. The default is NULL.</summary>
public readonly ref partial struct ReadOnlyData
{
    private const string NoInteger = "Say what the integer is: a real, as in 1f or 1d, data, as in new[] { n }, or an address, as in new CUdeviceptr(n).";

    internal readonly Region Region;

    private ReadOnlyData(Region region) => Region = region;

    /// <summary>An address of the device's or the host's.</summary>
    public static implicit operator ReadOnlyData(CUdeviceptr address) => new(new Region(address));

    /// <summary>An address of the device's or the host's.</summary>
    public static unsafe implicit operator ReadOnlyData(void* address) => new(new Region(new CUdeviceptr((nint)address)));

    /// <summary>One value, such as an alpha. Its type must be the one that the call expects.</summary>
    public static implicit operator ReadOnlyData(float value) => new(Region.Holding(value));

    /// <summary>One value, such as an alpha. Its type must be the one that the call expects.</summary>
    public static implicit operator ReadOnlyData(double value) => new(Region.Holding(value));

    /// <summary>One value, such as an alpha. Its type must be the one that the call expects.</summary>
    public static implicit operator ReadOnlyData(Half value) => new(Region.Holding(value));

    /// <summary>One value, such as an alpha. Its type must be the one that the call expects.</summary>
    public static implicit operator ReadOnlyData(cuComplex value) => new(Region.Holding(value));

    /// <summary>One value, such as an alpha. Its type must be the one that the call expects.</summary>
    public static implicit operator ReadOnlyData(cuDoubleComplex value) => new(Region.Holding(value));

    /// <summary>Does not compile. C# would otherwise make a float of the integer.</summary>
    [Obsolete(NoInteger, error: true)]
    public static implicit operator ReadOnlyData(int value) => throw new NotSupportedException(NoInteger);

    /// <summary>Does not compile. C# would otherwise make a float of the integer.</summary>
    [Obsolete(NoInteger, error: true)]
    public static implicit operator ReadOnlyData(long value) => throw new NotSupportedException(NoInteger);

    /// <summary>Does not compile. C# would otherwise make a float of the integer.</summary>
    [Obsolete(NoInteger, error: true)]
    public static implicit operator ReadOnlyData(ulong value) => throw new NotSupportedException(NoInteger);

    /// <summary>A span of any element type. The usual ones convert by themselves.</summary>
    public static ReadOnlyData Of<T>(ReadOnlySpan<T> values) where T : unmanaged => new(Region.Over<T>(values));
}

/// <summary>A <c>const T*</c> argument: an address, an array, a span or one value. The default is NULL.</summary>
public readonly ref struct ReadOnlyData<T> where T : unmanaged
{
    internal readonly Region Region;

    private ReadOnlyData(Region region) => Region = region;

    /// <summary>An address of the device's or the host's.</summary>
    public static implicit operator ReadOnlyData<T>(CUdeviceptr address) => new(new Region(address));

    /// <summary>An address of the device's or the host's.</summary>
    public static unsafe implicit operator ReadOnlyData<T>(T* address) => new(new Region(new CUdeviceptr((nint)address)));

    /// <summary>An array.</summary>
    public static implicit operator ReadOnlyData<T>(T[]? values) => new(Region.Over<T>(values));

    /// <summary>A span.</summary>
    public static implicit operator ReadOnlyData<T>(Span<T> values) => new(Region.Over<T>(values));

    /// <summary>A span.</summary>
    public static implicit operator ReadOnlyData<T>(ReadOnlySpan<T> values) => new(Region.Over(values));

    /// <summary>One value, such as an alpha.</summary>
    public static implicit operator ReadOnlyData<T>(T value) => new(Region.Holding(value));
}
