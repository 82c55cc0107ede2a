using System.Numerics;

namespace Culvert.Tests;

internal sealed class ArrayTests : OnDevice
{
    public void EveryElementTypeMakesTheRoundTripAsDataAndAsAScalar()
    {
        RoundTrip(sbyte.MinValue, ElementType.Int8);
        RoundTrip(byte.MaxValue, ElementType.UInt8);
        RoundTrip(short.MinValue, ElementType.Int16);
        RoundTrip(ushort.MaxValue, ElementType.UInt16);
        RoundTrip(int.MinValue, ElementType.Int32);
        RoundTrip(uint.MaxValue, ElementType.UInt32);
        RoundTrip(long.MaxValue - 1, ElementType.Int64);
        RoundTrip(ulong.MaxValue - 1, ElementType.UInt64);
        RoundTrip((Half)0.1, ElementType.Float16);
        RoundTrip((BrainFloat16)0.1f, ElementType.BFloat16);
        RoundTrip(0.1f, ElementType.Float32);
        RoundTrip(0.1, ElementType.Float64);
        RoundTrip(new Complex64(0.1f, -2), ElementType.Complex64);
        RoundTrip(new Complex(0.1, -2), ElementType.Complex128);
        Throws<NotSupportedException>("Decimal", () => Gpu.Allocate<decimal>(1));
    }

    public void MismatchedHostDataIsRefusedAndLeavesNoArrayBehind()
    {
        Refused("has 3 values", () => Gpu.Upload(new float[3], 2, 2));
        Equal(0, Gpu.Count());
        Refused("the lengths must match", () => Gpu.Download(Gpu.Zeros<float>(4), new float[3]));
        Same([], Gpu.Upload<int>([]).ToArray());
    }

    public void AnArrayOfUnknownTypeHasTheSameViews()
    {
        DeviceArray a = Gpu.Map("x + x", ("x", Gpu.Upload([0, 1, 2, 3, 4, 5], 2, 3)));
        Equal(4, a.Type.Bytes());
        True(!a.Type.IsComplex() && ElementType.Complex64.IsComplex());
        Same([2, 8], ((DeviceArray<int>)a.Transpose().Index(0, 1)).ToArray());
        Same([0, 8], ((DeviceArray<int>)a.Diagonal()).ToArray());
        Same([4u, 6u], a.Reshape(-1).Slice(0, 2, 4).Reinterpret<uint>().ToArray());
    }

    public void ViewsDescribeAndShareTheirArray()
    {
        DeviceArray<int> a = Gpu.Upload([0, 1, 2, 3, 4, 5], 2, 3);
        Same([3, 2], a.Transpose().Shape);
        Same([1, 3], a.Transpose(1, 0).Strides);
        True(!a.Transpose().IsContiguous);
        Same([5, 3, 1], a.Reshape(-1).Slice(0, 5, -1, -2).ToArray());
        Gpu.Copy(a.Index(0, 0), a.Index(0, 1));
        Same([0, 1, 2, 0, 1, 2], a.ToArray());
        Same([1, 2], Gpu.Allocate<byte>(new ArrayOptions { Layout = ArrayLayout.ColumnMajor }, 2, 3).Strides);
    }

    private void RoundTrip<T>(T value, ElementType type) where T : unmanaged
    {
        DeviceArray<T> x = Gpu.Upload([value, default, default]);
        Gpu.Fill(value, x.Index(0, 1));
        Gpu.Fill(x.Index(0, 0), x.Index(0, 2));
        Equal(type, x.Type);
        Same([value, value, value], x.ToArray());
    }

    public void ACopyIsApartFromTheMatrixWhoseDiagonalIsSet()
    {
        DeviceArray<double> a = Matrix(0, 0, -4, 0, 0, 0);
        DeviceArray<double> before = Gpu.Copy(a);
        Gpu.Fill(5, a.Diagonal());
        Holds(a, 5, 0, -4, 0, 5, 0);
        ArrayMath math = Gpu.Math;
        Same([-4, 1, -4, 0, 2, 0], [math.Sum(before), math.Mean(a), math.Min(a), math.Max(before), math.Argmin(a), math.Argmax(a)]);
    }

    public static void TheSmallTypesCompareAndPrintAsNumbers()
    {
        (var nan, var other) = ((BrainFloat16)float.NaN, new Complex64(float.NaN, 0));
        True(nan != (BrainFloat16)float.NaN && (BrainFloat16)0f == (BrainFloat16)(-0f) && other != new Complex64(float.NaN, 0));
        Equal("1 <1.5; -2>", $"{BrainFloat16.FromBits(0x3f80)} {new Complex64(1.5f, -2)}");
    }
}
