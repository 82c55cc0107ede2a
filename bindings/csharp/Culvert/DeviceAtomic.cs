using System.Numerics;
using System.Runtime.CompilerServices;

namespace Culvert;

/// <summary>
/// What <see cref="Interlocked"/> lacks, for elements of 32 or 64 bits in a lambda. Each changes an element in one step, and gives what it was.
/// </summary>
public static class DeviceAtomic
{
    /// <summary>Adds to an element, which may be a float or a double.</summary>
    public static T Add<T>(ref T element, T value) where T : unmanaged, INumber<T> => Update(ref element, value, static (a, b) => a + b);

    /// <summary>Lowers an element to at most a value.</summary>
    public static T Min<T>(ref T element, T value) where T : unmanaged, INumber<T> => Update(ref element, value, T.Min);

    /// <summary>Raises an element to at least a value.</summary>
    public static T Max<T>(ref T element, T value) where T : unmanaged, INumber<T> => Update(ref element, value, T.Max);

    /// <summary>Flips the bits of a value in an element.</summary>
    public static T Xor<T>(ref T element, T value) where T : unmanaged, IBinaryInteger<T> => Update(ref element, value, static (a, b) => a ^ b);

    private static T Update<T>(ref T element, T value, Func<T, T, T> change) where T : unmanaged
    {
        for (; ; )
        {
            T old = element;
            T next = change(old, value);
            if (Unsafe.SizeOf<T>() == sizeof(int)
                ? Interlocked.CompareExchange(ref Unsafe.As<T, int>(ref element), Unsafe.BitCast<T, int>(next), Unsafe.BitCast<T, int>(old)) == Unsafe.BitCast<T, int>(old)
                : Interlocked.CompareExchange(ref Unsafe.As<T, long>(ref element), Unsafe.BitCast<T, long>(next), Unsafe.BitCast<T, long>(old)) == Unsafe.BitCast<T, long>(old))
            {
                return old;
            }
        }
    }
}
