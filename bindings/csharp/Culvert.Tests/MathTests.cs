using System.Numerics;

namespace Culvert.Tests;

internal sealed class MathTests : OnDevice
{
    private DeviceArray<double> X => field ??= Matrix(1, 5, 3, 4, 2, 6);

    public void ArraysAndNumbersAreBoundByName()
    {
        Holds((DeviceArray<double>)Gpu.Map("a * x + y", ("y", Vector(10, 20, 30)), ("a", 2), ("x", X)), 12, 30, 36, 18, 24, 42);
        Same<sbyte>([1, 5, 3, 4, 2, 6], Gpu.Map<sbyte>("x", ("x", X)).ToArray());
        Gpu.Map("x > 3 ? half : 0", [("x", X), ("half", 0.5f)], X);
        Holds(X, 0, 0.5, 0, 0.5, 0, 0.5);
        Refused("twice", () => Gpu.Map("x", ("x", X), ("x", 1)));
    }

    public async Task TotalsComeToTheHost()
    {
        Same([21, 3.5, 1, 6], [Gpu.Math.Sum("x", ("x", X)), Gpu.Math.Mean("x", ("x", X)), Gpu.Math.Min("x", ("x", X)), Gpu.Math.Max("x", ("x", X))]);
        Same([5L, 0], [Gpu.Math.Argmin("-x", ("x", X)), Gpu.Math.Argmax("-x", ("x", X))]);
        Equal(21, await Gpu.Math.TotalAsync<float>(Reduction.Sum, "x", [("x", X)]));

        DeviceArray<ulong> wide = Gpu.Upload<ulong>([1ul << 63, 1]);
        Equal((1ul << 63) + 1, Gpu.Math.Total<ulong>(Reduction.Sum, "n", ("n", wide)));
        Throws<OverflowException>("", () => Gpu.Math.Total<long>(Reduction.Sum, "n", ("n", wide)));
        Throws<ArgumentException>("no integer", () => Gpu.Math.Total<long>(Reduction.Mean, "x", ("x", X)));

        DeviceArray<Complex> z = Gpu.Upload<Complex>([new(1, 2), new(3, 4)]);
        Equal(new(-6, 4), Gpu.Math.Total<Complex>(Reduction.Sum, "i * z", ("z", z), ("i", Complex.ImaginaryOne)));
        Equal(21, Gpu.Math.Total<Complex>(Reduction.Sum, "x", ("x", X)));
        Throws<ArgumentException>("complex", () => Gpu.Math.TotalAsync<double>(Reduction.Sum, "z", [("z", z)]).GetAwaiter().GetResult());
    }

    public void AnIntegerNeverComesBackChanged()
    {
        DeviceArray<long> n = Gpu.Upload<long>([(1L << 53) + 1]);
        Throws<ArithmeticException>("9007199254740993 exactly; use Total<long>", () => Gpu.Math.Sum(n));
        Throws<ArithmeticException>("exactly", () => Gpu.Math.Total<Complex>(Reduction.Max, "n", ("n", n)));
        Equal(9007199254740993m, Gpu.Math.Total<decimal>(Reduction.Min, "n", ("n", n)));
        Equal(9007199254740994, Gpu.Math.Max("n + 1", ("n", n)));
    }

    public void BoolIsAnElementType()
    {
        DeviceArray<bool> mask = Gpu.Upload([true, true, true]);
        mask[1] = false;
        var large = (DeviceArray<bool>)Gpu.Map("x > 2 && mask", ("x", X), ("mask", mask));
        Same([false, false, true, true, false, true], large.ToArray());
        True(large[1, 0] && !large[1, 1]);
        Same([0, 0, 1, 1, 0, 1], Gpu.Map<float>("m", ("m", large)).ToArray());
        Same([1L, 1, 2], Gpu.Math.Cumsum<long>(mask, 0).ToArray());
        Same([true, false], Gpu.Upload<byte>([2, 0]).Reinterpret<bool>().ToArray());
    }

    public void ReductionsGoToArrays()
    {
        Holds(Gpu.Math.Reduce(Reduction.Sum, "x", [("x", X)]), 21);
        DeviceArray<int> rows = Gpu.Math.Reduce<int>(Reduction.Max, "x", [("x", X)], new() { Axis = 1 });
        Same([5, 6], rows.ToArray());
        Gpu.Math.Reduce(Reduction.Argmin, "x", [("x", X)], rows, new() { Axis = 1 });
        Same([0, 1], rows.ToArray());
    }

    public void ArangeNumbersANewVectorOrAGivenArray()
    {
        Same([0, 1, 2], Gpu.Math.Arange<int>(3).ToArray());
        DeviceArray<double> y = Gpu.Zeros<double>(2, 3);
        Gpu.Math.Arange(y.Transpose());
        Holds(y, 0, 2, 4, 1, 3, 5);
    }

    public void AResultWhoseTypeFollowsFromTheValuesHasThatType()
    {
        using KeyTotals<int> sums = Gpu.Math.ReduceByKey(Reduction.Sum, Gpu.Upload([7, 3, 7]), Gpu.Upload<byte>([200, 1, 200]));
        Same([3, 7], sums.Distinct.ToArray());
        Same([1L, 400], ((DeviceArray<long>)sums.Totals).ToArray());
    }

    public void TakeCumsumAndTopKWorkAlongAnAxis()
    {
        DeviceArray<double> taken = Gpu.Math.Take(X, Gpu.Upload([2, 0]), 1);
        Holds(taken, 3, 1, 6, 4);
        Refused("the index 9", () =>
        {
            Gpu.Math.Take(X, Gpu.Upload([1, 9]), 1, taken, new() { CheckIndices = false });
            Gpu.Synchronize();
        });

        DeviceArray<double> sums = Gpu.Math.Cumsum<double>(X, 1);
        Holds(sums, 1, 6, 9, 4, 6, 12);
        Gpu.Math.Cumsum(X, 0, sums);
        Holds(sums, 1, 5, 3, 5, 7, 9);
        Throws<ArgumentException>("is Int64", () => Gpu.Math.Cumsum<int>(Gpu.Upload([1, 2]), 0));

        using TopK<double> top = Gpu.Math.TopK(X, 2, 1);
        Holds(top.Values, 5, 3, 6, 4);
        Gpu.Math.TopK(X, 2, 1, top.Values, top.Indices, new() { Smallest = true });
        Holds(top.Indices, 0, 2, 1, 0);
    }
}
