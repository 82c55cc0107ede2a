package culvert;

import static culvert.Calls.check;
import static culvert.Calls.newHandle;

import culvert.flat.SolverApi;

/**
 * Direct solvers on one stream. Factoring waits, leaves the matrix as it is, and throws {@link SingularException} if
 * the estimated reciprocal condition after scaling is below the type's epsilon.
 */
public final class Solver {
    private static final SolverOptions DEFAULTS = new SolverOptions();

    private final DeviceStream on;

    Solver(DeviceStream on) {
        this.on = on;
    }

    /** Factors a dense matrix by the method that suits it. */
    public Factorization factor(DeviceArray a) {
        return factor(a, SolverMethod.AUTO, DEFAULTS);
    }

    /** Factors a dense matrix by a method, with options. */
    public Factorization factor(DeviceArray a, SolverMethod method, SolverOptions options) {
        long made = options.values.during(
                settings -> newHandle(out -> SolverApi.factorDense(on.stream, a.handle, method.code, settings, out)));
        return new Factorization(made, on.context());
    }

    /** Factors a sparse matrix by the method that suits it. */
    public Factorization factor(SparseMatrix a) {
        return factor(a, SolverMethod.AUTO, DEFAULTS);
    }

    /** Factors a sparse matrix by a method, with options. */
    public Factorization factor(SparseMatrix a, SolverMethod method, SolverOptions options) {
        long made = options.values.during(
                settings -> newHandle(out -> SolverApi.factorSparse(on.stream, a.handle, method.code, settings, out)));
        return new Factorization(made, on.context());
    }

    /** Factors a symmetric or Hermitian positive definite matrix. */
    public Factorization cholesky(DeviceArray a) {
        return factor(a, SolverMethod.CHOLESKY, DEFAULTS);
    }

    /** Factors a symmetric or Hermitian positive definite matrix. */
    public Factorization cholesky(SparseMatrix a) {
        return factor(a, SolverMethod.CHOLESKY, DEFAULTS);
    }

    /** Factors a square matrix, with row pivoting. */
    public Factorization lu(DeviceArray a) {
        return factor(a, SolverMethod.LU, DEFAULTS);
    }

    /** Factors a square matrix, with row pivoting. */
    public Factorization lu(SparseMatrix a) {
        return factor(a, SolverMethod.LU, DEFAULTS);
    }

    /** Factors a matrix of any shape and full rank. */
    public Factorization qr(DeviceArray a) {
        return factor(a, SolverMethod.QR, DEFAULTS);
    }

    /** Factors a matrix of any shape and full rank. */
    public Factorization qr(SparseMatrix a) {
        return factor(a, SolverMethod.QR, DEFAULTS);
    }

    /**
     * Makes the solution of A x = b: by least squares if A is tall, and the smallest if it is wide. {@code b} is a
     * vector, or a matrix with one right-hand side in each column.
     */
    public DeviceArray solve(Factorization factorization, DeviceArray b) {
        return on.newArray(out -> SolverApi.solve(on.stream, factorization.handle, b.handle, out));
    }

    /** Writes the solution of A x = b to {@code x}, which may be {@code b} itself. */
    public void solve(Factorization factorization, DeviceArray b, DeviceArray x) {
        check(SolverApi.solveInto(on.stream, factorization.handle, b.handle, x.handle), on, factorization, b, x);
    }

    /** Factors a dense matrix and solves with it once. */
    public DeviceArray solve(DeviceArray a, DeviceArray b) {
        try (Factorization factorization = factor(a)) {
            return solve(factorization, b);
        }
    }

    /** Factors a sparse matrix and solves with it once. */
    public DeviceArray solve(SparseMatrix a, DeviceArray b) {
        try (Factorization factorization = factor(a)) {
            return solve(factorization, b);
        }
    }
}
