package culvert;

import static culvert.Calls.check;

import culvert.flat.Scalar;
import culvert.flat.SolverApi;

/**
 * Direct and iterative solvers, and dense algebra, on one stream. Each leaves its inputs as they are, and all but a
 * solve with a factorization or a preconditioner wait. Factoring throws {@link SingularException} if the estimated
 * reciprocal condition after scaling is below the type's epsilon.
 */
public final class Solver extends SolverForwarders {
    Solver(DeviceStream on) {
        super(on);
    }

    /** Factors a symmetric or Hermitian positive definite matrix. */
    public Factorization cholesky(DeviceArray a) {
        return factor(a, SolverMethod.CHOLESKY, SolverOptions.DEFAULTS);
    }

    /** Factors a symmetric or Hermitian positive definite matrix. */
    public Factorization cholesky(SparseMatrix a) {
        return factor(a, SolverMethod.CHOLESKY, SolverOptions.DEFAULTS);
    }

    /** Factors any symmetric, Hermitian or complex symmetric matrix. */
    public Factorization ldl(DeviceArray a) {
        return factor(a, SolverMethod.LDL, SolverOptions.DEFAULTS);
    }

    /** Factors any symmetric, Hermitian or complex symmetric matrix. */
    public Factorization ldl(SparseMatrix a) {
        return factor(a, SolverMethod.LDL, SolverOptions.DEFAULTS);
    }

    /** Factors a square matrix, with pivoting. */
    public Factorization lu(DeviceArray a) {
        return factor(a, SolverMethod.LU, SolverOptions.DEFAULTS);
    }

    /** Factors a square matrix, with pivoting. */
    public Factorization lu(SparseMatrix a) {
        return factor(a, SolverMethod.LU, SolverOptions.DEFAULTS);
    }

    /** Factors a matrix of any shape and full rank. */
    public Factorization qr(DeviceArray a) {
        return factor(a, SolverMethod.QR, SolverOptions.DEFAULTS);
    }

    /** Factors a matrix of any shape and full rank. */
    public Factorization qr(SparseMatrix a) {
        return factor(a, SolverMethod.QR, SolverOptions.DEFAULTS);
    }

    /** Factors a sparse matrix and solves with it once. */
    public DeviceArray solve(SparseMatrix a, DeviceArray b) {
        try (Factorization factorization = factor(a)) {
            return solve(factorization, b);
        }
    }

    /** Makes the least-squares solution for a matrix of any shape and rank. {@code b} is a vector or a matrix. */
    public LeastSquares leastSquares(DeviceArray a, DeviceArray b) {
        return leastSquares(a, b, DenseOptions.DEFAULTS);
    }

    /** Makes the least-squares solution for a matrix of any shape and rank, with options. */
    public LeastSquares leastSquares(DeviceArray a, DeviceArray b, DenseOptions options) {
        long[] rank = new long[1];
        DeviceArray x = on.newArray(
                out -> SolverApi.leastSquares(on.stream, a.handle, b.handle, options.values.handle(), out, rank));
        return new LeastSquares(x, rank[0]);
    }

    /** The determinant of a real square matrix. */
    public double determinant(DeviceArray a) {
        return Scalars.real(determinantScalar(a), "solver.determinant: a is complex; use determinantComplex");
    }

    /** The determinant of any square matrix. */
    public ComplexNumber determinantComplex(DeviceArray a) {
        return ComplexNumber.of(determinantScalar(a));
    }

    /** The determinant as a sign and a logarithm. */
    public LogDeterminant logDeterminant(DeviceArray a) {
        Scalar[] sign = new Scalar[1];
        double logarithm = Calls.real(out -> SolverApi.logDeterminant(on.stream, a.handle, sign, out));
        return new LogDeterminant(ComplexNumber.of(sign[0]), logarithm);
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

    /** {@link #iterate} by MINRES, for a symmetric or Hermitian matrix that need not be definite. */
    public IterationResult minres(SparseMatrix a, DeviceArray b) {
        return minres(a, b, IterationOptions.DEFAULTS);
    }

    /** {@link #iterate} by MINRES, with options. */
    public IterationResult minres(SparseMatrix a, DeviceArray b, IterationOptions options) {
        return iterate(IterativeMethod.MINRES, a, b, options);
    }

    /** {@link #minres(SparseMatrix, DeviceArray)} into a given {@code x}. */
    public IterationResult minres(SparseMatrix a, DeviceArray b, DeviceArray x) {
        return minres(a, b, x, IterationOptions.DEFAULTS);
    }

    /** {@link #iterate} by MINRES, into a given {@code x}. */
    public IterationResult minres(SparseMatrix a, DeviceArray b, DeviceArray x, IterationOptions options) {
        return iterate(IterativeMethod.MINRES, a, b, x, options);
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

    /**
     * Makes the solution of a x = b for a vector {@code b}. Unless the true relative residual meets the tolerance, it
     * throws {@link NotConvergedException}, which has the last iterate.
     */
    public IterationResult iterate(IterativeMethod method, SparseMatrix a, DeviceArray b, IterationOptions options) {
        // A warm start reads x.
        DeviceArray x = on.zeros(b.type(), b.shape());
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

    /**
     * Writes the solution of a x = b for a vector {@code b} to a given {@code x}, which for a warm start holds the
     * first guess.
     */
    public IterationResult iterate(
            IterativeMethod method, SparseMatrix a, DeviceArray b, DeviceArray x, IterationOptions options) {
        long preconditioner = options.preconditioner != null ? options.preconditioner.handle : 0;
        long[] steps = new long[1];
        try {
            double residual = Calls.real(out -> SolverApi.iterate(
                    on.stream,
                    method.code,
                    a.handle,
                    b.handle,
                    preconditioner,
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

    private Scalar determinantScalar(DeviceArray a) {
        Scalar[] determinant = new Scalar[1];
        check(SolverApi.determinant(on.stream, a.handle, determinant), on, a);
        return determinant[0];
    }
}
