package culvert;

import java.util.List;

/**
 * The numbers of a CSV file.
 *
 * @param values a matrix with a row for each of the file's
 * @param names the name of each column, or none if the file has no header
 */
public record CsvTable(DeviceArray values, List<String> names) implements AutoCloseable {
    /** Views the only column that has a name. */
    public DeviceArray column(String name) {
        int place = names.indexOf(name);
        if (place < 0) {
            throw new IllegalArgumentException("no column is named '" + name + "'; the names are " + names);
        }
        if (place != names.lastIndexOf(name)) {
            throw new IllegalArgumentException("several columns are named '" + name + "'; take one from values()");
        }
        return values.index(1, place);
    }

    /** Closes its array. */
    @Override
    public void close() {
        values.close();
    }
}
