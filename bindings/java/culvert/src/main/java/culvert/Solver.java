package culvert;

import static culvert.Calls.check;
import static culvert.Calls.keeping;
import static culvert.Calls.newHandle;

import culvert.flat.Scalar;
import culvert.flat.SolverApi;

/**
 * Direct and iterative solvers, and dense algebra, on one stream. Each leaves its inputs as they are, and all but a
 * solve with a factorization or a preconditioner wait. Factoring throws {@link SingularException} if the estimated
 * reciprocal condition after scaling is below the type's epsilon.
 */
public final class Solver {
    private final DeviceStream on;

    Solver(DeviceStream on) {
        this.on = on;
    }

    /** Factors a dense matrix by the method that suits it. */
    public Factorization factor(DeviceArray a) {
        return factor(a, SolverMethod.AUTO, SolverOptions.DEFAULTS);
    }

    /** Factors a dense matrix by a method. */
    public Factorization factor(DeviceArray a, SolverMethod method) {
        return factor(a, method, SolverOptions.DEFAULTS);
    }

    /** Factors a dense matrix by a method, with options. */
    public Factorization factor(DeviceArray a, SolverMethod method, SolverOptions options) {
        long made =
                newHandle(out -> SolverApi.factorDense(on.stream, a.handle, method.code, options.values.handle(), out));
        return new Factorization(made, on.context());
    }

    /** Factors a sparse matrix by the method that suits it. */
    public Factorization factor(SparseMatrix a) {
        return factor(a, SolverMethod.AUTO, SolverOptions.DEFAULTS);
    }

    /** Factors a sparse matrix by a method. */
    public Factorization factor(SparseMatrix a, SolverMethod method) {
        return factor(a, method, SolverOptions.DEFAULTS);
    }

    /** Factors a sparse matrix by a method, with options. */
    public Factorization factor(SparseMatrix a, SolverMethod method, SolverOptions options) {
        long made = newHandle(
                out -> SolverApi.factorSparse(on.stream, a.handle, method.code, options.values.handle(), out));
        return new Factorization(made, on.context());
    }

    /** Factors a symmetric or Hermitian positive definite matrix. */
    public Factorization cholesky(DeviceArray a) {
        return factor(a, SolverMethod.CHOLESKY, SolverOptions.DEFAULTS);
    }

    /** Factors a symmetric or Hermitian positive definite matrix. */
    public Factorization cholesky(SparseMatrix a) {
        return factor(a, SolverMethod.CHOLESKY, SolverOptions.DEFAULTS);
    }

    /** Factors a square matrix, with row pivoting. */
    public Factorization lu(DeviceArray a) {
        return factor(a, SolverMethod.LU, SolverOptions.DEFAULTS);
    }

    /** Factors a square matrix, with row pivoting. */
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

    /**
     * Replaces a factorization's factors by those of a matrix of the same shape and type, with its method and options.
     * If that fails, it keeps its old factors and can be tried again.
     */
    public void refactor(DeviceArray a, Factorization factorization) {
        check(SolverApi.refactorDense(on.stream, a.handle, factorization.handle), on, a, factorization);
    }

    /** The same for a sparse matrix with the same pattern, whose ordering and analysis are used again. */
    public void refactor(SparseMatrix a, Factorization factorization) {
        check(SolverApi.refactorSparse(on.stream, a.handle, factorization.handle), on, a, factorization);
    }

    /**
     * Makes the solution of A x = b: by least squares if A is tall, and the smallest if it is wide. {@code b} is a
     * vector, or a matrix with one right-hand side in each column.
     */
    public DeviceArray solve(Factorization factorization, DeviceArray b) {
        return on.newArray(out -> SolverApi.solve(on.stream, factorization.handle, b.handle, 0, out));
    }

