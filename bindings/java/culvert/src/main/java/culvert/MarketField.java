package culvert;

import culvert.flat.IoApi;

/** What a written Matrix Market file holds for each entry. */
public enum MarketField {
    /** Integer, real or complex, as the matrix is. */
    AUTO(IoApi.CULVERT_FIELD_AUTO),
    /** Whole numbers. A matrix with any other value is refused. */
    INTEGER(IoApi.CULVERT_FIELD_INTEGER),
    /** The positions of a sparse matrix alone, which read back as ones. */
    PATTERN(IoApi.CULVERT_FIELD_PATTERN);

    final int code;

    MarketField(int code) {
        this.code = code;
    }
}
