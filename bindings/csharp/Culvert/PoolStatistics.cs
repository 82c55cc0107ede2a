namespace Culvert;

/// <summary>The state of a device's memory pool, in bytes.</summary>
/// <param name="Used">What objects are using.</param>
/// <param name="Peak">The most that has been in use at once.</param>
/// <param name="Reserved">What the pool holds, in use or kept for reuse.</param>
/// <param name="Limit">The most that may be in use.</param>
public readonly record struct PoolStatistics(long Used, long Peak, long Reserved, long Limit);
