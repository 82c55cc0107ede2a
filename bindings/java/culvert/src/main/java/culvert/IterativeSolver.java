package culvert;

import culvert.flat.SolverApi;
import java.util.stream.Stream;

/** The iterative methods of {@link Solver}. */
abstract class IterativeSolver extends SolverForwarders {
    IterativeSolver(DeviceStream on) {
        super(on);
    }

    /** {@link #iterate} by conjugate gradients, for a symmetric or Hermitian definite matrix. */
    public IterationResult cg(SparseMatrix a, DeviceArray b) {
        return cg(a, b, IterationOptions.DEFAULTS);
    }

    /** {@link #iterate} by conjugate gradients, for a symmetric or Hermitian definite matrix, with options. */
    public IterationResult cg(SparseMatrix a, DeviceArray b, IterationOptions options) {
        return iterate(IterativeMethod.CG, a, b, options);
    }

    /** {@link #cg(SparseMatrix, DeviceArray)} into a given {@code x}. */
    public IterationResult cg(SparseMatrix a, DeviceArray b, DeviceArray x) {
        return cg(a, b, x, IterationOptions.DEFAULTS);
    }

    /**
     * {@link #iterate} by conjugate gradients, for a symmetric or Hermitian definite matrix, into a given {@code x}.
     */
    public IterationResult cg(SparseMatrix a, DeviceArray b, DeviceArray x, IterationOptions options) {
        return iterate(IterativeMethod.CG, a, b, x, options);
    }

    /** {@link #iterate} by BiCGSTAB. */
    public IterationResult bicgstab(SparseMatrix a, DeviceArray b) {
        return bicgstab(a, b, IterationOptions.DEFAULTS);
    }

    /** {@link #iterate} by BiCGSTAB, with options. */
    public IterationResult bicgstab(SparseMatrix a, DeviceArray b, IterationOptions options) {
        return iterate(IterativeMethod.BICGSTAB, a, b, options);
    }

    /** {@link #bicgstab(SparseMatrix, DeviceArray)} into a given {@code x}. */
    public IterationResult bicgstab(SparseMatrix a, DeviceArray b, DeviceArray x) {
        return bicgstab(a, b, x, IterationOptions.DEFAULTS);
    }

    /** {@link #iterate} by BiCGSTAB, into a given {@code x}. */
    public IterationResult bicgstab(SparseMatrix a, DeviceArray b, DeviceArray x, IterationOptions options) {
        return iterate(IterativeMethod.BICGSTAB, a, b, x, options);
    }

    /** {@link #iterate} by restarted GMRES. */
    public IterationResult gmres(SparseMatrix a, DeviceArray b) {
        return gmres(a, b, IterationOptions.DEFAULTS);
    }

    /** {@link #iterate} by restarted GMRES, with options. */
    public IterationResult gmres(SparseMatrix a, DeviceArray b, IterationOptions options) {
        return iterate(IterativeMethod.GMRES, a, b, options);
    }

    /** {@link #gmres(SparseMatrix, DeviceArray)} into a given {@code x}. */
    public IterationResult gmres(SparseMatrix a, DeviceArray b, DeviceArray x) {
        return gmres(a, b, x, IterationOptions.DEFAULTS);
    }

    /** {@link #iterate} by restarted GMRES, into a given {@code x}. */
    public IterationResult gmres(SparseMatrix a, DeviceArray b, DeviceArray x, IterationOptions options) {
        return iterate(IterativeMethod.GMRES, a, b, x, options);
    }

    /** {@link #iterate} by conjugate gradients, for a symmetric or Hermitian definite operator. */
    public IterationResult cg(LinearOperator a, DeviceArray b) {
        return cg(a, b, IterationOptions.DEFAULTS);
    }

    /** {@link #cg(LinearOperator, DeviceArray)} with options. */
    public IterationResult cg(LinearOperator a, DeviceArray b, IterationOptions options) {
        return iterate(IterativeMethod.CG, a, b, options);
    }

    /** {@link #iterate} by MINRES, for a symmetric or Hermitian matrix that need not be definite. */
    public IterationResult minres(LinearOperator a, DeviceArray b) {
        return minres(a, b, IterationOptions.DEFAULTS);
    }

    /** {@link #minres(LinearOperator, DeviceArray)} with options. */
    public IterationResult minres(LinearOperator a, DeviceArray b, IterationOptions options) {
        return iterate(IterativeMethod.MINRES, a, b, options);
    }

