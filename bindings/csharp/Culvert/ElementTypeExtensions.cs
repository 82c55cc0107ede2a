using System.Numerics;
using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

/// <summary>Facts about an <see cref="ElementType"/>.</summary>
public static class ElementTypeExtensions
{
    /// <summary>The bytes in one element.</summary>
    public static int Bytes(this ElementType type) => RuntimeApi.TypeSize((int)type);

    /// <summary>Whether an element has a real and an imaginary part.</summary>
    public static bool IsComplex(this ElementType type) => type is ElementType.Complex64 or ElementType.Complex128;

    /// <summary>Whether it is of a family of types.</summary>
    public static bool Is(this ElementType type, ElementKind kind) => Get<bool>((out answer) => RuntimeApi.TypeIs((int)type, (int)kind, out answer));

    /// <summary>Whether its values are all exactly values of another type.</summary>
    public static bool CanCast(this ElementType type, ElementType to) => Get<bool>((out answer) => RuntimeApi.CanCast((int)type, (int)to, out answer));

    /// <summary>The type in which arrays of this one and of another meet.</summary>
    public static ElementType ResultType(this ElementType type, ElementType other) =>
        (ElementType)Get<int>((out result) => RuntimeApi.ResultType((int)type, (int)other, out result));

    /// <summary>The least finite value, or part of one, as a number that can hold it.</summary>
    public static TNumber Min<TNumber>(this ElementType type) where TNumber : INumberBase<TNumber> =>
        Scalars.As<TNumber>(Limit(type, RuntimeApi.CULVERT_LIMIT_MIN), nameof(Min));

    /// <summary>The greatest finite value, or part of one, as a number that can hold it.</summary>
    public static TNumber Max<TNumber>(this ElementType type) where TNumber : INumberBase<TNumber> =>
        Scalars.As<TNumber>(Limit(type, RuntimeApi.CULVERT_LIMIT_MAX), nameof(Max));

    /// <summary>The gap between 1 and the next value of a floating-point type.</summary>
    public static double Epsilon(this ElementType type) => Limit(type, RuntimeApi.CULVERT_LIMIT_EPSILON).Real;

    /// <summary>The least positive value of a floating-point type that has full precision.</summary>
    public static double SmallestNormal(this ElementType type) => Limit(type, RuntimeApi.CULVERT_LIMIT_SMALLEST_NORMAL).Real;

    private static Scalar Limit(ElementType type, int which) => Get<Scalar>((out value) => RuntimeApi.TypeLimit((int)type, which, out value));
}
