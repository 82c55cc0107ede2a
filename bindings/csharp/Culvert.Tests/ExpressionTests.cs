using System.Numerics;

namespace Culvert.Tests;

internal sealed class ExpressionTests : OnDevice
{
    private DeviceArray<double> X => field ??= Matrix(1, 5, 3, 4, 2, 6);

    public void OperatorsBuildOneExpression()
    {
        DeviceArray<double> z = (X - X.Mean(0)) / X.Std(0);
        Holds(z, -1, 1, -1, 1, -1, 1);
        Holds((10 - (-X % 4)).Eval(), 11, 11, 13, 10, 12, 12);
        DeviceArray<bool> middle = (X > 2) & !(5 <= X);
        Same([false, false, true, true, false, false], middle.ToArray());
        Same([6, 12], ((Gpu.Upload([1, 2]) << 1) * 3).Eval<int>().ToArray());
        Holds(middle.Where(X, -1).Eval(), -1, -1, 3, 4, -1, -1);
        Holds(Vector(1, 2).BroadcastTo(2, 2).Eval(), 1, 2, 1, 2);
        Holds(Vector(1, 2, 6).SlidingWindows(2).Mean(-1).Eval(), 1.5, 4);
        Holds(Affine(X, 2.0), 4, 12, 8, 10, 6, 14);
    }

    public void ListsOfArraysAreMadeAndTaken()
    {
        ArrayExpression[] grid = Gpu.Math.Meshgrid([Vector(1, 2), Vector(10, 20, 30)]);
        Holds((grid[0] + grid[1]).Eval(), 11, 12, 21, 22, 31, 32);
        Holds(ArrayMath.BroadcastArrays(X, Vector(7))[1].Eval(), 7, 7, 7, 7, 7, 7);
        Holds(Gpu.Math.EvalAll<double>(X + 1, -X)[1], -1, -5, -3, -4, -2, -6);
        Throws<ArgumentException>("Bool", () => Gpu.Math.EvalAll<double>(X > 1));
        DeviceArray<double>[] rows = X.Unstack();
        Gpu.Math.AssignAll([rows[1], -rows[0]], rows);
        Holds(X.MatrixTranspose(), 4, -1, 2, -5, 6, -3);
        DeviceArray<double> sums = Gpu.Math.Einsum("ij,j", X, Vector(1, 0, 1));
        Holds((sums + X.Diagonal(1).FullLike(0.5) + sums.OnesLike()).Eval(), 11.5, -2.5);
        DeviceArray<bool> positive = (sums > 0) & true;
        Same([true, false], positive.ToArray());
    }

    public void TransformsAndStacksHaveNumpysDefaults()
    {
        DeviceArray<Complex> spectrum = Vector(1, 2, 3).Rfft();
        Holds(spectrum.Irfft(3).Eval(), 1, 2, 3);
        Holds(X.Fft(axis: 0).Eval(), 5, 7, 9, -3, 3, -3);
        Near(Math.Sqrt(91), X.MatrixNorm().Item());
        Holds(Gpu.Solver.Solve(X.Reshape(6, 1, 1), Vector(60)), 60, 12, 20, 15, 30, 10);
    }

    public void ATypeKnowsItsLimits()
    {
        Equal((ulong.MaxValue, -128), (ElementType.UInt64.Max<ulong>(), ElementType.Int8.Min<int>()));
        Equal((Math.ScaleB(1, -7), Math.ScaleB(1, -14)), (ElementType.BFloat16.Epsilon(), ElementType.Float16.SmallestNormal()));
        Equal((Gpu.Ones<sbyte>(1) + Gpu.Ones<byte>(1)).Type, ElementType.Int8.ResultType(ElementType.UInt8));
        True(ElementType.UInt8.Is(ElementKind.Integral) && !ElementType.Float16.CanCast(ElementType.BFloat16));
    }

    public void TheWrongTypeNamesCast()
    {
        Throws<InvalidCastException>("Cast<Single>()", () => _ = (DeviceArray<float>)(X + 1));
        Throws<InvalidCastException>("Cast<Int32>()", () => _ = (DeviceArray<int>)X.Sum());
        DeviceArray<int> whole = (X / 2).Cast<int>();
        Same([0, 2, 1, 2, 1, 3], whole.ToArray());
    }

    public void AResultConvertsWithNoCopyAndOutlivesItsFirstFace()
    {
        DeviceArray<double> sums = X.Sum(1);
        long arrays = Gpu.Count(ResourceKind.Array);
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Equal(2, arrays);
        Holds(sums, 9, 12);
    }

