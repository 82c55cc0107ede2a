using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Culvert.Flat;

namespace Culvert;

/// <summary>An argument of a kernel, a formula or an operator. Arrays, numbers and booleans become one by themselves, with no allocation.</summary>
public readonly struct KernelArgument
{
    // The JIT keeps a struct of up to four fields in registers. A whole Scalar would be copied through memory.
    private readonly long word;
    private readonly double imaginary;
    private readonly int kind;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private KernelArgument(Scalar scalar, object? holder = null)
    {
        // At most one of the three is set.
        word = BitConverter.DoubleToInt64Bits(scalar.Real) | scalar.Bits | (long)scalar.Array;
        imaginary = scalar.Imaginary;
        kind = scalar.Kind;
        Holder = holder;
    }

    /// <summary>Its kind says which field counts.</summary>
    internal Scalar Scalar => new(kind, BitConverter.Int64BitsToDouble(word), imaginary, word, (nint)word);

    /// <summary>The array that must stay reachable, or a struct's bytes.</summary>
    internal object? Holder { get; }

    internal static KernelArgument Number<T>(T value) where T : unmanaged => new(Element<T>.ToScalar(value));

    /// <summary>A vector or a struct, whose bytes are copied now. Its layout must be the one that the kernel declares.</summary>
    public static KernelArgument ByValue<T>(in T value) where T : unmanaged => ByValue(new ReadOnlySpan<T>(in value));

    /// <summary>A vector or a struct, given as its elements or its bytes.</summary>
    public static KernelArgument ByValue<T>(ReadOnlySpan<T> elements) where T : unmanaged
    {
        byte[] bytes = MemoryMarshal.AsBytes(elements).ToArray();
        return new(Scalar.OfBytes(bytes.Length), bytes);
    }

    /// <summary>So many bytes of local memory, for a <c>__local</c> parameter.</summary>
    public static KernelArgument Local(long bytes) => new(Scalar.OfLocal(bytes));

    /// <summary>An array, which for a kernel must be contiguous.</summary>
    public static implicit operator KernelArgument(DeviceArray array) => new(array.AsScalar, array);

    /// <summary>An array or an expression, as an operand of another expression.</summary>
    public static implicit operator KernelArgument(ArrayOperand operand) => new(operand.AsScalar, operand);

    /// <summary>A bool, which counts as 1 or 0.</summary>
    public static implicit operator KernelArgument(bool value) => new(new Scalar(RuntimeApi.CULVERT_SCALAR_BOOL, 0, 0, value ? 1 : 0, 0));

    /// <summary>A number, which is converted if it fits.</summary>
    public static implicit operator KernelArgument(byte value) => new(Element<byte>.ToScalar(value));

    /// <summary>A number, which is converted if it fits.</summary>
    public static implicit operator KernelArgument(ushort value) => new(Element<ushort>.ToScalar(value));

    /// <summary>A number, which is converted if it fits.</summary>
    public static implicit operator KernelArgument(int value) => new(Element<int>.ToScalar(value));

    /// <summary>A number, which is converted if it fits.</summary>
    public static implicit operator KernelArgument(uint value) => new(Element<uint>.ToScalar(value));

    /// <summary>A number, which is converted if it fits.</summary>
    public static implicit operator KernelArgument(long value) => new(Element<long>.ToScalar(value));

    /// <summary>A number, which is converted if it fits.</summary>
    public static implicit operator KernelArgument(ulong value) => new(Element<ulong>.ToScalar(value));

    /// <summary>A number, which is converted if it fits.</summary>
    public static implicit operator KernelArgument(Half value) => new(Element<Half>.ToScalar(value));

    /// <summary>A number, which is converted if it fits.</summary>
    public static implicit operator KernelArgument(BrainFloat16 value) => new(Element<BrainFloat16>.ToScalar(value));

    /// <summary>A number, which is converted if it fits.</summary>
    public static implicit operator KernelArgument(float value) => new(Element<float>.ToScalar(value));

    /// <summary>A number, which is converted if it fits.</summary>
    public static implicit operator KernelArgument(double value) => new(Element<double>.ToScalar(value));

    /// <summary>A number, which is converted if it fits.</summary>
    public static implicit operator KernelArgument(Complex64 value) => new(Element<Complex64>.ToScalar(value));

    /// <summary>A number, which is converted if it fits.</summary>
    public static implicit operator KernelArgument(Complex value) => new(Element<Complex>.ToScalar(value));
}
