package culvert;

import culvert.flat.SolverApi;

/** An order of elimination, which decides how large sparse factors grow. */
public enum SparseOrdering {
    /** AMD, or METIS where its smaller factors are predicted to repay its time. */
    AUTO(SolverApi.CULVERT_ORDERING_AUTO),
    /** The matrix's own order. */
    NONE(SolverApi.CULVERT_ORDERING_NONE),
    /** Reverse Cuthill-McKee. */
    RCM(SolverApi.CULVERT_ORDERING_RCM),
    /** Approximate minimum degree. */
    AMD(SolverApi.CULVERT_ORDERING_AMD),
    /** Nested dissection by METIS. */
    METIS(SolverApi.CULVERT_ORDERING_METIS),
    /** One from a newer native library. */
    UNKNOWN(-1);

    final int code;

    SparseOrdering(int code) {
        this.code = code;
    }

    static SparseOrdering of(long code) {
        return Calls.find(values(), value -> value.code == code, UNKNOWN);
    }
}
