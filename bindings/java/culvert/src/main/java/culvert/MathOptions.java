package culvert;

import culvert.flat.KernelApi;

/**
 * The modes of a routine of {@link ArrayMath}, which refuses any that it lacks. It is immutable: each method returns a
 * changed copy.
 */
public final class MathOptions {
    static final MathOptions DEFAULTS = new MathOptions();

    final NativeOptions values;

    /** The defaults. */
    public MathOptions() {
        this(NativeOptions.NONE);
    }

    private MathOptions(NativeOptions values) {
        this.values = values;
    }

    /** For a reduction: sets the axis to reduce, which the result lacks. By default it reduces every axis. */
    public MathOptions axis(int axis) {
        return new MathOptions(values.with(KernelApi.CULVERT_OPTION_AXIS, axis));
    }

    /** For a reduction to a new array: sets its type, in place of the one that follows from the arrays. */
    public MathOptions type(ElementType type) {
        return new MathOptions(values.with(KernelApi.CULVERT_OPTION_TYPE, type.code));
    }

    /**
     * For take: sets whether to wait and refuse an index outside the axis, as by default. Without that the call can be
     * recorded in a graph, and such an index is an error at the stream's next wait.
     */
    public MathOptions checkIndices(boolean check) {
        return new MathOptions(values.with(KernelApi.CULVERT_OPTION_CHECK_INDICES, check));
    }

    /** For topK: takes the smallest, rising. By default it takes the largest, falling. */
    public MathOptions smallest(boolean smallest) {
        return new MathOptions(values.with(KernelApi.CULVERT_OPTION_SMALLEST, smallest));
    }
}
