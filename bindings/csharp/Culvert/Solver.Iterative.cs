using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

public sealed partial class Solver
{
    /// <summary>Iterates by conjugate gradients, for a symmetric or Hermitian definite matrix.</summary>
    public IterationResult<T> Cg<T>(SparseMatrix a, DeviceArray<T> b, IterationOptions? options = null, CancellationToken cancellationToken = default)
        where T : unmanaged => Iterate(IterativeMethod.Cg, a, b, options, cancellationToken);

    /// <summary>Iterates by conjugate gradients, for a symmetric or Hermitian definite matrix, into a given x.</summary>
    public IterationResult<T> Cg<T>(SparseMatrix a, DeviceArray<T> b, DeviceArray<T> x, IterationOptions? options = null,
        CancellationToken cancellationToken = default) where T : unmanaged => Iterate(IterativeMethod.Cg, a, b, x, options, cancellationToken);

    /// <summary>Iterates by BiCGSTAB.</summary>
    public IterationResult<T> Bicgstab<T>(SparseMatrix a, DeviceArray<T> b, IterationOptions? options = null,
        CancellationToken cancellationToken = default) where T : unmanaged => Iterate(IterativeMethod.Bicgstab, a, b, options, cancellationToken);

    /// <summary>Iterates by BiCGSTAB, into a given x.</summary>
    public IterationResult<T> Bicgstab<T>(SparseMatrix a, DeviceArray<T> b, DeviceArray<T> x, IterationOptions? options = null,
        CancellationToken cancellationToken = default) where T : unmanaged => Iterate(IterativeMethod.Bicgstab, a, b, x, options, cancellationToken);

    /// <summary>Iterates by restarted GMRES.</summary>
    public IterationResult<T> Gmres<T>(SparseMatrix a, DeviceArray<T> b, IterationOptions? options = null, CancellationToken cancellationToken = default)
        where T : unmanaged => Iterate(IterativeMethod.Gmres, a, b, options, cancellationToken);

    /// <summary>Iterates by restarted GMRES, into a given x.</summary>
    public IterationResult<T> Gmres<T>(SparseMatrix a, DeviceArray<T> b, DeviceArray<T> x, IterationOptions? options = null,
        CancellationToken cancellationToken = default) where T : unmanaged => Iterate(IterativeMethod.Gmres, a, b, x, options, cancellationToken);

    /// <summary>Iterates by conjugate gradients, for a symmetric or Hermitian definite operator.</summary>
    public IterationResult<T> Cg<T>(LinearOperator a, DeviceArray<T> b, IterationOptions? options = null,
        CancellationToken cancellationToken = default) where T : unmanaged => Iterate(IterativeMethod.Cg, a, b, options, cancellationToken);

    /// <summary>Iterates by MINRES, for a symmetric or Hermitian matrix that need not be definite.</summary>
    public IterationResult<T> Minres<T>(LinearOperator a, DeviceArray<T> b, IterationOptions? options = null,
        CancellationToken cancellationToken = default) where T : unmanaged => Iterate(IterativeMethod.Minres, a, b, options, cancellationToken);

    /// <summary>Iterates by MINRES, into a given x.</summary>
    public IterationResult<T> Minres<T>(LinearOperator a, DeviceArray<T> b, DeviceArray<T> x, IterationOptions? options = null,
        CancellationToken cancellationToken = default) where T : unmanaged => Iterate(IterativeMethod.Minres, a, b, x, options, cancellationToken);

    /// <summary>Iterates by BiCGSTAB.</summary>
    public IterationResult<T> Bicgstab<T>(LinearOperator a, DeviceArray<T> b, IterationOptions? options = null,
        CancellationToken cancellationToken = default) where T : unmanaged => Iterate(IterativeMethod.Bicgstab, a, b, options, cancellationToken);

    /// <summary>Iterates by restarted GMRES.</summary>
    public IterationResult<T> Gmres<T>(LinearOperator a, DeviceArray<T> b, IterationOptions? options = null,
        CancellationToken cancellationToken = default) where T : unmanaged => Iterate(IterativeMethod.Gmres, a, b, options, cancellationToken);

    /// <summary>Iterates by flexible GMRES, for a preconditioner that changes from step to step.</summary>
    public IterationResult<T> Fgmres<T>(LinearOperator a, DeviceArray<T> b, IterationOptions? options = null,
        CancellationToken cancellationToken = default) where T : unmanaged => Iterate(IterativeMethod.Fgmres, a, b, options, cancellationToken);

