package culvert;

import culvert.flat.DnnApi;

/**
 * The modes of a batch normalisation, each of whose calls refuses any that it lacks. It is immutable: each method
 * returns a changed copy.
 */
public final class BatchNormOptions {
    static final BatchNormOptions DEFAULTS = new BatchNormOptions();

    final NativeOptions values;

    /** The defaults. */
    public BatchNormOptions() {
        this(NativeOptions.NONE);
    }

    private BatchNormOptions(NativeOptions values) {
        this.values = values;
    }

    /** Sets what is added to the variance, by default 0.00001. */
    public BatchNormOptions epsilon(double epsilon) {
        return new BatchNormOptions(values.withReal(DnnApi.CULVERT_OPTION_EPSILON, epsilon));
    }

    /** Sets a batch's share in the running statistics, by default 0.1. It is for training alone. */
    public BatchNormOptions momentum(double momentum) {
        return new BatchNormOptions(values.withReal(DnnApi.CULVERT_OPTION_MOMENTUM, momentum));
    }

    /**
     * Sets whether the statistics were constants, as in inference, which by default they were not. It is for the
     * backward pass alone.
     */
    public BatchNormOptions fixedStatistics(boolean fixedStatistics) {
        return new BatchNormOptions(values.with(DnnApi.CULVERT_OPTION_FIXED_STATISTICS, fixedStatistics));
    }
}
