package culvert;

import culvert.flat.SolverApi;

/** How a preconditioner approximates its matrix. */
public enum PreconditionerKind {
    /** The diagonal. */
    JACOBI(SolverApi.CULVERT_PRECONDITIONER_JACOBI),
    /** Incomplete Cholesky with no fill, for a symmetric or Hermitian positive definite matrix. */
    IC0(SolverApi.CULVERT_PRECONDITIONER_IC0),
    /** Incomplete LU with no fill and no pivoting. */
    ILU0(SolverApi.CULVERT_PRECONDITIONER_ILU0),
    /** One from a newer native library. */
    UNKNOWN(-1);

    final int code;

    PreconditionerKind(int code) {
        this.code = code;
    }

    static PreconditionerKind of(long code) {
        return Calls.find(values(), value -> value.code == code, UNKNOWN);
    }
}
