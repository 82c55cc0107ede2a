package culvert;

import culvert.flat.DnnApi;

/** The constants of a local response normalisation. It is immutable: each method returns a changed copy. */
public final class LrnOptions {
    static final LrnOptions DEFAULTS = new LrnOptions();

    final NativeOptions values;

    /** The defaults. */
    public LrnOptions() {
        this(NativeOptions.NONE);
    }

    private LrnOptions(NativeOptions values) {
        this.values = values;
    }

    /** Sets the weight of the squares, by default 0.0001. It is divided by the size. */
    public LrnOptions alpha(double alpha) {
        return new LrnOptions(values.withReal(DnnApi.CULVERT_OPTION_ALPHA, alpha));
    }

    /** Sets the exponent, by default 0.75. */
    public LrnOptions beta(double beta) {
        return new LrnOptions(values.withReal(DnnApi.CULVERT_OPTION_BETA, beta));
    }

    /** Sets the constant that is added, above 0, by default 1. */
    public LrnOptions k(double k) {
        return new LrnOptions(values.withReal(DnnApi.CULVERT_OPTION_K, k));
    }
}