    public void OperationsTakeExpressionsAndKeepTheirTypes()
    {
        Same([4.0, 5, 6], X[X > 3].Sort().ToArray());
        Same([1L, 2, 0, 2, 0, 1], (-X).Argsort().ToArray());
        Same([2L, 1], X.Sum(-1, keepDims: true).Shape);
        Holds(X.Var([1], new() { Correction = 1 }).Eval(), 4, 4);
        Holds(X.Median(1).Eval(), 3, 4);
        Holds(Gpu.Math.Concat([Vector(1), Vector(2) + 1], 0), 1, 3);
        Equal(21, X.Sum().Item());
        Equal(5, X.Argmax().Item());
        True((X > 0).All().Item());
        Throws<ArithmeticException>("Item<long>", () => (Gpu.Upload([1L << 53]) + 1).Item());
    }

    public void RangesAreViewsThatCanBeAssigned()
    {
        Equal(6, X[-1, -1]);
        Holds(X[^1, ..], 4, 2, 6);
        Holds(X[0, Subscript.Of(step: -2)], 3, 1);
        Same([2L, 0], X[.., ^0..].Shape);
        X[.., 1..] = 10 * X[.., ..^1];
        X[..1] += 1;
        X.AssignWhere(X > 30, 0);
        Same([2.0, 11, 0, 4, 0, 20], X.ToArray2D().Cast<double>());
        Equal(20, X.Flip().ExpandDims(0).Moveaxis(0, -1).ToArray3D()[0, 0, 0]);
        Same([2L, 3], X.ExpandDims(1).Squeeze().Shape);
        Refused("2×3", () => _ = X[..3]);
        Throws<InvalidOperationException>("3 axes", () => X.ToArray3D());
    }

    public void ACompoundAssignmentRebinds()
    {
        DeviceArray<double> y = X;
        y += 1;
        Holds(X, 1, 5, 3, 4, 2, 6);
        Holds(y, 2, 6, 4, 5, 3, 7);
    }

    public void ALoopWithAScopeHoldsNothing()
    {
        DeviceArray<double> x = X;
        long before = Gpu.Count();
        for (int i = 0; i < 100; i++)
        {
            using DeviceContext scope = Gpu.Scope();
            x[0, ..] += x.Min().Sign();
        }
        Equal(before, Gpu.Count());
        Holds(x, 101, 105, 103, 4, 2, 6);
    }

    public async Task AScopeFollowsItsAsyncFlowAndNoOther()
    {
        DeviceArray<double> x = X;
        async Task<DeviceArray<double>> Work()
        {
            using DeviceContext scope = Gpu.Scope();
            await Task.Delay(20);
            Equal(scope, x.Abs().Context);
            _ = scope.Keep(x.Sum());
            return scope.Keep(x[1, ..]);
        }
        Task<DeviceArray<double>>[] both = [Work(), Work()];
        Equal(Gpu, x.Abs().Context);
        Holds((await Task.WhenAll(both))[0], 4, 2, 6);
    }

    public void AViewThatIsKeptTwiceTakesItsArrayAlong()
    {
        DeviceArray<double> view = X;
        using (DeviceContext outer = Gpu.Scope())
        {
            DeviceArray<double> sums = X.Sum(1);
            using DeviceContext inner = Gpu.Scope();
            view = outer.Keep(inner.Keep(sums.Flip()));
        }
        Holds(view, 12, 9);
    }

    public void ScopesMayCloseInAnyOrder()
    {
        DeviceArray<double> x = X;
        using DeviceContext first = Gpu.Scope();
        DeviceContext last = Gpu.Scope();
        for (int i = 0; i < 100; i++)
        {
            DeviceContext next = Gpu.Scope();
            last.Dispose();
            last = next;
            Equal(next, x.Abs().Context);
        }
        last.Dispose();
        Equal(first, x.Abs().Context);
    }

    public void PrintingShowsValuesAndNeverThrows()
    {
        Equal($"DeviceArray [2, 3] Float64 on {Gpu.Device}\n[[1 5 3]\n [4 2 6]]", X.ToString());
        Gpu.Record(() => True(X.ToString().Contains("no values", StringComparison.Ordinal)));
        X.Dispose();
        Equal("closed DeviceArray", X.ToString());
    }

    private static DeviceArray<T> Affine<T>(DeviceArray<T> x, T factor) where T : unmanaged, INumber<T> => (factor * x).Eval<T>() + (T.One + T.One);
}
