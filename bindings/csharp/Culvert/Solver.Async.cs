namespace Culvert;

public sealed partial class Solver
{
    /// <summary>Starts <see cref="Cholesky(DeviceArray)"/>, and returns at once.</summary>
    public Task<Factorization> CholeskyAsync(DeviceArray a, CancellationToken cancellationToken = default) =>
        Tasks.Making(on, own => own.Solver.Cholesky(a), [a.Handle], cancellationToken);

    /// <summary>Starts <see cref="Cholesky(SparseMatrix)"/>, and returns at once.</summary>
    public Task<Factorization> CholeskyAsync(SparseMatrix a, CancellationToken cancellationToken = default) =>
        Tasks.Making(on, own => own.Solver.Cholesky(a), [a.Handle], cancellationToken);

    /// <summary>Starts <see cref="Ldl(DeviceArray)"/>, and returns at once.</summary>
    public Task<Factorization> LdlAsync(DeviceArray a, CancellationToken cancellationToken = default) =>
        Tasks.Making(on, own => own.Solver.Ldl(a), [a.Handle], cancellationToken);

    /// <summary>Starts <see cref="Ldl(SparseMatrix)"/>, and returns at once.</summary>
    public Task<Factorization> LdlAsync(SparseMatrix a, CancellationToken cancellationToken = default) =>
        Tasks.Making(on, own => own.Solver.Ldl(a), [a.Handle], cancellationToken);

    /// <summary>Starts <see cref="Lu(DeviceArray)"/>, and returns at once.</summary>
    public Task<Factorization> LuAsync(DeviceArray a, CancellationToken cancellationToken = default) =>
        Tasks.Making(on, own => own.Solver.Lu(a), [a.Handle], cancellationToken);

    /// <summary>Starts <see cref="Lu(SparseMatrix)"/>, and returns at once.</summary>
    public Task<Factorization> LuAsync(SparseMatrix a, CancellationToken cancellationToken = default) =>
        Tasks.Making(on, own => own.Solver.Lu(a), [a.Handle], cancellationToken);

    /// <summary>Starts <see cref="Qr(DeviceArray)"/>, and returns at once.</summary>
    public Task<Factorization> QrAsync(DeviceArray a, CancellationToken cancellationToken = default) =>
        Tasks.Making(on, own => own.Solver.Qr(a), [a.Handle], cancellationToken);

    /// <summary>Starts <see cref="Qr(SparseMatrix)"/>, and returns at once.</summary>
    public Task<Factorization> QrAsync(SparseMatrix a, CancellationToken cancellationToken = default) =>
        Tasks.Making(on, own => own.Solver.Qr(a), [a.Handle], cancellationToken);

    /// <summary>Starts <see cref="Solve{T}(SparseMatrix, DeviceArray{T})"/>, and returns at once.</summary>
    public Task<DeviceArray<T>> SolveAsync<T>(SparseMatrix a, DeviceArray<T> b, CancellationToken cancellationToken = default) where T : unmanaged =>
        Tasks.Making(on, own => own.Solver.Solve<T>(a, b), [a.Handle, b.Handle], cancellationToken);

    /// <summary>Starts <see cref="LeastSquares{T}(DeviceArray{T}, DeviceArray{T}, DenseOptions?)"/>, and returns at once.</summary>
    public Task<LeastSquares<T>> LeastSquaresAsync<T>(DeviceArray<T> a, DeviceArray<T> b, DenseOptions? options = null,
        CancellationToken cancellationToken = default) where T : unmanaged =>
        Tasks.Making(on, own => own.Solver.LeastSquares<T>(a, b, options), [a.Handle, b.Handle], cancellationToken);

    /// <summary>Starts to iterate by <see cref="IterativeMethod.Cg"/>, and returns at once.</summary>
    public Task<IterationResult<T>> CgAsync<T>(LinearOperator a, DeviceArray<T> b, IterationOptions? options = null,
        CancellationToken cancellationToken = default) where T : unmanaged => IterateAsync(IterativeMethod.Cg, a, b, options, cancellationToken);

    /// <summary>Starts to iterate by <see cref="IterativeMethod.Minres"/>, and returns at once.</summary>
    public Task<IterationResult<T>> MinresAsync<T>(LinearOperator a, DeviceArray<T> b, IterationOptions? options = null,
        CancellationToken cancellationToken = default) where T : unmanaged => IterateAsync(IterativeMethod.Minres, a, b, options, cancellationToken);

    /// <summary>Starts to iterate by <see cref="IterativeMethod.Bicgstab"/>, and returns at once.</summary>
    public Task<IterationResult<T>> BicgstabAsync<T>(LinearOperator a, DeviceArray<T> b, IterationOptions? options = null,
        CancellationToken cancellationToken = default) where T : unmanaged => IterateAsync(IterativeMethod.Bicgstab, a, b, options, cancellationToken);

