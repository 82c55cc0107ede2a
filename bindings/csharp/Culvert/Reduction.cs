using Culvert.Flat;

namespace Culvert;

/// <summary>A way to reduce a formula's values. Only a sum can reduce no elements.</summary>
public enum Reduction
{
    /// <summary>The sum.</summary>
    Sum = KernelApi.CULVERT_REDUCTION_SUM,

    /// <summary>The mean.</summary>
    Mean = KernelApi.CULVERT_REDUCTION_MEAN,

    /// <summary>The least, or NaN if there is one.</summary>
    Min = KernelApi.CULVERT_REDUCTION_MIN,

    /// <summary>The greatest, or NaN if there is one.</summary>
    Max = KernelApi.CULVERT_REDUCTION_MAX,

    /// <summary>The int64 index of the first least element, or of the first NaN. Over everything, it counts in row-major order.</summary>
    Argmin = KernelApi.CULVERT_REDUCTION_ARGMIN,

    /// <summary>The same for the greatest.</summary>
    Argmax = KernelApi.CULVERT_REDUCTION_ARGMAX,
}
