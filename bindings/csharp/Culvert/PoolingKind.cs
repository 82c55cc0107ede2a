using Culvert.Flat;

namespace Culvert;

/// <summary>What pooling makes of each window.</summary>
public enum PoolingKind
{
    /// <summary>The largest element of each window, or NaN if it holds one. The first such element takes the gradient.</summary>
    Max = DnnApi.CULVERT_POOLING_MAX,

    /// <summary>The mean of each window, in which padding counts as zeros.</summary>
    Average = DnnApi.CULVERT_POOLING_AVERAGE,

    /// <summary>The mean of the part of each window that is no padding.</summary>
    AverageInside = DnnApi.CULVERT_POOLING_AVERAGE_INSIDE,
}
