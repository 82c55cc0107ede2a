using System.Numerics;

namespace Culvert.Il;

/// <summary>What a device runs for the methods of numbers that have these names and parameters.</summary>
internal static class Twins
{
    internal static (float, float) SinCos(float x) => (MathF.Sin(x), MathF.Cos(x));

    internal static (double, double) SinCos(double x) => (Math.Sin(x), Math.Cos(x));

    internal static float ReciprocalEstimate(float x) => 1 / x;

    internal static double ReciprocalEstimate(double x) => 1 / x;

    internal static float ReciprocalSqrtEstimate(float x) => 1 / MathF.Sqrt(x);

    internal static double ReciprocalSqrtEstimate(double x) => 1 / Math.Sqrt(x);

    internal static float MultiplyAddEstimate(float a, float b, float c) => MathF.FusedMultiplyAdd(a, b, c);

    internal static double MultiplyAddEstimate(double a, double b, double c) => Math.FusedMultiplyAdd(a, b, c);

    internal static int Log2SoftwareFallback(uint value) => 31 - BitOperations.LeadingZeroCount(value);

    /// <summary>The operator of a sum.</summary>
    internal static T Plus<T>(T a, T b) where T : IAdditionOperators<T, T, T> => a + b;
}
