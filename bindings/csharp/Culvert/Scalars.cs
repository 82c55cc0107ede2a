using System.Numerics;
using Culvert.Flat;

namespace Culvert;

/// <summary>Converts the flat layer's scalars to the number that a caller asks for, or throws.</summary>
internal static class Scalars
{
    internal static T As<T>(Scalar value, string method) where T : INumberBase<T> => value.Kind switch
    {
        RuntimeApi.CULVERT_SCALAR_INTEGER => Exactly<T>(value.Bits, method),
        RuntimeApi.CULVERT_SCALAR_UNSIGNED => Exactly<T>(unchecked((ulong)value.Bits), method),
        RuntimeApi.CULVERT_SCALAR_REAL when !T.IsZero(T.CreateTruncating(0.5)) => T.CreateChecked(value.Real),
        RuntimeApi.CULVERT_SCALAR_REAL => throw new ArgumentException("the result is no integer; ask for a double"),
        _ => new Complex(value.Real, value.Imaginary) is T complex ? complex : throw new ArgumentException("the result is complex; ask for a Complex"),
    };

    private static T Exactly<T>(Int128 whole, string method) where T : INumberBase<T>
    {
        T result = T.CreateChecked(whole);
        return Int128.CreateSaturating(result) == whole
            ? result
            : throw new ArithmeticException($"a {typeof(T).Name} cannot hold the integer {whole} exactly; use {method}<{(whole > long.MaxValue ? "ulong" : "long")}>");
    }
}
