package culvert;

import java.util.concurrent.CompletableFuture;

/** The forms of {@link Solver}'s hand-written methods that run as tasks. */
abstract class AsyncSolver extends IterativeSolver {
    AsyncSolver(DeviceStream on) {
        super(on);
    }

    /** Starts {@link Solver#cholesky(DeviceArray)}, and returns at once. Cancelling the future stops the work. */
    public CompletableFuture<Factorization> choleskyAsync(DeviceArray a) {
        return Tasks.making(on, own -> own.solver().cholesky(a), a);
    }

    /** Starts {@link Solver#cholesky(SparseMatrix)}, and returns at once. Cancelling the future stops the work. */
    public CompletableFuture<Factorization> choleskyAsync(SparseMatrix a) {
        return Tasks.making(on, own -> own.solver().cholesky(a), a);
    }

    /** Starts {@link Solver#ldl(DeviceArray)}, and returns at once. Cancelling the future stops the work. */
    public CompletableFuture<Factorization> ldlAsync(DeviceArray a) {
        return Tasks.making(on, own -> own.solver().ldl(a), a);
    }

    /** Starts {@link Solver#ldl(SparseMatrix)}, and returns at once. Cancelling the future stops the work. */
    public CompletableFuture<Factorization> ldlAsync(SparseMatrix a) {
        return Tasks.making(on, own -> own.solver().ldl(a), a);
    }

    /** Starts {@link Solver#lu(DeviceArray)}, and returns at once. Cancelling the future stops the work. */
    public CompletableFuture<Factorization> luAsync(DeviceArray a) {
        return Tasks.making(on, own -> own.solver().lu(a), a);
    }

    /** Starts {@link Solver#lu(SparseMatrix)}, and returns at once. Cancelling the future stops the work. */
    public CompletableFuture<Factorization> luAsync(SparseMatrix a) {
        return Tasks.making(on, own -> own.solver().lu(a), a);
    }

    /** Starts {@link Solver#qr(DeviceArray)}, and returns at once. Cancelling the future stops the work. */
    public CompletableFuture<Factorization> qrAsync(DeviceArray a) {
        return Tasks.making(on, own -> own.solver().qr(a), a);
    }

    /** Starts {@link Solver#qr(SparseMatrix)}, and returns at once. Cancelling the future stops the work. */
    public CompletableFuture<Factorization> qrAsync(SparseMatrix a) {
        return Tasks.making(on, own -> own.solver().qr(a), a);
    }

    /**
     * Starts {@link Solver#solve(SparseMatrix, DeviceArray)}, and returns at once. Cancelling the future stops the
     * work.
     */
    public CompletableFuture<DeviceArray> solveAsync(SparseMatrix a, DeviceArray b) {
        return Tasks.making(on, own -> own.solver().solve(a, b), a, b);
    }

    /**
     * Starts {@link Solver#leastSquares(DeviceArray, DeviceArray)}, and returns at once. Cancelling the future stops
     * the work.
     */
    public CompletableFuture<LeastSquares> leastSquaresAsync(DeviceArray a, DeviceArray b) {
        return Tasks.making(on, own -> own.solver().leastSquares(a, b), a, b);
    }

    /**
     * Starts {@link Solver#leastSquares(DeviceArray, DeviceArray, DenseOptions)}, and returns at once. Cancelling the
     * future stops the work.
     */
    public CompletableFuture<LeastSquares> leastSquaresAsync(DeviceArray a, DeviceArray b, DenseOptions options) {
        return Tasks.making(on, own -> own.solver().leastSquares(a, b, options), a, b);
    }

    /** {@link #iterateAsync} by {@link IterativeMethod#CG}. */
    public CompletableFuture<IterationResult> cgAsync(LinearOperator a, DeviceArray b) {
        return cgAsync(a, b, IterationOptions.DEFAULTS);
    }

    /** {@link #iterateAsync} by {@link IterativeMethod#CG}, with options. */
    public CompletableFuture<IterationResult> cgAsync(LinearOperator a, DeviceArray b, IterationOptions options) {
        return iterateAsync(IterativeMethod.CG, a, b, options);
    }

    /** {@link #iterateAsync} by {@link IterativeMethod#MINRES}. */
    public CompletableFuture<IterationResult> minresAsync(LinearOperator a, DeviceArray b) {
        return minresAsync(a, b, IterationOptions.DEFAULTS);
    }

    /** {@link #iterateAsync} by {@link IterativeMethod#MINRES}, with options. */
    public CompletableFuture<IterationResult> minresAsync(LinearOperator a, DeviceArray b, IterationOptions options) {
        return iterateAsync(IterativeMethod.MINRES, a, b, options);
    }

