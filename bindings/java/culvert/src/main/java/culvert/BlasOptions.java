package culvert;

import culvert.flat.BlasApi;

/**
 * The modes of a BLAS routine, which refuses any that it lacks. It is immutable: each method returns a changed copy.
 */
public final class BlasOptions {
    static final BlasOptions DEFAULTS = new BlasOptions();

    final NativeOptions values;

    /** The defaults. */
    public BlasOptions() {
        this(NativeOptions.NONE);
    }

    private BlasOptions(NativeOptions values) {
        this.values = values;
    }

    /**
     * For gemm: lets a GPU round float32 and complex64 inputs to 10 bits of fraction, which is several times as fast.
     * It is off by default.
     */
    public BlasOptions tf32(boolean tf32) {
        return new BlasOptions(values.with(BlasApi.CULVERT_OPTION_TF32, tf32));
    }

    /**
     * For trsv and trsm: whether to wait and refuse a zero on the diagonal, as by default. Without that the call can be
     * recorded in a graph, and such a zero gives infinity or NaN.
     */
    public BlasOptions checkDiagonal(boolean checkDiagonal) {
        return new BlasOptions(values.with(BlasApi.CULVERT_OPTION_CHECK_DIAGONAL, checkDiagonal));
    }
}
