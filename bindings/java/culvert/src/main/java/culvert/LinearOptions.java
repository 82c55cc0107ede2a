package culvert;

import culvert.flat.BlasApi;

/** The modes of a linear layer. It is immutable: each method returns a changed copy. */
public final class LinearOptions {
    static final LinearOptions DEFAULTS = new LinearOptions();

    final NativeOptions values;

    /** The defaults. */
    public LinearOptions() {
        this(NativeOptions.NONE);
    }

    private LinearOptions(NativeOptions values) {
        this.values = values;
    }

    /** Sets whether a GPU may round float32 inputs to 10 bits of fraction, for speed. It is off by default. */
    public LinearOptions tf32(boolean tf32) {
        return new LinearOptions(values.with(BlasApi.CULVERT_OPTION_TF32, tf32));
    }
}