    /** {@link #minres(LinearOperator, DeviceArray)} into a given {@code x}. */
    public IterationResult minres(LinearOperator a, DeviceArray b, DeviceArray x) {
        return minres(a, b, x, IterationOptions.DEFAULTS);
    }

    /** {@link #minres(LinearOperator, DeviceArray)} into a given {@code x}, with options. */
    public IterationResult minres(LinearOperator a, DeviceArray b, DeviceArray x, IterationOptions options) {
        return iterate(IterativeMethod.MINRES, a, b, x, options);
    }

    /** {@link #iterate} by BiCGSTAB. */
    public IterationResult bicgstab(LinearOperator a, DeviceArray b) {
        return bicgstab(a, b, IterationOptions.DEFAULTS);
    }

    /** {@link #bicgstab(LinearOperator, DeviceArray)} with options. */
    public IterationResult bicgstab(LinearOperator a, DeviceArray b, IterationOptions options) {
        return iterate(IterativeMethod.BICGSTAB, a, b, options);
    }

    /** {@link #iterate} by restarted GMRES. */
    public IterationResult gmres(LinearOperator a, DeviceArray b) {
        return gmres(a, b, IterationOptions.DEFAULTS);
    }

    /** {@link #gmres(LinearOperator, DeviceArray)} with options. */
    public IterationResult gmres(LinearOperator a, DeviceArray b, IterationOptions options) {
        return iterate(IterativeMethod.GMRES, a, b, options);
    }

    /** {@link #iterate} by flexible GMRES, for a preconditioner that changes from step to step. */
    public IterationResult fgmres(LinearOperator a, DeviceArray b) {
        return fgmres(a, b, IterationOptions.DEFAULTS);
    }

    /** {@link #fgmres(LinearOperator, DeviceArray)} with options. */
    public IterationResult fgmres(LinearOperator a, DeviceArray b, IterationOptions options) {
        return iterate(IterativeMethod.FGMRES, a, b, options);
    }

    /** {@link #fgmres(LinearOperator, DeviceArray)} into a given {@code x}. */
    public IterationResult fgmres(LinearOperator a, DeviceArray b, DeviceArray x) {
        return fgmres(a, b, x, IterationOptions.DEFAULTS);
    }

    /** {@link #fgmres(LinearOperator, DeviceArray)} into a given {@code x}, with options. */
    public IterationResult fgmres(LinearOperator a, DeviceArray b, DeviceArray x, IterationOptions options) {
        return iterate(IterativeMethod.FGMRES, a, b, x, options);
    }

    /** {@link #iterate} by LSMR, to the least-squares solution for a matrix of any shape and rank. */
    public IterationResult lsmr(LinearOperator a, DeviceArray b) {
        return lsmr(a, b, IterationOptions.DEFAULTS);
    }

    /** {@link #lsmr(LinearOperator, DeviceArray)} with options. */
    public IterationResult lsmr(LinearOperator a, DeviceArray b, IterationOptions options) {
        return iterate(IterativeMethod.LSMR, a, b, options);
    }

    /** {@link #lsmr(LinearOperator, DeviceArray)} into a given {@code x}. */
    public IterationResult lsmr(LinearOperator a, DeviceArray b, DeviceArray x) {
        return lsmr(a, b, x, IterationOptions.DEFAULTS);
    }

    /** {@link #lsmr(LinearOperator, DeviceArray)} into a given {@code x}, with options. */
    public IterationResult lsmr(LinearOperator a, DeviceArray b, DeviceArray x, IterationOptions options) {
        return iterate(IterativeMethod.LSMR, a, b, x, options);
    }

    /** {@link #iterate(IterativeMethod, LinearOperator, DeviceArray, IterationOptions)} for a sparse matrix. */
    public IterationResult iterate(IterativeMethod method, SparseMatrix a, DeviceArray b, IterationOptions options) {
        return iterate(method, (LinearOperator) a, b, options);
    }

    /**
     * {@link #iterate(IterativeMethod, LinearOperator, DeviceArray, DeviceArray, IterationOptions)} for a sparse
     * matrix.
     */
    public IterationResult iterate(
            IterativeMethod method, SparseMatrix a, DeviceArray b, DeviceArray x, IterationOptions options) {
        return iterate(method, (LinearOperator) a, b, x, options);
    }

