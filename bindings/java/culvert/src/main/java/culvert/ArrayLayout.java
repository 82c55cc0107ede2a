package culvert;

import culvert.flat.RuntimeApi;

/** How a new array's elements lie in memory. */
public enum ArrayLayout {
    /** The last axis is contiguous. */
    ROW_MAJOR(RuntimeApi.CULVERT_LAYOUT_ROW_MAJOR),
    /** The first axis is contiguous. */
    COLUMN_MAJOR(RuntimeApi.CULVERT_LAYOUT_COLUMN_MAJOR),
    /** Row-major, with each row padded to a multiple of 512 bytes. */
    PITCHED(RuntimeApi.CULVERT_LAYOUT_PITCHED);

    final int code;

    ArrayLayout(int code) {
        this.code = code;
    }
}
