using Culvert.Flat;

namespace Culvert;

/// <summary>Where the square matrix stands in a product.</summary>
public enum ProductSide
{
    /// <summary>The product is a b.</summary>
    Left = BlasApi.CULVERT_SIDE_LEFT,

    /// <summary>The product is b a.</summary>
    Right = BlasApi.CULVERT_SIDE_RIGHT,
}
