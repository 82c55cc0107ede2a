using System.Numerics;
using System.Runtime.CompilerServices;
using Culvert.Flat;

namespace Culvert;

/// <summary>Joins a C# type to its element type. The JIT folds each of these to the one case that applies.</summary>
internal static class Element<T> where T : unmanaged
{
    internal static int Code => (int)(default(T) switch
    {
        sbyte => ElementType.Int8,
        byte => ElementType.UInt8,
        short => ElementType.Int16,
        ushort => ElementType.UInt16,
        int => ElementType.Int32,
        uint => ElementType.UInt32,
        long => ElementType.Int64,
        ulong => ElementType.UInt64,
        Half => ElementType.Float16,
        BrainFloat16 => ElementType.BFloat16,
        float => ElementType.Float32,
        double => ElementType.Float64,
        Complex64 => ElementType.Complex64,
        Complex => ElementType.Complex128,
        bool => ElementType.Bool,
        _ => throw Unsupported(),
    });

    /// <summary>The type of a real or an imaginary part.</summary>
    internal static ElementType PartType => Is<Complex64>() ? ElementType.Float32 : Is<Complex>() ? ElementType.Float64 : (ElementType)Code;

    /// <summary>The type of a sum of products.</summary>
    internal static ElementType SumType => Is<Half>() || Is<BrainFloat16>() ? ElementType.Float32 : (ElementType)Code;

    /// <summary>Refuses to go on if what a call will make is not of type T.</summary>
    internal static void Expect(ElementType type, string what)
    {
        if ((int)type != Code)
        {
            throw new ArgumentException($"{what} is {type}, not {(ElementType)Code}");
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal static Scalar ToScalar(T value) =>
        Is<float>() ? Scalar.OfReal(As<float>(value))
        : Is<double>() ? Scalar.OfReal(As<double>(value))
        : Is<Complex>() ? Scalar.OfComplex(As<Complex>(value).Real, As<Complex>(value).Imaginary)
        : Is<Complex64>() ? Scalar.OfComplex(As<Complex64>(value).Real, As<Complex64>(value).Imaginary)
        : Is<Half>() ? Scalar.OfReal((double)As<Half>(value))
        : Is<BrainFloat16>() ? Scalar.OfReal(As<BrainFloat16>(value))
        : Is<ulong>() ? Scalar.OfUnsigned(As<ulong>(value))
        : Scalar.OfInteger(ToInteger(value));

    internal static T FromScalar(Scalar value) =>
        Is<float>() ? From((float)value.Real)
        : Is<double>() ? From(value.Real)
        : Is<Complex>() ? From(new Complex(value.Real, value.Imaginary))
        : Is<Complex64>() ? From(new Complex64((float)value.Real, (float)value.Imaginary))
        : Is<Half>() ? From((Half)value.Real)
        : Is<BrainFloat16>() ? From((BrainFloat16)(float)value.Real)
        : From(value.Bits);

    private static long ToInteger(T value) =>
        Is<sbyte>() ? As<sbyte>(value)
        : Is<byte>() ? As<byte>(value)
        : Is<short>() ? As<short>(value)
        : Is<ushort>() ? As<ushort>(value)
        : Is<int>() ? As<int>(value)
        : Is<uint>() ? As<uint>(value)
        : Is<long>() ? As<long>(value)
        : Is<bool>() ? Math.Min(As<byte>(value), (byte)1)
        : throw Unsupported();

    private static NotSupportedException Unsupported() => new($"{typeof(T)} is no element type of Culvert's; for a struct, use UploadStructs or AllocateStructs");

    private static bool Is<TOther>() => typeof(T) == typeof(TOther);

    private static TOther As<TOther>(T value) => Unsafe.As<T, TOther>(ref value);

    // An integer's low bytes come first.
    private static T From<TOther>(TOther value) => Unsafe.As<TOther, T>(ref value);
}
