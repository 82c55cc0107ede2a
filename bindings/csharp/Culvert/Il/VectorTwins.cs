using System.Numerics;
using static System.MathF;

namespace Culvert.Il;

/// <summary>What a device runs for the methods of vectors that have these names, which .NET writes in the CPU's own instructions.</summary>
internal static class VectorTwins
{
    internal static Vector4 Create(float x, float y, float z, float w) => default(Vector4) with { X = x, Y = y, Z = z, W = w };

    internal static Vector4 Create(float x, float y, float z) => new(x, y, z, 0);

    internal static Vector4 Create(float x, float y) => new(x, y, 0, 0);

    internal static Vector4 Create(float all) => new(all, all, all, all);

    internal static Vector4 Create(Vector2 a, float z) => new(a.X, a.Y, z, 0);

    internal static Vector4 Create(Vector2 a, float z, float w) => new(a.X, a.Y, z, w);

    internal static Vector4 Create(Vector3 a, float w) => new(a.X, a.Y, a.Z, w);

    internal static Vector4 Widen(Vector2 a) => new(a, 0, 0);

    internal static Vector4 Widen(Vector3 a) => new(a, 0);

    internal static Vector2 ToVector2(Vector4 a) => default(Vector2) with { X = a.X, Y = a.Y };

    internal static Vector3 ToVector3(Vector4 a) => default(Vector3) with { X = a.X, Y = a.Y, Z = a.Z };

    internal static Vector4 Zero() => default;

    internal static Vector4 One() => new(1);

    internal static Vector4 UnitX() => new(1, 0, 0, 0);

    internal static Vector4 UnitY() => new(0, 1, 0, 0);

    internal static Vector4 UnitZ() => new(0, 0, 1, 0);

    internal static Vector4 UnitW() => new(0, 0, 0, 1);

    internal static Vector4 Add(Vector4 a, Vector4 b) => new(a.X + b.X, a.Y + b.Y, a.Z + b.Z, a.W + b.W);

    internal static Vector4 Subtract(Vector4 a, Vector4 b) => new(a.X - b.X, a.Y - b.Y, a.Z - b.Z, a.W - b.W);

    internal static Vector4 Multiply(Vector4 a, Vector4 b) => new(a.X * b.X, a.Y * b.Y, a.Z * b.Z, a.W * b.W);

    internal static Vector4 Multiply(Vector4 a, float b) => a * new Vector4(b);

    internal static Vector4 Multiply(float a, Vector4 b) => new Vector4(a) * b;

    internal static Vector4 Divide(Vector4 a, Vector4 b) => new(a.X / b.X, a.Y / b.Y, a.Z / b.Z, a.W / b.W);

    internal static Vector4 Divide(Vector4 a, float b) => a / new Vector4(b);

    internal static Vector4 Negate(Vector4 a) => new(-a.X, -a.Y, -a.Z, -a.W);

    internal static bool AreEqual(Vector4 a, Vector4 b) => a.X == b.X && a.Y == b.Y && a.Z == b.Z && a.W == b.W;

    internal static bool Differ(Vector4 a, Vector4 b) => !(a == b);

    internal static Vector4 Abs(Vector4 a) => new(MathF.Abs(a.X), MathF.Abs(a.Y), MathF.Abs(a.Z), MathF.Abs(a.W));

    internal static Vector4 SquareRoot(Vector4 a) => new(Sqrt(a.X), Sqrt(a.Y), Sqrt(a.Z), Sqrt(a.W));

    internal static Vector4 Min(Vector4 a, Vector4 b) => new(MathF.Min(a.X, b.X), MathF.Min(a.Y, b.Y), MathF.Min(a.Z, b.Z), MathF.Min(a.W, b.W));

    internal static Vector4 Max(Vector4 a, Vector4 b) => -Vector4.Min(-a, -b);

    internal static Vector4 Clamp(Vector4 a, Vector4 low, Vector4 high) => Vector4.Min(Vector4.Max(a, low), high);

    internal static Vector4 FusedMultiplyAdd(Vector4 a, Vector4 b, Vector4 c) => new(
        MathF.FusedMultiplyAdd(a.X, b.X, c.X), MathF.FusedMultiplyAdd(a.Y, b.Y, c.Y), MathF.FusedMultiplyAdd(a.Z, b.Z, c.Z), MathF.FusedMultiplyAdd(a.W, b.W, c.W));

    internal static Vector4 Lerp(Vector4 a, Vector4 b, float share) => FusedMultiplyAdd(a, new(1 - share), b * share);

    internal static float Dot(Vector4 a, Vector4 b) => a.X * b.X + a.Y * b.Y + (a.Z * b.Z + a.W * b.W);

    internal static float LengthSquared(Vector4 a) => Dot(a, a);

    internal static float Length(Vector4 a) => Sqrt(Dot(a, a));

    internal static float DistanceSquared(Vector4 a, Vector4 b) => LengthSquared(a - b);

    internal static float Distance(Vector4 a, Vector4 b) => Length(a - b);

    internal static Vector4 Normalize(Vector4 a) => a / Length(a);

    internal static Vector4 Reflect(Vector4 a, Vector4 normal) => FusedMultiplyAdd(new(-2 * Dot(a, normal)), normal, a);

    internal static Vector4 Cross(Vector3 a, Vector3 b) => new(a.Y * b.Z - a.Z * b.Y, a.Z * b.X - a.X * b.Z, a.X * b.Y - a.Y * b.X, 0);
}
