using System.Numerics;
using System.Runtime.InteropServices;

namespace Culvert;

/// <summary>A complex number in single precision.</summary>
/// <param name="real">Its real part.</param>
/// <param name="imaginary">Its imaginary part.</param>
[StructLayout(LayoutKind.Sequential)]
public readonly struct Complex64(float real, float imaginary) : IEquatable<Complex64>
{
    /// <summary>Its real part.</summary>
    public float Real { get; } = real;

    /// <summary>Its imaginary part.</summary>
    public float Imaginary { get; } = imaginary;

    /// <summary>Compares as <see cref="Complex"/> does, so a NaN equals nothing.</summary>
    public static bool operator ==(Complex64 left, Complex64 right) => (Complex)left == right;

    /// <summary>The opposite.</summary>
    public static bool operator !=(Complex64 left, Complex64 right) => !(left == right);

    /// <summary>A real number as a complex one.</summary>
    public static implicit operator Complex64(float real) => new(real, 0);

    /// <summary>The same number in double precision.</summary>
    public static implicit operator Complex(Complex64 value) => new(value.Real, value.Imaginary);

    /// <summary>The nearest number in single precision.</summary>
    public static explicit operator Complex64(Complex value) => new((float)value.Real, (float)value.Imaginary);

    /// <inheritdoc/>
    public bool Equals(Complex64 other) => ((Complex)this).Equals((Complex)other);

    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is Complex64 other && Equals(other);

    /// <inheritdoc/>
    public override int GetHashCode() => ((Complex)this).GetHashCode();

    /// <inheritdoc/>
    public override string ToString() => $"<{Real}; {Imaginary}>";
}

/// <summary>A bfloat16: the upper half of a <see cref="float"/>.</summary>
public readonly struct BrainFloat16 : IEquatable<BrainFloat16>
{
    private BrainFloat16(ushort bits) => Bits = bits;

    /// <summary>Its bits.</summary>
    public ushort Bits { get; }

    /// <summary>Compares as a float does, so a NaN equals nothing and the two zeros are equal.</summary>
    public static bool operator ==(BrainFloat16 left, BrainFloat16 right) => (float)left == (float)right;

    /// <summary>The opposite.</summary>
    public static bool operator !=(BrainFloat16 left, BrainFloat16 right) => !(left == right);

    /// <summary>The same number as a float.</summary>
    public static implicit operator float(BrainFloat16 value) => BitConverter.UInt32BitsToSingle((uint)value.Bits << 16);

    /// <summary>The nearest bfloat16, with ties to even.</summary>
    public static explicit operator BrainFloat16(float value)
    {
        uint bits = BitConverter.SingleToUInt32Bits(value);
        return new(float.IsNaN(value) ? (ushort)0x7fff : (ushort)((bits + 0x7fff + ((bits >> 16) & 1)) >> 16));
    }

    /// <summary>The number that has these bits.</summary>
    public static BrainFloat16 FromBits(ushort bits) => new(bits);

    /// <inheritdoc/>
    public bool Equals(BrainFloat16 other) => ((float)this).Equals((float)other);

    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is BrainFloat16 other && Equals(other);

    /// <inheritdoc/>
    public override int GetHashCode() => ((float)this).GetHashCode();

    /// <inheritdoc/>
    public override string ToString() => $"{(float)this}";
}
