package culvert;

import culvert.flat.RuntimeApi;

/** How to allocate an array. It is immutable: each method returns a changed copy. */
public final class ArrayOptions {
    final NativeOptions values;

    /** The defaults. */
    public ArrayOptions() {
        this(NativeOptions.NONE);
    }

    private ArrayOptions(NativeOptions values) {
        this.values = values;
    }

    /** Sets the layout, which is row-major by default. */
    public ArrayOptions layout(ArrayLayout layout) {
        return new ArrayOptions(values.with(RuntimeApi.CULVERT_OPTION_LAYOUT, layout.code));
    }

    /** Sets the kind of memory, which is the device's own by default. */
    public ArrayOptions memory(MemoryKind memory) {
        return new ArrayOptions(values.with(RuntimeApi.CULVERT_OPTION_MEMORY, memory.code));
    }
}
