using Culvert.Flat;

namespace Culvert;

/// <summary>What a written Matrix Market file holds for each entry.</summary>
public enum MarketField
{
    /// <summary>Integer, real or complex, as the matrix is.</summary>
    Auto = IoApi.CULVERT_FIELD_AUTO,

    /// <summary>Whole numbers. A matrix with any other value is refused.</summary>
    Integer = IoApi.CULVERT_FIELD_INTEGER,

    /// <summary>The positions of a sparse matrix alone, which read back as ones.</summary>
    Pattern = IoApi.CULVERT_FIELD_PATTERN,
}
