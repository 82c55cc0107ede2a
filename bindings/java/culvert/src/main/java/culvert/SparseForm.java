package culvert;

import culvert.flat.SparseApi;

/** How a sparse matrix enters a product or a solve. */
public enum SparseForm {
    /** As it is. */
    PLAIN(SparseApi.CULVERT_FORM_PLAIN),
    /** Transposed. */
    TRANSPOSED(SparseApi.CULVERT_FORM_TRANSPOSED),
    /** Conjugated. */
    CONJUGATED(SparseApi.CULVERT_FORM_CONJUGATED),
    /** Transposed and conjugated. */
    ADJOINT(SparseApi.CULVERT_FORM_ADJOINT);

    final int code;

    SparseForm(int code) {
        this.code = code;
    }
}
