package culvert;

import culvert.flat.DnnApi;

/** The modes of an activation, which refuses any that it lacks. It is immutable: each method returns a changed copy. */
public final class ActivationOptions {
    static final ActivationOptions DEFAULTS = new ActivationOptions();

    final NativeOptions values;

    /** The defaults. */
    public ActivationOptions() {
        this(NativeOptions.NONE);
    }

    private ActivationOptions(NativeOptions values) {
        this.values = values;
    }

    /** Sets the alpha of leaky ReLU, by default 0.01, or of ELU, by default 1. */
    public ActivationOptions alpha(double alpha) {
        return new ActivationOptions(values.withReal(DnnApi.CULVERT_OPTION_ALPHA, alpha));
    }
}
