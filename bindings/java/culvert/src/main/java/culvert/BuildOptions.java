package culvert;

import culvert.flat.KernelApi;

/** How to build a program. It is immutable: each method returns a changed copy. */
public final class BuildOptions {
    static final BuildOptions DEFAULTS = new BuildOptions();

    final NativeOptions values;

    /** The defaults. */
    public BuildOptions() {
        this(NativeOptions.NONE);
    }

    private BuildOptions(NativeOptions values) {
        this.values = values;
    }

    /** Sets the compiler's flags, one in each text, such as {@code -DSIZE=16}. */
    public BuildOptions flags(String... flags) {
        return new BuildOptions(values.with(KernelApi.CULVERT_OPTION_FLAGS, flags));
    }

    /** For CUDA C++: sets the instances of template kernels to make, such as {@code scale<float>}. */
    public BuildOptions instances(String... instances) {
        return new BuildOptions(values.with(KernelApi.CULVERT_OPTION_INSTANCES, instances));
    }
}
