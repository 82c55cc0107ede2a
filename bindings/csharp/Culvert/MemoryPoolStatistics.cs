namespace Culvert;

/// <summary>The state of a device's memory pool, in bytes.</summary>
public readonly record struct MemoryPoolStatistics
{
    internal MemoryPoolStatistics(long used, long peak, long reserved, long limit) =>
        (Used, Peak, Reserved, Limit) = (used, peak, reserved, limit);

    /// <summary>What objects are using.</summary>
    public long Used { get; }

    /// <summary>The most that has been in use at once.</summary>
    public long Peak { get; }

    /// <summary>What the pool holds, in use or kept for reuse.</summary>
    public long Reserved { get; }

    /// <summary>The most that may be in use.</summary>
    public long Limit { get; }
}
