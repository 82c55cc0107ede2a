package culvert;

import culvert.flat.RandomApi;

/** How to make a generator. It is immutable: each method returns a changed copy. */
public final class RandomOptions {
    static final RandomOptions DEFAULTS = new RandomOptions();

    final NativeOptions values;

    /** The defaults. */
    public RandomOptions() {
        this(NativeOptions.NONE);
    }

    private RandomOptions(NativeOptions values) {
        this.values = values;
    }

    /** For Sobol: sets the coordinates of each point, from 1 to 20,000, by default 1. */
    public RandomOptions dimensions(int dimensions) {
        return new RandomOptions(values.with(RandomApi.CULVERT_OPTION_DIMENSIONS, dimensions));
    }
}