    /** {@link #iterateAsync} by {@link IterativeMethod#BICGSTAB}. */
    public CompletableFuture<IterationResult> bicgstabAsync(LinearOperator a, DeviceArray b) {
        return bicgstabAsync(a, b, IterationOptions.DEFAULTS);
    }

    /** {@link #iterateAsync} by {@link IterativeMethod#BICGSTAB}, with options. */
    public CompletableFuture<IterationResult> bicgstabAsync(LinearOperator a, DeviceArray b, IterationOptions options) {
        return iterateAsync(IterativeMethod.BICGSTAB, a, b, options);
    }

    /** {@link #iterateAsync} by {@link IterativeMethod#GMRES}. */
    public CompletableFuture<IterationResult> gmresAsync(LinearOperator a, DeviceArray b) {
        return gmresAsync(a, b, IterationOptions.DEFAULTS);
    }

    /** {@link #iterateAsync} by {@link IterativeMethod#GMRES}, with options. */
    public CompletableFuture<IterationResult> gmresAsync(LinearOperator a, DeviceArray b, IterationOptions options) {
        return iterateAsync(IterativeMethod.GMRES, a, b, options);
    }

    /** {@link #iterateAsync} by {@link IterativeMethod#FGMRES}. */
    public CompletableFuture<IterationResult> fgmresAsync(LinearOperator a, DeviceArray b) {
        return fgmresAsync(a, b, IterationOptions.DEFAULTS);
    }

    /** {@link #iterateAsync} by {@link IterativeMethod#FGMRES}, with options. */
    public CompletableFuture<IterationResult> fgmresAsync(LinearOperator a, DeviceArray b, IterationOptions options) {
        return iterateAsync(IterativeMethod.FGMRES, a, b, options);
    }

    /** {@link #iterateAsync} by {@link IterativeMethod#LSMR}. */
    public CompletableFuture<IterationResult> lsmrAsync(LinearOperator a, DeviceArray b) {
        return lsmrAsync(a, b, IterationOptions.DEFAULTS);
    }

    /** {@link #iterateAsync} by {@link IterativeMethod#LSMR}, with options. */
    public CompletableFuture<IterationResult> lsmrAsync(LinearOperator a, DeviceArray b, IterationOptions options) {
        return iterateAsync(IterativeMethod.LSMR, a, b, options);
    }

    /**
     * Starts {@link Solver#iterate(IterativeMethod, LinearOperator, DeviceArray, IterationOptions)}, and returns at
     * once. Cancelling the future stops the work.
     */
    public CompletableFuture<IterationResult> iterateAsync(
            IterativeMethod method, LinearOperator a, DeviceArray b, IterationOptions options) {
        return Tasks.making(
                on,
                own -> own.solver().iterate(method, a, b, options),
                a,
                b,
                options.preconditioner,
                options.preconditionWith);
    }

    /**
     * Starts {@link Solver#iterate(IterativeMethod, LinearOperator, DeviceArray, DeviceArray, IterationOptions)}, and
     * returns at once. Cancelling the future stops the work.
     */
    public CompletableFuture<IterationResult> iterateAsync(
            IterativeMethod method, LinearOperator a, DeviceArray b, DeviceArray x, IterationOptions options) {
        return Tasks.changing(
                on,
                own -> own.solver().iterate(method, a, b, x, options),
                x,
                a,
                b,
                options.preconditioner,
                options.preconditionWith);
    }

    /**
     * Starts {@link Solver#eigsh(LinearOperator, long, Spectrum)}, and returns at once. Cancelling the future stops the
     * work.
     */
    public CompletableFuture<Eigenpairs> eigshAsync(LinearOperator a, long count, Spectrum which) {
        return Tasks.making(on, own -> own.solver().eigsh(a, count, which), a);
    }

    /**
     * Starts {@link Solver#eigsh(LinearOperator, long, Spectrum, EigenOptions)}, and returns at once. Cancelling the
     * future stops the work.
     */
    public CompletableFuture<Eigenpairs> eigshAsync(
            LinearOperator a, long count, Spectrum which, EigenOptions options) {
        return Tasks.making(
                on,
                own -> own.solver().eigsh(a, count, which, options),
                a,
                options.values,
                options.mass,
                options.preconditioner,
                options.preconditionWith);
    }

    /** Starts {@link Solver#svds(LinearOperator, long)}, and returns at once. Cancelling the future stops the work. */
    public CompletableFuture<TruncatedSvd> svdsAsync(LinearOperator a, long count) {
        return Tasks.making(on, own -> own.solver().svds(a, count), a);
    }

    /**
     * Starts {@link Solver#svds(LinearOperator, long, SvdsOptions)}, and returns at once. Cancelling the future stops
     * the work.
     */
    public CompletableFuture<TruncatedSvd> svdsAsync(LinearOperator a, long count, SvdsOptions options) {
        return Tasks.making(on, own -> own.solver().svds(a, count, options), a, options.values);
    }
}
