using System.Numerics;
using System.Runtime.InteropServices;

namespace Culvert;

/// <summary>A complex number in single precision.</summary>
/// <param name="Real">Its real part.</param>
/// <param name="Imaginary">Its imaginary part.</param>
[StructLayout(LayoutKind.Sequential)]
public readonly record struct Complex64(float Real, float Imaginary)
{
    /// <summary>A real number as a complex one.</summary>
    public static implicit operator Complex64(float real) => new(real, 0);

    /// <summary>The same number in double precision.</summary>
    public static implicit operator Complex(Complex64 value) => new(value.Real, value.Imaginary);

    /// <summary>The nearest number in single precision.</summary>
    public static explicit operator Complex64(Complex value) => new((float)value.Real, (float)value.Imaginary);
}

/// <summary>A bfloat16: the upper half of a <see cref="float"/>.</summary>
/// <param name="Bits">Its bits.</param>
public readonly record struct BrainFloat16(ushort Bits)
{
    /// <summary>The same number as a float.</summary>
    public static implicit operator float(BrainFloat16 value) => BitConverter.UInt32BitsToSingle((uint)value.Bits << 16);

    /// <summary>The nearest bfloat16, with ties to even.</summary>
    public static explicit operator BrainFloat16(float value)
    {
        uint bits = BitConverter.SingleToUInt32Bits(value);
        return new(float.IsNaN(value) ? (ushort)0x7fff : (ushort)((bits + 0x7fff + ((bits >> 16) & 1)) >> 16));
    }
}