    /** Writes the solution of A x = b to {@code x}, which may be {@code b} itself. */
    public void solve(Factorization factorization, DeviceArray b, DeviceArray x) {
        check(SolverApi.solveInto(on.stream, factorization.handle, b.handle, 0, x.handle), on, factorization, b, x);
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

    /**
     * Makes the solutions of many small systems a[i] x[i] = b[i]. {@code a} is batch×n×n, and {@code b} is batch×n or
     * batch×n×sides. The position of a {@link SingularException} is the first singular system.
     */
    public DeviceArray solveBatch(DeviceArray a, DeviceArray b) {
        return on.newArray(out -> SolverApi.solveBatch(on.stream, a.handle, b.handle, 0, out));
    }

    /** Writes the solutions of a batch to a given array. */
    public void solveBatch(DeviceArray a, DeviceArray b, DeviceArray x) {
        check(SolverApi.solveBatchInto(on.stream, a.handle, b.handle, 0, x.handle), on, a, b, x);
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

    /** Writes the least-squares solution to a given array, and returns the rank. */
    public long leastSquares(DeviceArray a, DeviceArray b, DeviceArray x) {
        return leastSquares(a, b, x, DenseOptions.DEFAULTS);
    }

    /** Writes the least-squares solution to a given array, and returns the rank, with options. */
    public long leastSquares(DeviceArray a, DeviceArray b, DeviceArray x, DenseOptions options) {
        return Calls.integer(rank ->
                SolverApi.leastSquaresInto(on.stream, a.handle, b.handle, options.values.handle(), x.handle, rank));
    }

    /** Makes the LU factors of any matrix, singular or not. */
    public LuFactors luFactors(DeviceArray a) {
        long[] l = new long[1];
        long[] u = new long[1];
        DeviceArray p = on.newArray(out -> SolverApi.luFactors(on.stream, a.handle, out, l, u));
        return new LuFactors(p, on.adopt(l), on.adopt(u));
    }

    /** Writes the LU factors to given arrays. */
    public void luFactors(DeviceArray a, DeviceArray p, DeviceArray l, DeviceArray u) {
        int status = SolverApi.luFactorsInto(on.stream, a.handle, p.handle, l.handle, u.handle);
        check(status, on, a, p, l, u);
    }

    /** Makes the lower triangular l with a = l lᴴ. */
    public DeviceArray choleskyFactor(DeviceArray a) {
        return choleskyFactor(a, DenseOptions.DEFAULTS);
    }

    /** Makes the lower triangular l with a = l lᴴ, with options. */
    public DeviceArray choleskyFactor(DeviceArray a, DenseOptions options) {
        return on.newArray(out -> SolverApi.choleskyFactor(on.stream, a.handle, options.values.handle(), out));
    }

    /** Writes Cholesky's factor to a given array. */
    public void choleskyFactor(DeviceArray a, DeviceArray l) {
        choleskyFactor(a, l, DenseOptions.DEFAULTS);
    }

    /** Writes Cholesky's factor to a given array, with options. */
    public void choleskyFactor(DeviceArray a, DeviceArray l, DenseOptions options) {
        check(SolverApi.choleskyFactorInto(on.stream, a.handle, options.values.handle(), l.handle), on, a, l, options);
    }

    /** Makes the thin QR factors of any matrix. */
    public QrFactors qrFactors(DeviceArray a) {
        return qrFactors(a, DenseOptions.DEFAULTS);
    }

    /** Makes the QR factors of any matrix, with options. */
    public QrFactors qrFactors(DeviceArray a, DenseOptions options) {
        long[] r = new long[1];
        DeviceArray q = on.newArray(out -> SolverApi.qrFactors(on.stream, a.handle, options.values.handle(), out, r));
        return new QrFactors(q, on.adopt(r));
    }

    /** Writes the QR factors to given arrays. */
    public void qrFactors(DeviceArray a, DeviceArray q, DeviceArray r) {
        qrFactors(a, q, r, DenseOptions.DEFAULTS);
    }

    /** Writes the QR factors to given arrays, with options. */
    public void qrFactors(DeviceArray a, DeviceArray q, DeviceArray r, DenseOptions options) {
        int status = SolverApi.qrFactorsInto(on.stream, a.handle, options.values.handle(), q.handle, r.handle);
        check(status, on, a, q, r, options);
    }

    /** Makes the inverse of a square matrix. One that is singular to working precision is refused. */
    public DeviceArray inverse(DeviceArray a) {
        return on.newArray(out -> SolverApi.inverse(on.stream, a.handle, out));
    }

    /** Writes the inverse to a given array. */
    public void inverse(DeviceArray a, DeviceArray inverse) {
        check(SolverApi.inverseInto(on.stream, a.handle, inverse.handle), on, a, inverse);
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

    /** Makes the thin singular value decomposition of any matrix. */
    public Svd svd(DeviceArray a) {
        return svd(a, DenseOptions.DEFAULTS);
    }

    /** Makes the singular value decomposition of any matrix, with options. */
    public Svd svd(DeviceArray a, DenseOptions options) {
        long[] s = new long[1];
        long[] vh = new long[1];
        DeviceArray u = on.newArray(out -> SolverApi.svd(on.stream, a.handle, options.values.handle(), out, s, vh));
        return new Svd(u, on.adopt(s), on.adopt(vh));
    }

    /** Writes the singular value decomposition to given arrays. */
    public void svd(DeviceArray a, DeviceArray u, DeviceArray s, DeviceArray vh) {
        svd(a, u, s, vh, DenseOptions.DEFAULTS);
    }

    /** Writes the singular value decomposition to given arrays, with options. */
    public void svd(DeviceArray a, DeviceArray u, DeviceArray s, DeviceArray vh, DenseOptions options) {
        int status = SolverApi.svdInto(on.stream, a.handle, options.values.handle(), u.handle, s.handle, vh.handle);
        check(keeping(status, on, options), a, u, s, vh);
    }

    /** Makes the singular values alone, which is faster. */
    public DeviceArray svdValues(DeviceArray a) {
        return on.newArray(out -> SolverApi.svdValues(on.stream, a.handle, out));
    }

    /** Writes the singular values to a given array. */
    public void svdValues(DeviceArray a, DeviceArray s) {
        check(SolverApi.svdValuesInto(on.stream, a.handle, s.handle), on, a, s);
    }

    /** Makes the eigenvalues and eigenvectors of a symmetric or Hermitian matrix. */
    public Eigensystem eigh(DeviceArray a) {
        return eigh(a, DenseOptions.DEFAULTS);
    }

    /** Makes the eigenvalues and eigenvectors of a symmetric or Hermitian matrix, with options. */
    public Eigensystem eigh(DeviceArray a, DenseOptions options) {
        long[] vectors = new long[1];
        DeviceArray values =
                on.newArray(out -> SolverApi.eigh(on.stream, a.handle, options.values.handle(), out, vectors));
        return new Eigensystem(values, on.adopt(vectors));
    }

    /** Writes the eigenvalues and eigenvectors to given arrays. */
    public void eigh(DeviceArray a, DeviceArray values, DeviceArray vectors) {
        eigh(a, values, vectors, DenseOptions.DEFAULTS);
    }

    /** Writes the eigenvalues and eigenvectors to given arrays, with options. */
    public void eigh(DeviceArray a, DeviceArray values, DeviceArray vectors, DenseOptions options) {
        int status = SolverApi.eighInto(on.stream, a.handle, options.values.handle(), values.handle, vectors.handle);
        check(status, on, a, values, vectors, options);
    }

    /** Makes the eigenvalues alone, which is faster. */
    public DeviceArray eighValues(DeviceArray a) {
        return eighValues(a, DenseOptions.DEFAULTS);
    }

    /** Makes the eigenvalues alone, which is faster, with options. */
    public DeviceArray eighValues(DeviceArray a, DenseOptions options) {
        return on.newArray(out -> SolverApi.eighValues(on.stream, a.handle, options.values.handle(), out));
    }

    /** Writes the eigenvalues to a given array. */
    public void eighValues(DeviceArray a, DeviceArray values) {
        eighValues(a, values, DenseOptions.DEFAULTS);
    }

    /** Writes the eigenvalues to a given array, with options. */
    public void eighValues(DeviceArray a, DeviceArray values, DenseOptions options) {
        int status = SolverApi.eighValuesInto(on.stream, a.handle, options.values.handle(), values.handle);
        check(status, on, a, values, options);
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

    /**
     * Makes a preconditioner. If it breaks down, the position of the {@link SingularException}, or for IC(0) the
     * {@link NotPositiveDefiniteException}, is the row.
     */
    public Preconditioner preconditioner(SparseMatrix a, PreconditionerKind kind) {
        long made = newHandle(out -> SolverApi.preconditioner(on.stream, a.handle, kind.code, 0, out));
        return new Preconditioner(made, on.context());
    }

    /** Computes a preconditioner again from a matrix with the same pattern. If that fails, it stays as it was. */
    public void refresh(SparseMatrix a, Preconditioner preconditioner) {
        check(SolverApi.refresh(on.stream, a.handle, preconditioner.handle), on, a, preconditioner);
    }

    /** Makes M⁻¹ b for a vector {@code b}, where M is the preconditioner's approximation of its matrix. */
    public DeviceArray precondition(Preconditioner preconditioner, DeviceArray b) {
        return on.newArray(out -> SolverApi.precondition(on.stream, preconditioner.handle, b.handle, out));
    }

    /** Writes M⁻¹ b to {@code x}, which may be {@code b} itself. */
    public void precondition(Preconditioner preconditioner, DeviceArray b, DeviceArray x) {
        int status = SolverApi.preconditionInto(on.stream, preconditioner.handle, b.handle, x.handle);
        check(status, on, preconditioner, b, x);
    }

    private Scalar determinantScalar(DeviceArray a) {
        Scalar[] determinant = new Scalar[1];
        check(SolverApi.determinant(on.stream, a.handle, determinant), on, a);
        return determinant[0];
    }
}
