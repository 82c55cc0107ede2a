package culvert;

import culvert.flat.IoApi;

/** How to write a Matrix Market file. It is immutable: each method returns a changed copy. */
public final class MarketOptions {
    final NativeOptions values;

    /** The defaults. */
    public MarketOptions() {
        this(NativeOptions.NONE);
    }

    private MarketOptions(NativeOptions values) {
        this.values = values;
    }

    /** Sets what is written for each entry. */
    public MarketOptions field(MarketField field) {
        return new MarketOptions(values.with(IoApi.CULVERT_OPTION_FIELD, field.code));
    }

    /** Sets the symmetry, which is general by default. */
    public MarketOptions symmetry(MarketSymmetry symmetry) {
        return new MarketOptions(values.with(IoApi.CULVERT_OPTION_SYMMETRY, symmetry.code));
    }
}
