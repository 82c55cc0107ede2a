package culvert;

import culvert.flat.SparseApi;

/** A sparse matrix on a device. {@link Sparse} makes and uses it. */
public final class SparseMatrix extends DeviceResource implements LinearOperator {
    SparseMatrix(long handle, DeviceContext owner) {
        super(handle, owner);
    }

    /** Its device. */
    public Device device() {
        return Device.from(out -> SparseApi.device(handle, out));
    }

    /** The type of its values. */
    public ElementType type() {
        return ElementType.of(property(SparseApi.CULVERT_SPARSE_TYPE));
    }

    /** The number of rows. */
    public long rows() {
        return property(SparseApi.CULVERT_SPARSE_ROWS);
    }

    /** The number of columns. */
    public long columns() {
        return property(SparseApi.CULVERT_SPARSE_COLUMNS);
    }

    /** The number of stored positions, explicit zeros among them. */
    public long entries() {
        return property(SparseApi.CULVERT_SPARSE_ENTRIES);
    }

    /** The number of values that it was made from, duplicates among them: as many as new values must number. */
    public long givenEntries() {
        return property(SparseApi.CULVERT_SPARSE_GIVEN_ENTRIES);
    }

    private long property(int key) {
        return Calls.integer(out -> SparseApi.integer(handle, key, out));
    }
}
