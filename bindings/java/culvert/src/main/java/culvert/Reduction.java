package culvert;

import culvert.flat.KernelApi;

/** A way to reduce a formula's values. Only a sum can reduce no elements. */
public enum Reduction {
    /** The sum. */
    SUM(KernelApi.CULVERT_REDUCTION_SUM),
    /** The mean. */
    MEAN(KernelApi.CULVERT_REDUCTION_MEAN),
    /** The least, or NaN if there is one. */
    MIN(KernelApi.CULVERT_REDUCTION_MIN),
    /** The greatest, or NaN if there is one. */
    MAX(KernelApi.CULVERT_REDUCTION_MAX),
    /**
     * The int64 index of the first least element, or of the first NaN. Over everything, it counts in row-major order.
     */
    ARGMIN(KernelApi.CULVERT_REDUCTION_ARGMIN),
    /** The same for the greatest. */
    ARGMAX(KernelApi.CULVERT_REDUCTION_ARGMAX);

    final int code;

    Reduction(int code) {
        this.code = code;
    }
}
