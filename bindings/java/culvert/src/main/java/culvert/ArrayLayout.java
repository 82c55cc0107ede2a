package culvert;

import culvert.flat.RuntimeApi;

/** How a new array's elements lie in memory. */
public enum ArrayLayout {
    /** The last axis is contiguous. */
    ROW_MAJOR(RuntimeApi.CULVERT_LAYOUT_ROW_MAJOR),
    /** The first axis is contiguous. */
    COLUMN_MAJOR(RuntimeApi.CULVERT_LAYOUT_COLUMN_MAJOR);

    final int code;

    ArrayLayout(int code) {
        this.code = code;
    }
}
