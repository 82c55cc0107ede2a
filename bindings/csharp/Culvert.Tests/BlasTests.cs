using System.Numerics;

namespace Culvert.Tests;

internal sealed class BlasTests : OnDevice
{
    private readonly Blas blas;
    private readonly DeviceArray<double> a, b, x, two, three;

    public BlasTests() => (blas, a, b, x, two, three) = (Gpu.Blas, Matrix(1, 2, 3, 4), Matrix(5, 6, 7, 8), Vector(1, 10), Vector(2), Vector(3));

    public void VectorsAreSwappedAndRotated()
    {
        DeviceArray<double> y = Vector(2, 20);
        blas.Swap(x, y);
        Holds(x, 2, 20);
        blas.Rot(2, 3, x, y);
        Holds(x, 7, 70);
        blas.Rot(two, three, x, y);
        Holds(y, -29, -290);
        DeviceArray<Complex> z = Gpu.Ones<Complex>(1);
        blas.Rot(2, new Complex(0, 3), z, Gpu.Upload<Complex>([5]));
        Holds(z, new Complex(2, 15));
    }

    public async Task EachReductionHasThreeForms()
    {
        DeviceArray<double> v = Vector(2, -1, 4, -8, 3);
        Equal((18, 3, 1, -1), (blas.Asum(v), blas.Iamax(v), blas.Iamin(v), blas.Iamax(Vector())));
        Equal((18, 3, 1), (await blas.AsumAsync(v), await blas.IamaxAsync(v), await blas.IaminAsync(v)));
        DeviceArray<long> indices = Gpu.Allocate<long>(2);
        blas.Asum(v, two);
        blas.Iamax(v, indices.Index(0, 0));
        blas.Iamin(v, indices.Index(0, 1));
        Holds(two, 18);
        Holds(indices, 3, 1);
    }

    public void Level2KeepsItsArgumentsInOrder()
    {
        Updates(y => blas.Gemv(two, a, x, three, y), 45, 89);
        Updates(y => blas.Symv(Triangle.Lower, 2, a, x, 3, y), 65, 89);
        Updates(y => blas.Symv(Triangle.Upper, two, a, x, three, y), 45, 87);
        Updates(y => blas.Hemv(Triangle.Upper, 2, a, x, 3, y), 45, 87);
        Updates(y => blas.Hemv(Triangle.Lower, two, a, x, three, y), 65, 89);
        Updates(y => blas.Trmv(Triangle.UnitUpper, a, y), 3, 1);
        Updates(y => blas.Trsv(Triangle.Lower, a, y), 1, -0.5);
        Updates(y => blas.Trsv(Triangle.UnitLower, a, y), 1, -2);
        Updates(c => blas.Ger(2, x, Vector(1, 2), c), 3, 5, 21, 41);
        Updates(c => blas.Ger(two, x, Vector(1, 2), c), 3, 5, 21, 41);
    }

    public void Level3KeepsItsArgumentsInOrder()
    {
        Holds(blas.Gemm(a, b), 19, 22, 43, 50);
        Updates(c => blas.Gemm(2, a, b, 3, c), 41, 47, 89, 103);
        Updates(c => blas.Gemm(two, a, b, three, c), 41, 47, 89, 103);
        Updates(c => blas.Symm(ProductSide.Left, Triangle.Upper, 2, a, b, 3, c), 41, 47, 79, 91);
        Updates(c => blas.Symm(ProductSide.Right, Triangle.Lower, two, a, b, three, c), 49, 81, 65, 109);
        Updates(c => blas.Hemm(ProductSide.Right, Triangle.Lower, 2, a, b, 3, c), 49, 81, 65, 109);
        Updates(c => blas.Hemm(ProductSide.Left, Triangle.Upper, two, a, b, three, c), 41, 47, 79, 91);
        Updates(c => blas.Syrk(Triangle.Lower, 2, a, 3, c), 13, 1, 25, 53);
        Updates(c => blas.Syrk(Triangle.Upper, two, a, three, c), 13, 25, 1, 53);
        Updates(c => blas.Herk(Triangle.Upper, 2, a, 3, c), 13, 25, 1, 53);
        Updates(c => blas.Herk(Triangle.Lower, two, a, three, c), 13, 1, 25, 53);
        Updates(c => blas.Trmm(ProductSide.Left, Triangle.Upper, 2, a, c), 6, 6, 8, 8);
        Updates(c => blas.Trmm(ProductSide.Right, Triangle.Lower, two, a, c), 8, 8, 8, 8);
        Updates(c => blas.Trsm(ProductSide.Left, Triangle.Upper, 2, a, c), 1, 1, 0.5, 0.5);
        Updates(c => blas.Trsm(ProductSide.Right, Triangle.Lower, two, a, c), 0.5, 0.5, 0.5, 0.5);
        Holds(blas.Geam(2, a, 3, b), 17, 22, 27, 32);
        Holds(blas.Geam(two, a, three, b), 17, 22, 27, 32);
        Updates(c => blas.Geam(2, a, 3, b, c), 17, 22, 27, 32);
        Updates(c => blas.Geam(two, a, three, b, c), 17, 22, 27, 32);
    }

