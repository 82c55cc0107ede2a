package culvert;

/**
 * Copies of a sparse matrix's compressed rows.
 *
 * @param offsets the int32 positions at which the rows start, and then the number of entries
 * @param columnIndices the int32 columns, which rise in each row
 * @param values the values
 */
public record CsrArrays(DeviceArray offsets, DeviceArray columnIndices, DeviceArray values) implements AutoCloseable {
    /** Closes its arrays. */
    @Override
    public void close() {
        offsets.close();
        columnIndices.close();
        values.close();
    }
}
