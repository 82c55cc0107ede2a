package culvert;

import culvert.flat.SolverApi;

/** A way to factor a matrix. */
public enum SolverMethod {
    /** QR if the matrix is not square, Cholesky if it is Hermitian positive definite, and otherwise LU. */
    AUTO(SolverApi.CULVERT_METHOD_AUTO),
    /** For a symmetric or Hermitian positive definite matrix, with both triangles given. */
    CHOLESKY(SolverApi.CULVERT_METHOD_CHOLESKY),
    /** For a square matrix, with row pivoting. */
    LU(SolverApi.CULVERT_METHOD_LU),
    /** For any shape of full rank: least squares if tall, the smallest solution if wide. */
    QR(SolverApi.CULVERT_METHOD_QR),
    /** One from a newer native library. */
    UNKNOWN(-1);

    final int code;

    SolverMethod(int code) {
        this.code = code;
    }

    static SolverMethod of(long code) {
        return Calls.find(values(), value -> value.code == code, UNKNOWN);
    }
}
