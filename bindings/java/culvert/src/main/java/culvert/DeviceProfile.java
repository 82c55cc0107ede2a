package culvert;

import culvert.flat.RuntimeApi;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * Measures the calls that start, while it is open, on any stream or scope of its context. Read it before it is closed.
 * Reading waits for the work of the calls that have returned.
 *
 * <pre>{@code
 * try (DeviceProfile profile = gpu.profile()) {
 *     x.matmul(y);
 *     System.out.print(profile.table());
 * }
 * }</pre>
 */
public final class DeviceProfile extends DeviceResource {
    DeviceProfile(long handle, DeviceContext owner) {
        super(handle, owner);
    }

    /** A table for people, with a row for each operation and each label, and the most device time first. */
    public String table() {
        return Waits.sparingCarrier(() -> Calls.text(out -> RuntimeApi.profileTable(handle, out)));
    }

    /** The same rows for a program. */
    public List<ProfileRow> rows() {
        return Waits.sparingCarrier(() -> Calls.text(out -> RuntimeApi.profileRows(handle, out)))
                .lines()
                .map(DeviceProfile::row)
                .toList();
    }

    /** Writes a trace that Perfetto opens. It has the latest 262,144 events. */
    public void writeTrace(Path path) {
        Waits.runSparingCarrier(
                () -> Calls.check(RuntimeApi.profileWriteTrace(handle, StreamFiles.name(path)), this, null));
    }

    /** The {@link #table}. It never throws. */
    @Override
    public String toString() {
        try {
            return table();
        } catch (CulvertException failure) {
            return "DeviceProfile (no table: " + failure.getMessage() + ")";
        }
    }

    private static ProfileRow row(String line) {
        String[] fields = line.split(" ", 8);
        return new ProfileRow(
                fields[7],
                fields[0].equals("1"),
                Long.parseLong(fields[1]),
                Duration.ofNanos(Long.parseLong(fields[2])),
                Duration.ofNanos(Long.parseLong(fields[3])),
                Long.parseLong(fields[4]),
                Long.parseLong(fields[5]),
                Duration.ofNanos(Long.parseLong(fields[6])));
    }
}