    /**
     * Makes the solution of a x = b for a vector {@code b}, or for each column of a matrix. Unless the true relative
     * residual meets the tolerance, it throws {@link NotConvergedException}, which has the last iterate.
     */
    public IterationResult iterate(IterativeMethod method, LinearOperator a, DeviceArray b, IterationOptions options) {
        long columns = Operands.columnsOf(a);
        // A warm start reads x.
        DeviceArray x = b.rank() == 2 ? on.zeros(b.type(), columns, b.shape()[1]) : on.zeros(b.type(), columns);
        try {
            IterationResult result = iterate(method, a, b, x, options);
            return new IterationResult(x, result.steps(), result.residual(), true);
        } catch (Throwable failure) {
            if (!(failure instanceof NotConvergedException stopped && stopped.lastIterate() == x)) {
                x.close();
            }
            throw failure;
        }
    }

    /** Writes the solution of a x = b to a given {@code x}, which for a warm start holds the first guess. */
    public IterationResult iterate(
            IterativeMethod method, LinearOperator a, DeviceArray b, DeviceArray x, IterationOptions options) {
        if (options.progress == null && mayGoAside(a, options.preconditionWith)) {
            return Waits.aside(() -> iterate(method, a, b, x, options));
        }
        long[] steps = new long[1];
        try (Operands operands = new Operands(on, options)) {
            double residual = Calls.real(out -> SolverApi.iterate(
                    on.stream,
                    method.code,
                    operands.handle(a),
                    b.handle,
                    operands.handle(options.preconditioner, options.preconditionWith),
                    options.values.handle(),
                    options.progress,
                    x.handle,
                    steps,
                    out));
            return new IterationResult(x, steps[0], residual, false);
        } catch (NotConvergedException failure) {
            throw failure.leaving(x);
        }
    }

    /** Finds some eigenvalues of a symmetric or Hermitian matrix or operator, with their vectors. */
    public Eigenpairs eigsh(LinearOperator a, long count, Spectrum which) {
        return eigsh(a, count, which, EigenOptions.DEFAULTS);
    }

    /**
     * Finds some eigenvalues with options, which may give a mass matrix or a shift.
     *
     * @throws NotConvergedException if the step limit is reached first
     */
    public Eigenpairs eigsh(LinearOperator a, long count, Spectrum which, EigenOptions options) {
        if (mayGoAside(a, options.mass, options.preconditionWith)) {
            return Waits.aside(() -> eigsh(a, count, which, options));
        }
        long[][] made = new long[3][1];
        try (Operands operands = new Operands(on, options)) {
            long steps = Calls.integer(out -> SolverApi.eigsh(
                    on.stream,
                    operands.handle(a),
                    operands.handle(options.mass),
                    count,
                    which.code,
                    operands.handle(options.preconditioner, options.preconditionWith),
                    options.values.handle(),
                    made[0],
                    made[1],
                    made[2],
                    out));
            return new Eigenpairs(adopted(made[0]), adopted(made[1]), adopted(made[2]), steps);
        }
    }

    /** Finds the largest singular values of a matrix or an operator, with their vectors. */
    public TruncatedSvd svds(LinearOperator a, long count) {
        return svds(a, count, SvdsOptions.DEFAULTS);
    }

    /**
     * Finds the largest singular values, with options.
     *
     * @throws NotConvergedException if the step limit is reached first
     */
    public TruncatedSvd svds(LinearOperator a, long count, SvdsOptions options) {
        if (mayGoAside(a)) {
            return Waits.aside(() -> svds(a, count, options));
        }
        long[][] made = new long[4][1];
        try (Operands operands = new Operands(on, options)) {
            long steps = Calls.integer(out -> SolverApi.svds(
                    on.stream,
                    operands.handle(a),
                    count,
                    options.values.handle(),
                    made[0],
                    made[1],
                    made[2],
                    made[3],
                    out));
            return new TruncatedSvd(adopted(made[0]), adopted(made[1]), adopted(made[2]), adopted(made[3]), steps);
        }
    }

    /** A program's callbacks run on the thread that called. */
    private static boolean mayGoAside(LinearOperator... operators) {
        return Waits.holdCarrier() && Stream.of(operators).noneMatch(FunctionOperator.class::isInstance);
    }

    private DeviceArray adopted(long[] handle) {
        return new DeviceArray(handle[0], on.context());
    }
}
