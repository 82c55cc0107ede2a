using Culvert.Flat;

namespace Culvert;

/// <summary>A norm of a vector or a matrix.</summary>
public enum NormKind
{
    /// <summary>The sum of a vector's magnitudes, or the largest such sum over a matrix's columns.</summary>
    One = BlasApi.CULVERT_NORM_ONE,

    /// <summary>The square root of the sum of squared magnitudes: a vector's length.</summary>
    Frobenius = BlasApi.CULVERT_NORM_FROBENIUS,

    /// <summary>A vector's largest magnitude, or the largest sum of magnitudes over a matrix's rows.</summary>
    Infinity = BlasApi.CULVERT_NORM_INFINITY,

    /// <summary>The largest magnitude of any element.</summary>
    Max = BlasApi.CULVERT_NORM_MAX,
}
