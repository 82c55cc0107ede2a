using System.Numerics;
using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

public sealed partial class Solver
{
    /// <summary>Makes the least-squares solution for a matrix of any shape and rank. b is a vector or a matrix.</summary>
    public LeastSquares<T> LeastSquares<T>(DeviceArray<T> a, DeviceArray<T> b, DenseOptions? options = null) where T : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        long rank = 0;
        DeviceArray<T> x = on.NewArray<T>((out made) => SolverApi.LeastSquares(on.StreamHandle, a.Handle, b.Handle, settings.Handle, out made, out rank));
        return new(x, rank);
    }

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
