using Culvert.Flat;

namespace Culvert;

/// <summary>Whether a written Matrix Market file leaves out the upper triangle, which is then checked against the lower.</summary>
public enum MarketSymmetry
{
    /// <summary>Every entry is written.</summary>
    General = IoApi.CULVERT_SYMMETRY_GENERAL,

    /// <summary>The upper triangle equals the lower.</summary>
    Symmetric = IoApi.CULVERT_SYMMETRY_SYMMETRIC,

    /// <summary>The upper triangle is the negative of the lower.</summary>
    Skew = IoApi.CULVERT_SYMMETRY_SKEW,

    /// <summary>The upper triangle is the conjugate of the lower.</summary>
    Hermitian = IoApi.CULVERT_SYMMETRY_HERMITIAN,
}
