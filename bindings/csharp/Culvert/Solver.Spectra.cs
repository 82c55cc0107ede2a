using System.Numerics;
using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

public sealed partial class Solver
{
    /// <summary>Makes the singular value decomposition of a real matrix of any shape, by default thin.</summary>
    public Svd<T, T> Svd<T>(DeviceArray<T> a, DenseOptions? options = null) where T : unmanaged => Svd<T, T>(a, options);

    /// <summary>Makes the singular value decomposition of a Complex64 matrix of any shape, by default thin.</summary>
    public Svd<Complex64, float> Svd(DeviceArray<Complex64> a, DenseOptions? options = null) => Svd<Complex64, float>(a, options);

    /// <summary>Makes the singular value decomposition of a Complex matrix of any shape, by default thin.</summary>
    public Svd<Complex, double> Svd(DeviceArray<Complex> a, DenseOptions? options = null) => Svd<Complex, double>(a, options);

    /// <summary>
    /// Makes the singular value decomposition of a matrix of any shape, by default thin, for generic code. TReal is the
    /// type of T's real part.
    /// </summary>
    public Svd<T, TReal> Svd<T, TReal>(DeviceArray<T> a, DenseOptions? options = null)
        where T : unmanaged
        where TReal : unmanaged
    {
        Element<TReal>.Expect(Element<T>.PartType, "a singular value");
        using NativeOptions settings = options?.ToNative() ?? default;
        nint s = 0, vh = 0;
        DeviceArray<T> u = on.NewArray<T>((out made) => SolverApi.Svd(on.StreamHandle, a.Handle, settings.Handle, out made, out s, out vh));
        return new(u, on.Adopt<TReal>(s), on.Adopt<T>(vh));
    }

    /// <summary>Writes the singular value decomposition to given arrays.</summary>
    public void Svd<T>(DeviceArray<T> a, DeviceArray<T> u, DeviceArray s, DeviceArray<T> vh, DenseOptions? options = null) where T : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        Check(SolverApi.SvdInto(on.StreamHandle, a.Handle, settings.Handle, u.Handle, s.Handle, vh.Handle), on, a, u, s, vh);
    }

    /// <summary>Makes the singular values of a real matrix alone, which is faster.</summary>
    public DeviceArray<T> SvdValues<T>(DeviceArray<T> a) where T : unmanaged => SvdValues<T, T>(a);

    /// <summary>Makes the singular values of a Complex64 matrix alone, which is faster.</summary>
    public DeviceArray<float> SvdValues(DeviceArray<Complex64> a) => SvdValues<Complex64, float>(a);

    /// <summary>Makes the singular values of a Complex matrix alone, which is faster.</summary>
    public DeviceArray<double> SvdValues(DeviceArray<Complex> a) => SvdValues<Complex, double>(a);

    /// <summary>Makes the singular values of a matrix alone, which is faster, for generic code. TReal is the type of T's real part.</summary>
    public DeviceArray<TReal> SvdValues<T, TReal>(DeviceArray<T> a)
        where T : unmanaged
        where TReal : unmanaged
    {
        Element<TReal>.Expect(Element<T>.PartType, "a singular value");
        return on.NewArray<TReal>((out s) => SolverApi.SvdValues(on.StreamHandle, a.Handle, out s));
    }

    /// <summary>Writes the singular values to a given array.</summary>
    public void SvdValues<T>(DeviceArray<T> a, DeviceArray s) where T : unmanaged =>
        Check(SolverApi.SvdValuesInto(on.StreamHandle, a.Handle, s.Handle), on, a, s);

    /// <summary>Makes the eigenvalues and eigenvectors of a real symmetric matrix.</summary>
    public Eigensystem<T, T> Eigh<T>(DeviceArray<T> a, DenseOptions? options = null) where T : unmanaged => Eigh<T, T>(a, options);

    /// <summary>Makes the eigenvalues and eigenvectors of a Hermitian Complex64 matrix.</summary>
    public Eigensystem<Complex64, float> Eigh(DeviceArray<Complex64> a, DenseOptions? options = null) => Eigh<Complex64, float>(a, options);

    /// <summary>Makes the eigenvalues and eigenvectors of a Hermitian Complex matrix.</summary>
    public Eigensystem<Complex, double> Eigh(DeviceArray<Complex> a, DenseOptions? options = null) => Eigh<Complex, double>(a, options);

    /// <summary>
    /// Makes the eigenvalues and eigenvectors of a symmetric or Hermitian matrix, for generic code. TReal is the type of
    /// T's real part.
    /// </summary>
    public Eigensystem<T, TReal> Eigh<T, TReal>(DeviceArray<T> a, DenseOptions? options = null)
        where T : unmanaged
        where TReal : unmanaged
    {
        Element<TReal>.Expect(Element<T>.PartType, "an eigenvalue");
        using NativeOptions settings = options?.ToNative() ?? default;
        nint vectors = 0;
        DeviceArray<TReal> values = on.NewArray<TReal>((out made) => SolverApi.Eigh(on.StreamHandle, a.Handle, settings.Handle, out made, out vectors));
        return new(values, on.Adopt<T>(vectors));
    }

    /// <summary>Writes the eigenvalues and eigenvectors to given arrays.</summary>
    public void Eigh<T>(DeviceArray<T> a, DeviceArray values, DeviceArray<T> vectors, DenseOptions? options = null) where T : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        Check(SolverApi.EighInto(on.StreamHandle, a.Handle, settings.Handle, values.Handle, vectors.Handle), on, a, values, vectors);
    }

    /// <summary>Makes the eigenvalues of a real symmetric matrix alone, which is faster.</summary>
    public DeviceArray<T> EighValues<T>(DeviceArray<T> a, DenseOptions? options = null) where T : unmanaged => EighValues<T, T>(a, options);

    /// <summary>Makes the eigenvalues of a Hermitian Complex64 matrix alone, which is faster.</summary>
    public DeviceArray<float> EighValues(DeviceArray<Complex64> a, DenseOptions? options = null) => EighValues<Complex64, float>(a, options);

    /// <summary>Makes the eigenvalues of a Hermitian Complex matrix alone, which is faster.</summary>
    public DeviceArray<double> EighValues(DeviceArray<Complex> a, DenseOptions? options = null) => EighValues<Complex, double>(a, options);

    /// <summary>
    /// Makes the eigenvalues of a symmetric or Hermitian matrix alone, which is faster, for generic code. TReal is the type
    /// of T's real part.
    /// </summary>
    public DeviceArray<TReal> EighValues<T, TReal>(DeviceArray<T> a, DenseOptions? options = null)
        where T : unmanaged
        where TReal : unmanaged
    {
        Element<TReal>.Expect(Element<T>.PartType, "an eigenvalue");
        using NativeOptions settings = options?.ToNative() ?? default;
        return on.NewArray<TReal>((out values) => SolverApi.EighValues(on.StreamHandle, a.Handle, settings.Handle, out values));
    }

    /// <summary>Writes the eigenvalues to a given array.</summary>
    public void EighValues<T>(DeviceArray<T> a, DeviceArray values, DenseOptions? options = null) where T : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        Check(SolverApi.EighValuesInto(on.StreamHandle, a.Handle, settings.Handle, values.Handle), on, a, values);
    }
}
