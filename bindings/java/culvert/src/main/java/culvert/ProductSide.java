package culvert;

import culvert.flat.BlasApi;

/** Where the square matrix stands in a product. */
public enum ProductSide {
    /** The product is a b. */
    LEFT(BlasApi.CULVERT_SIDE_LEFT),
    /** The product is b a. */
    RIGHT(BlasApi.CULVERT_SIDE_RIGHT);

    final int code;

    ProductSide(int code) {
        this.code = code;
    }
}