    /// <summary>Iterates by flexible GMRES, into a given x.</summary>
    public IterationResult<T> Fgmres<T>(LinearOperator a, DeviceArray<T> b, DeviceArray<T> x, IterationOptions? options = null,
        CancellationToken cancellationToken = default) where T : unmanaged => Iterate(IterativeMethod.Fgmres, a, b, x, options, cancellationToken);

    /// <summary>Iterates by LSMR, to the least-squares solution for a matrix of any shape and rank.</summary>
    public IterationResult<T> Lsmr<T>(LinearOperator a, DeviceArray<T> b, IterationOptions? options = null,
        CancellationToken cancellationToken = default) where T : unmanaged => Iterate(IterativeMethod.Lsmr, a, b, options, cancellationToken);

    /// <summary>Iterates by LSMR, into a given x.</summary>
    public IterationResult<T> Lsmr<T>(LinearOperator a, DeviceArray<T> b, DeviceArray<T> x, IterationOptions? options = null,
        CancellationToken cancellationToken = default) where T : unmanaged => Iterate(IterativeMethod.Lsmr, a, b, x, options, cancellationToken);

    /// <inheritdoc cref="Iterate{T}(IterativeMethod, LinearOperator, DeviceArray{T}, IterationOptions?, CancellationToken)"/>
    public IterationResult<T> Iterate<T>(IterativeMethod method, SparseMatrix a, DeviceArray<T> b, IterationOptions? options = null,
        CancellationToken cancellationToken = default) where T : unmanaged => Iterate(method, LinearOperator.Of(a), b, options, cancellationToken);

    /// <inheritdoc cref="Iterate{T}(IterativeMethod, LinearOperator, DeviceArray{T}, DeviceArray{T}, IterationOptions?, CancellationToken)"/>
    public IterationResult<T> Iterate<T>(IterativeMethod method, SparseMatrix a, DeviceArray<T> b, DeviceArray<T> x, IterationOptions? options = null,
        CancellationToken cancellationToken = default) where T : unmanaged => Iterate(method, LinearOperator.Of(a), b, x, options, cancellationToken);

    /// <summary>
    /// Makes the solution of a x = b for a vector b, or for each column of a matrix. Unless the true relative residual meets the tolerance, it throws
    /// <see cref="NotConvergedException"/>, which has the last iterate. A token that is cancelled under way gives an
    /// <see cref="OperationCanceledException"/> with that as its inner exception. The token is looked at every
    /// <see cref="IterationOptions.ProgressSteps"/> steps, which on a GPU with no callback is by default 32.
    /// </summary>
    public IterationResult<T> Iterate<T>(IterativeMethod method, LinearOperator a, DeviceArray<T> b, IterationOptions? options = null,
        CancellationToken cancellationToken = default) where T : unmanaged
    {
        // A warm start reads x.
        DeviceArray<T> x = on.Zeros<T>([a.Columns, .. b.Shape.Skip(1)]);
        try
        {
            IterationResult<T> result = Iterate(method, a, b, x, options, cancellationToken);
            return new(x, result.Steps, result.Residual, ownsX: true);
        }
        catch (Exception failure)
        {
            if (failure.GetBaseException() is not NotConvergedException stopped || stopped.LastIterate != x)
            {
                x.Dispose();
            }
            throw;
        }
    }

    /// <summary>Writes the solution of a x = b to a given x, which for a warm start holds the first guess.</summary>
    public IterationResult<T> Iterate<T>(IterativeMethod method, LinearOperator a, DeviceArray<T> b, DeviceArray<T> x,
        IterationOptions? options = null, CancellationToken cancellationToken = default) where T : unmanaged
    {
        cancellationToken.ThrowIfCancellationRequested();
        options = cancellationToken.CanBeCanceled ? (options ?? new()).Watching(on.IsOnHost, cancellationToken) : options;
        using NativeOptions settings = options?.ToNative() ?? default;
        using LinearOperator.Lent matrix = LinearOperator.Lend(a, on), inverse = LinearOperator.Lend(options?.Preconditioner, options?.PreconditionWith, on);
        try
        {
            int status = SolverApi.Iterate(on.StreamHandle, (int)method, matrix.Handle, b.Handle, inverse.Handle, settings.Handle,
                options?.Progress, x.Handle, out long steps, out double residual);
            Check(status, on, a, b, x, options);
            return new(x, steps, residual, ownsX: false);
        }
        // One that a solve inside the callback threw keeps its own iterate.
        catch (NotConvergedException failure) when (failure.LastIterate is null)
        {
            failure.LastIterate = x;
            if (failure.Status == ErrorStatus.Cancelled && cancellationToken.IsCancellationRequested)
            {
                throw new OperationCanceledException(failure.Message, failure, cancellationToken);
            }
            throw;
        }
    }
}
