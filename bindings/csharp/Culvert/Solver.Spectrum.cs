using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

public sealed partial class Solver
{
    /// <summary>Finds some eigenvalues of a real symmetric matrix or operator, with their vectors.</summary>
    /// <exception cref="NotConvergedException">If the step limit is reached first.</exception>
    public Eigenpairs<T, T> Eigsh<T>(LinearOperator a, long count, Spectrum which, EigenOptions? options = null) where T : unmanaged =>
        Eigsh<T, T>(a, count, which, options);

    /// <summary>Finds some eigenvalues of a Hermitian matrix or operator. <c>TReal</c> is the type of the real part of <c>T</c>.</summary>
    /// <exception cref="NotConvergedException">If the step limit is reached first.</exception>
    public Eigenpairs<T, TReal> Eigsh<T, TReal>(LinearOperator a, long count, Spectrum which, EigenOptions? options = null)
        where T : unmanaged where TReal : unmanaged
    {
        Expect<T, TReal>(a);
        using NativeOptions settings = options?.ToNative() ?? default;
        using LinearOperator.Lent matrix = LinearOperator.Lend(a, on), mass = LinearOperator.Lend(options?.Mass, on),
            inverse = LinearOperator.Lend(options?.Preconditioner, options?.PreconditionWith, on);
        Check(SolverApi.Eigsh(on.StreamHandle, matrix.Handle, mass.Handle, count, (int)which, inverse.Handle, settings.Handle,
            out nint values, out nint vectors, out nint residuals, out long steps), on);
        return new(new(values, on.Context), new(vectors, on.Context), new(residuals, on.Context), steps);
    }

    /// <summary>Finds the largest singular values of a real matrix or operator, with their vectors.</summary>
    /// <exception cref="NotConvergedException">If the step limit is reached first.</exception>
    public TruncatedSvd<T, T> Svds<T>(LinearOperator a, long count, SvdsOptions? options = null) where T : unmanaged => Svds<T, T>(a, count, options);

    /// <summary>Finds the largest singular values of any matrix or operator. <c>TReal</c> is the type of the real part of <c>T</c>.</summary>
    /// <exception cref="NotConvergedException">If the step limit is reached first.</exception>
    public TruncatedSvd<T, TReal> Svds<T, TReal>(LinearOperator a, long count, SvdsOptions? options = null) where T : unmanaged where TReal : unmanaged
    {
        Expect<T, TReal>(a);
        using NativeOptions settings = options?.ToNative() ?? default;
        using LinearOperator.Lent matrix = LinearOperator.Lend(a, on);
        Check(SolverApi.Svds(on.StreamHandle, matrix.Handle, count, settings.Handle, out nint u, out nint s, out nint vh, out nint residuals,
            out long steps), on);
        return new(new(u, on.Context), new(s, on.Context), new(vh, on.Context), new(residuals, on.Context), steps);
    }

    private static void Expect<T, TReal>(LinearOperator a) where T : unmanaged where TReal : unmanaged
    {
        Element<T>.Expect(a.Type, "a");
        Element<TReal>.Expect(Element<T>.PartType, "a real part");
    }
}
