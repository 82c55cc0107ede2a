using System.Runtime.InteropServices;

namespace Culvert.Flat;

/// <summary>A number for the flat layer, or a one-element array that is read on the device.</summary>
/// <param name="Kind">One of the <c>CULVERT_SCALAR_</c> constants.</param>
/// <param name="Real">The real part of a real or complex number.</param>
/// <param name="Imaginary">The imaginary part of a complex number.</param>
/// <param name="Bits">An integer.</param>
/// <param name="Array">An array's handle.</param>
[StructLayout(LayoutKind.Sequential)]
public readonly record struct Scalar(int Kind, double Real, double Imaginary, long Bits, nint Array)
{
    /// <summary>A real number.</summary>
    public static Scalar OfReal(double value) => new(RuntimeApi.CULVERT_SCALAR_REAL, value, 0, 0, 0);

    /// <summary>A complex number.</summary>
    public static Scalar OfComplex(double real, double imaginary) => new(RuntimeApi.CULVERT_SCALAR_COMPLEX, real, imaginary, 0, 0);

    /// <summary>A signed integer.</summary>
    public static Scalar OfInteger(long value) => new(RuntimeApi.CULVERT_SCALAR_INTEGER, 0, 0, value, 0);

    /// <summary>An unsigned integer.</summary>
    public static Scalar OfUnsigned(ulong value) => new(RuntimeApi.CULVERT_SCALAR_UNSIGNED, 0, 0, unchecked((long)value), 0);

    /// <summary>The element of an array, read when the work runs.</summary>
    public static Scalar OnDevice(nint array) => new(RuntimeApi.CULVERT_SCALAR_ARRAY, 0, 0, 0, array);

    /// <summary>For a launch: a vector or a struct, as so many bytes of the launch's data.</summary>
    public static Scalar OfBytes(long count) => new(RuntimeApi.CULVERT_SCALAR_BYTES, 0, 0, count, 0);

    /// <summary>For a launch: so many bytes of local memory.</summary>
    public static Scalar OfLocal(long bytes) => new(RuntimeApi.CULVERT_SCALAR_LOCAL, 0, 0, bytes, 0);
}
