package culvert;

import culvert.flat.DnnApi;

/**
 * The modes of a pooling. A list has a value for each spatial axis, or one for all. It is immutable: each method
 * returns a changed copy.
 */
public final class PoolingOptions {
    static final PoolingOptions DEFAULTS = new PoolingOptions();

    final NativeOptions values;

    /** The defaults. */
    public PoolingOptions() {
        this(NativeOptions.NONE);
    }

    private PoolingOptions(NativeOptions values) {
        this.values = values;
    }

    /** Sets the step between windows, by default the window. */
    public PoolingOptions stride(long... stride) {
        return new PoolingOptions(values.with(DnnApi.CULVERT_OPTION_STRIDE, stride));
    }

    /** Sets the padding on either side, which is less than the window, and by default 0. */
    public PoolingOptions padding(long... padding) {
        return new PoolingOptions(values.with(DnnApi.CULVERT_OPTION_PADDING, padding));
    }
}