    /// <summary>Starts to iterate by <see cref="IterativeMethod.Gmres"/>, and returns at once.</summary>
    public Task<IterationResult<T>> GmresAsync<T>(LinearOperator a, DeviceArray<T> b, IterationOptions? options = null,
        CancellationToken cancellationToken = default) where T : unmanaged => IterateAsync(IterativeMethod.Gmres, a, b, options, cancellationToken);

    /// <summary>Starts to iterate by <see cref="IterativeMethod.Fgmres"/>, and returns at once.</summary>
    public Task<IterationResult<T>> FgmresAsync<T>(LinearOperator a, DeviceArray<T> b, IterationOptions? options = null,
        CancellationToken cancellationToken = default) where T : unmanaged => IterateAsync(IterativeMethod.Fgmres, a, b, options, cancellationToken);

    /// <summary>Starts to iterate by <see cref="IterativeMethod.Lsmr"/>, and returns at once.</summary>
    public Task<IterationResult<T>> LsmrAsync<T>(LinearOperator a, DeviceArray<T> b, IterationOptions? options = null,
        CancellationToken cancellationToken = default) where T : unmanaged => IterateAsync(IterativeMethod.Lsmr, a, b, options, cancellationToken);

    /// <summary>
    /// Starts <see cref="Iterate{T}(IterativeMethod, LinearOperator, DeviceArray{T}, IterationOptions?, CancellationToken)"/>, and returns at once.
    /// </summary>
    public Task<IterationResult<T>> IterateAsync<T>(IterativeMethod method, LinearOperator a, DeviceArray<T> b, IterationOptions? options = null,
        CancellationToken cancellationToken = default) where T : unmanaged =>
        Tasks.Making(on, own => own.Solver.Iterate<T>(method, a, b, options, CancellationToken.None),
            [a.Handle, b.Handle, options?.Preconditioner?.Handle ?? 0, options?.PreconditionWith?.Handle ?? 0], cancellationToken);

    /// <summary>
    /// Starts <see cref="Iterate{T}(IterativeMethod, LinearOperator, DeviceArray{T}, DeviceArray{T}, IterationOptions?, CancellationToken)"/>, and returns at once.
    /// </summary>
    public Task<IterationResult<T>> IterateAsync<T>(IterativeMethod method, LinearOperator a, DeviceArray<T> b, DeviceArray<T> x, IterationOptions? options = null,
        CancellationToken cancellationToken = default) where T : unmanaged =>
        Tasks.Changing(on, own => own.Solver.Iterate<T>(method, a, b, x, options, CancellationToken.None), x.Handle,
            [a.Handle, b.Handle, options?.Preconditioner?.Handle ?? 0, options?.PreconditionWith?.Handle ?? 0], cancellationToken);

    /// <summary>Starts to find some eigenvalues of a real symmetric matrix or operator, and returns at once.</summary>
    public Task<Eigenpairs<T, T>> EigshAsync<T>(LinearOperator a, long count, Spectrum which, EigenOptions? options = null,
        CancellationToken cancellationToken = default) where T : unmanaged => EigshAsync<T, T>(a, count, which, options, cancellationToken);

    /// <summary>Starts <see cref="Eigsh{T, TReal}(LinearOperator, long, Spectrum, EigenOptions?)"/>, and returns at once.</summary>
    public Task<Eigenpairs<T, TReal>> EigshAsync<T, TReal>(LinearOperator a, long count, Spectrum which, EigenOptions? options = null,
        CancellationToken cancellationToken = default) where T : unmanaged where TReal : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        return Tasks.Making(on, own => own.Solver.Eigsh<T, TReal>(a, count, which, options),
            [a.Handle, settings.Handle, options?.Mass?.Handle ?? 0, options?.Preconditioner?.Handle ?? 0, options?.PreconditionWith?.Handle ?? 0], cancellationToken);
    }

    /// <summary>Starts to find the largest singular values of a real matrix or operator, and returns at once.</summary>
    public Task<TruncatedSvd<T, T>> SvdsAsync<T>(LinearOperator a, long count, SvdsOptions? options = null,
        CancellationToken cancellationToken = default) where T : unmanaged => SvdsAsync<T, T>(a, count, options, cancellationToken);

    /// <summary>Starts <see cref="Svds{T, TReal}(LinearOperator, long, SvdsOptions?)"/>, and returns at once.</summary>
    public Task<TruncatedSvd<T, TReal>> SvdsAsync<T, TReal>(LinearOperator a, long count, SvdsOptions? options = null,
        CancellationToken cancellationToken = default) where T : unmanaged where TReal : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        return Tasks.Making(on, own => own.Solver.Svds<T, TReal>(a, count, options), [a.Handle, settings.Handle], cancellationToken);
    }
}
