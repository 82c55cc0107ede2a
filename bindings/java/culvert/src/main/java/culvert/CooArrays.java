package culvert;

/**
 * Copies of a sparse matrix's coordinates, in the order of its compressed rows.
 *
 * @param rowIndices the int32 rows
 * @param columnIndices the int32 columns
 * @param values the values
 */
public record CooArrays(DeviceArray rowIndices, DeviceArray columnIndices, DeviceArray values)
        implements AutoCloseable {
    /** Closes its arrays. */
    @Override
    public void close() {
        rowIndices.close();
        columnIndices.close();
        values.close();
    }
}
