using Culvert.Flat;

namespace Culvert;

/// <summary>Facts about an <see cref="ElementType"/>.</summary>
public static class ElementTypeExtensions
{
    /// <summary>The bytes in one element.</summary>
    public static int Bytes(this ElementType type) => RuntimeApi.TypeSize((int)type);

    /// <summary>Whether an element has a real and an imaginary part.</summary>
    public static bool IsComplex(this ElementType type) => type is ElementType.Complex64 or ElementType.Complex128;
}
