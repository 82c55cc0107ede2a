package culvert;

import culvert.flat.DnnApi;

/** What pooling makes of each window. */
public enum PoolingKind {
    /** The largest element of each window, or NaN if it holds one. The first such element takes the gradient. */
    MAX(DnnApi.CULVERT_POOLING_MAX),
    /** The mean of each window, in which padding counts as zeros. */
    AVERAGE(DnnApi.CULVERT_POOLING_AVERAGE),
    /** The mean of the part of each window that is no padding. */
    AVERAGE_INSIDE(DnnApi.CULVERT_POOLING_AVERAGE_INSIDE);

    final int code;

    PoolingKind(int code) {
        this.code = code;
    }
}
