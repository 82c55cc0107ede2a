package culvert;

import culvert.flat.IoApi;

/** Whether a written Matrix Market file leaves out the upper triangle, which is then checked against the lower. */
public enum MarketSymmetry {
    /** Every entry is written. */
    GENERAL(IoApi.CULVERT_SYMMETRY_GENERAL),
    /** The upper triangle equals the lower. */
    SYMMETRIC(IoApi.CULVERT_SYMMETRY_SYMMETRIC),
    /** The upper triangle is the negative of the lower. */
    SKEW(IoApi.CULVERT_SYMMETRY_SKEW),
    /** The upper triangle is the conjugate of the lower. */
    HERMITIAN(IoApi.CULVERT_SYMMETRY_HERMITIAN);

    final int code;

    MarketSymmetry(int code) {
        this.code = code;
    }
}
