package culvert;

import culvert.flat.BlasApi;

/** Which part of a square matrix is used. The rest is neither read nor changed. */
public enum Triangle {
    /** The diagonal and what lies below it. */
    LOWER(BlasApi.CULVERT_TRIANGLE_LOWER),
    /** The diagonal and what lies above it. */
    UPPER(BlasApi.CULVERT_TRIANGLE_UPPER),
    /** For a triangular matrix only: what lies below the diagonal, which is taken to be ones. */
    UNIT_LOWER(BlasApi.CULVERT_TRIANGLE_UNIT_LOWER),
    /** For a triangular matrix only: what lies above the diagonal, which is taken to be ones. */
    UNIT_UPPER(BlasApi.CULVERT_TRIANGLE_UNIT_UPPER);

    final int code;

    Triangle(int code) {
        this.code = code;
    }
}
