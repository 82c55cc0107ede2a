package culvert;

import culvert.flat.BlasApi;
import culvert.flat.DnnApi;

/**
 * The modes of a convolution. A list has a value for each spatial axis, or one for all. It is immutable: each method
 * returns a changed copy.
 */
public final class ConvolutionOptions {
    static final ConvolutionOptions DEFAULTS = new ConvolutionOptions();

    final NativeOptions values;

    /** The defaults. */
    public ConvolutionOptions() {
        this(NativeOptions.NONE);
    }

    private ConvolutionOptions(NativeOptions values) {
        this.values = values;
    }

    /** Sets the step between windows, by default 1. */
    public ConvolutionOptions stride(long... stride) {
        return new ConvolutionOptions(values.with(DnnApi.CULVERT_OPTION_STRIDE, stride));
    }

    /** Sets the zeros on either side, by default none. */
    public ConvolutionOptions padding(long... padding) {
        return new ConvolutionOptions(values.with(DnnApi.CULVERT_OPTION_PADDING, padding));
    }

    /** Sets the step between a filter's elements, by default 1. */
    public ConvolutionOptions dilation(long... dilation) {
        return new ConvolutionOptions(values.with(DnnApi.CULVERT_OPTION_DILATION, dilation));
    }

    /** Sets the number of separate groups into which the channels fall, by default 1. */
    public ConvolutionOptions groups(int groups) {
        return new ConvolutionOptions(values.with(DnnApi.CULVERT_OPTION_GROUPS, groups));
    }

    /** Sets the algorithm, which is automatic by default. One that does not fit the shape or the device is an error. */
    public ConvolutionOptions algorithm(ConvolutionAlgorithm algorithm) {
        return new ConvolutionOptions(values.with(DnnApi.CULVERT_OPTION_ALGORITHM, algorithm.code));
    }

    /** Sets whether to allow only algorithms that give the same bits on every run. It is off by default. */
    public ConvolutionOptions deterministic(boolean deterministic) {
        return new ConvolutionOptions(values.with(DnnApi.CULVERT_OPTION_DETERMINISTIC, deterministic));
    }

    /** Sets whether a GPU may round float32 inputs to 10 bits of fraction, for speed. It is off by default. */
    public ConvolutionOptions tf32(boolean tf32) {
        return new ConvolutionOptions(values.with(BlasApi.CULVERT_OPTION_TF32, tf32));
    }
}