    public void HermitianRoutinesConjugateAndSymmetricOnesDoNot()
    {
        DeviceArray<Complex> m = Gpu.Upload<Complex>([0, 0, Complex.ImaginaryOne, 0], 2, 2);
        DeviceArray<Complex> v = Gpu.Upload<Complex>([0, 1]);
        DeviceArray<Complex> y = Gpu.Zeros<Complex>(2);
        blas.Symv(Triangle.Lower, 1, m, v, 0, y);
        blas.Hemv(Triangle.Lower, 10, m, v, 1, y);
        Holds(y, new Complex(0, -9), 0);
        blas.Symm(ProductSide.Left, Triangle.Lower, 1, m, v.Reshape(2, 1), 0, y.Reshape(2, 1));
        blas.Hemm(ProductSide.Left, Triangle.Lower, 100, m, v.Reshape(2, 1), 1, y.Reshape(2, 1));
        Holds(y, new Complex(0, -99), 0);
        DeviceArray<Complex> i = Gpu.Upload([Complex.ImaginaryOne], 1, 1);
        DeviceArray<Complex> c = Gpu.Zeros<Complex>(1, 1);
        blas.Syrk(Triangle.Lower, 1, i, 0, c);
        blas.Herk(Triangle.Lower, 10, i, 1, c);
        Holds(c, 9);
    }

    public void ListsOfAnyLengthAreMultiplied()
    {
        DeviceArray<double>[] c = [.. Enumerable.Range(0, 200).Select(_ => Matrix(1, 1, 1, 1))];
        blas.Gemm(2, [.. Enumerable.Repeat(a, 200)], [.. Enumerable.Repeat(b, 200)], 3, c);
        Holds(c[199], 41, 47, 89, 103);
        Updates(one => blas.Gemm(two, [a], [b], three, [one]), 41, 47, 89, 103);
        blas.Gemm(1.0, [], [], 0.0, []);
        Refused("200", () => blas.Gemm(1, [a], [b], 0, c));
    }

    public async Task HalfPrecisionGivesFloat()
    {
        (DeviceArray<Half> m, DeviceArray<Half> v) = (Gpu.Convert<Half>(a), Gpu.Convert<Half>(Vector(1, 100)));
        (DeviceArray<BrainFloat16> n, DeviceArray<BrainFloat16> w) = (Gpu.Convert<BrainFloat16>(m), Gpu.Convert<BrainFloat16>(v));
        Same([10_001, 10_001, 10_001, 10_001], [blas.Dot(v, v), blas.Dot(w, w), await blas.DotAsync(v, v), await blas.DotAsync(w, w)]);
        DeviceArray<float> y = blas.Gemv(m, v);
        DeviceArray<float> c = blas.Gemm(n, n);
        Same(y.ToArray(), blas.Gemv(n, w).ToArray());
        Same(c.ToArray(), blas.Gemm(m, m).ToArray());

        (DeviceArray<float> alpha, DeviceArray<float> beta) = (Gpu.Upload([-4f]), Gpu.Upload([1f]));
        blas.Gemv(2, n, w, 3, y);
        blas.Gemv(alpha, m, v, beta, y);
        Holds(y, 201, 403);
        blas.Gemm(2, m, m, 3, c);
        blas.Gemm(alpha, n, n, beta, c);
        blas.Gemm(2, [n], [n], 3, [c]);
        blas.Gemm(alpha, [m], [m], beta, [c]);
        Holds(c, 7, 10, 15, 22);
        blas.Dot(v, v, alpha);
        Holds(alpha, 10_001);
        Throws<ArgumentException>("Float32, not Float16", () => blas.Gemm<Half>(m, m));
    }

    public void OptionsReachTheirRoutines()
    {
        var unguarded = new BlasOptions { CheckDiagonal = false };
        Holds(blas.Gemm(a, b, new() { Tf32 = true }), 19, 22, 43, 50);
        Refused("option", () => blas.Gemm(a, b, unguarded));

        DeviceArray<double> singular = Matrix(1, 0, 0, 0);
        Equal(1, Throws<SingularException>("", () => blas.Trsv(Triangle.Lower, singular, x)).Position);
        blas.Trsv(Triangle.Lower, singular, x, unguarded);
        blas.Trsm(ProductSide.Left, Triangle.Lower, 1, singular, b, unguarded);
        True(!double.IsFinite(x[1]) && !double.IsFinite(b[1, 1]));
    }

    public void HotCallsAllocateNothing()
    {
        DeviceArray<double> c = Matrix(0, 0, 0, 0);
        DeviceArray<short> integers = Gpu.Allocate<short>(1);
        DeviceArray<double>[] left = [a], right = [b], products = [c];
        var options = new BlasOptions { Tf32 = true };
        long Garbage()
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            blas.Gemm(1, a, b, 0, c, options);
            blas.Gemm(1, left, right, 0, products);
            Gpu.Fill((short)-7, integers);
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
        Garbage();
        Equal(0, Garbage());
        Holds(integers, -7);
    }

    /// <summary>The output starts as ones: a vector of two, or a 2×2 matrix.</summary>
    private void Updates(Action<DeviceArray<double>> update, params Complex[] expected)
    {
        DeviceArray<double> output = expected.Length == 2 ? Vector(1, 1) : Matrix(1, 1, 1, 1);
        update(output);
        Holds(output, expected);
    }
}
