using System.Numerics;
using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

public sealed partial class Solver
{
    /// <summary>
    /// Makes the solutions of many small systems a[i] x[i] = b[i]. a is batch×n×n, and b is batch×n or batch×n×sides. The
    /// position of a <see cref="SingularException"/> is the first singular system.
    /// </summary>
    public DeviceArray<T> SolveBatch<T>(DeviceArray<T> a, DeviceArray<T> b) where T : unmanaged =>
        on.NewArray<T>((out x) => SolverApi.SolveBatch(on.StreamHandle, a.Handle, b.Handle, 0, out x));

    /// <summary>Writes the solutions of a batch to a given array.</summary>
    public void SolveBatch<T>(DeviceArray<T> a, DeviceArray<T> b, DeviceArray<T> x) where T : unmanaged =>
        Check(SolverApi.SolveBatchInto(on.StreamHandle, a.Handle, b.Handle, 0, x.Handle), on, a, b, x);

    /// <summary>Makes the least-squares solution for a matrix of any shape and rank. b is a vector or a matrix.</summary>
    public LeastSquares<T> LeastSquares<T>(DeviceArray<T> a, DeviceArray<T> b, DenseOptions? options = null) where T : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        long rank = 0;
        DeviceArray<T> x = on.NewArray<T>((out made) => SolverApi.LeastSquares(on.StreamHandle, a.Handle, b.Handle, settings.Handle, out made, out rank));
        return new(x, rank);
    }

    /// <summary>Writes the least-squares solution to a given array, and returns the rank.</summary>
    public long LeastSquares<T>(DeviceArray<T> a, DeviceArray<T> b, DeviceArray<T> x, DenseOptions? options = null) where T : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        Check(SolverApi.LeastSquaresInto(on.StreamHandle, a.Handle, b.Handle, settings.Handle, x.Handle, out long rank), on, a, b, x);
        return rank;
    }

    /// <summary>Makes the LU factors of any matrix, singular or not.</summary>
    public LuFactors<T> LuFactors<T>(DeviceArray<T> a) where T : unmanaged
    {
        nint l = 0, u = 0;
        DeviceArray<long> p = on.NewArray<long>((out made) => SolverApi.LuFactors(on.StreamHandle, a.Handle, out made, out l, out u));
        return new(p, on.Adopt<T>(l), on.Adopt<T>(u));
    }

    /// <summary>Writes the LU factors to given arrays.</summary>
    public void LuFactors<T>(DeviceArray<T> a, DeviceArray<long> p, DeviceArray<T> l, DeviceArray<T> u) where T : unmanaged =>
        Check(SolverApi.LuFactorsInto(on.StreamHandle, a.Handle, p.Handle, l.Handle, u.Handle), on, a, p, l, u);

    /// <summary>Makes the lower triangular l with a = l lᴴ.</summary>
    public DeviceArray<T> CholeskyFactor<T>(DeviceArray<T> a, DenseOptions? options = null) where T : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        return on.NewArray<T>((out l) => SolverApi.CholeskyFactor(on.StreamHandle, a.Handle, settings.Handle, out l));
    }

    /// <summary>Writes Cholesky's factor to a given array.</summary>
    public void CholeskyFactor<T>(DeviceArray<T> a, DeviceArray<T> l, DenseOptions? options = null) where T : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        Check(SolverApi.CholeskyFactorInto(on.StreamHandle, a.Handle, settings.Handle, l.Handle), on, a, l);
    }

    /// <summary>Makes the QR factors of any matrix, by default thin.</summary>
    public QrFactors<T> QrFactors<T>(DeviceArray<T> a, DenseOptions? options = null) where T : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        nint r = 0;
        DeviceArray<T> q = on.NewArray<T>((out made) => SolverApi.QrFactors(on.StreamHandle, a.Handle, settings.Handle, out made, out r));
        return new(q, on.Adopt<T>(r));
    }

    /// <summary>Writes the QR factors to given arrays.</summary>
    public void QrFactors<T>(DeviceArray<T> a, DeviceArray<T> q, DeviceArray<T> r, DenseOptions? options = null) where T : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        Check(SolverApi.QrFactorsInto(on.StreamHandle, a.Handle, settings.Handle, q.Handle, r.Handle), on, a, q, r);
    }

    /// <summary>Makes the inverse of a square matrix. One that is singular to working precision is refused.</summary>
    public DeviceArray<T> Inverse<T>(DeviceArray<T> a) where T : unmanaged =>
        on.NewArray<T>((out inverse) => SolverApi.Inverse(on.StreamHandle, a.Handle, out inverse));

    /// <summary>Writes the inverse to a given array.</summary>
    public void Inverse<T>(DeviceArray<T> a, DeviceArray<T> inverse) where T : unmanaged =>
        Check(SolverApi.InverseInto(on.StreamHandle, a.Handle, inverse.Handle), on, a, inverse);

    /// <summary>The determinant of any square matrix, in double precision.</summary>
    public Complex Determinant(DeviceArray a)
    {
        Check(SolverApi.Determinant(on.StreamHandle, a.Handle, out Scalar determinant), on, a);
        return Element<Complex>.FromScalar(determinant);
    }

    /// <summary>The determinant of a square float matrix.</summary>
    public double Determinant(DeviceArray<float> a) => Determinant((DeviceArray)a).Real;

    /// <summary>The determinant of a square double matrix.</summary>
    public double Determinant(DeviceArray<double> a) => Determinant((DeviceArray)a).Real;

    /// <summary>The determinant as a sign and a logarithm.</summary>
    public LogDeterminant LogDeterminant(DeviceArray a)
    {
        Check(SolverApi.LogDeterminant(on.StreamHandle, a.Handle, out Scalar sign, out double logarithm), on, a);
        return new(Element<Complex>.FromScalar(sign), logarithm);
    }
}
