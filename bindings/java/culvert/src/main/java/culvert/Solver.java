package culvert;

import static culvert.Calls.check;

import culvert.flat.Scalar;
import culvert.flat.SolverApi;

/**
 * Direct and iterative solvers, and dense algebra, on one stream. Each leaves its inputs as they are, and all but a
 * solve with a factorization or a preconditioner wait. Factoring throws {@link SingularException} if the estimated
 * reciprocal condition after scaling is below the type's epsilon.
 */
public final class Solver extends AsyncSolver {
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
        if (Waits.holdCarrier()) {
            return Waits.aside(() -> leastSquares(a, b, options));
        }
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
        if (Waits.holdCarrier()) {
            return Waits.aside(() -> logDeterminant(a));
        }
        Scalar[] sign = new Scalar[1];
        double logarithm = Calls.real(out -> SolverApi.logDeterminant(on.stream, a.handle, sign, out));
        return new LogDeterminant(ComplexNumber.of(sign[0]), logarithm);
    }

    private Scalar determinantScalar(DeviceArray a) {
        if (Waits.holdCarrier()) {
            return Waits.aside(() -> determinantScalar(a));
        }
        Scalar[] determinant = new Scalar[1];
        check(SolverApi.determinant(on.stream, a.handle, determinant), on, a);
        return determinant[0];
    }
}
