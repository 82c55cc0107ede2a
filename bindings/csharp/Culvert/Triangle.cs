using Culvert.Flat;

namespace Culvert;

/// <summary>Which part of a square matrix is used. The rest is neither read nor changed.</summary>
public enum Triangle
{
    /// <summary>The diagonal and what lies below it.</summary>
    Lower = BlasApi.CULVERT_TRIANGLE_LOWER,

    /// <summary>The diagonal and what lies above it.</summary>
    Upper = BlasApi.CULVERT_TRIANGLE_UPPER,

    /// <summary>For a triangular matrix only: what lies below the diagonal, which is taken to be ones.</summary>
    UnitLower = BlasApi.CULVERT_TRIANGLE_UNIT_LOWER,

    /// <summary>For a triangular matrix only: what lies above the diagonal, which is taken to be ones.</summary>
    UnitUpper = BlasApi.CULVERT_TRIANGLE_UNIT_UPPER,
}
