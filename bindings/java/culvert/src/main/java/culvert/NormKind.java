package culvert;

import culvert.flat.BlasApi;

/** A norm of a vector or a matrix. */
public enum NormKind {
    /** The sum of a vector's magnitudes, or the largest such sum over a matrix's columns. */
    ONE(BlasApi.CULVERT_NORM_ONE),
    /** The square root of the sum of squared magnitudes: a vector's length. */
    FROBENIUS(BlasApi.CULVERT_NORM_FROBENIUS),
    /** A vector's largest magnitude, or the largest sum of magnitudes over a matrix's rows. */
    INFINITY(BlasApi.CULVERT_NORM_INFINITY),
    /** The largest magnitude of any element. */
    MAX(BlasApi.CULVERT_NORM_MAX);

    final int code;

    NormKind(int code) {
        this.code = code;
    }
}
