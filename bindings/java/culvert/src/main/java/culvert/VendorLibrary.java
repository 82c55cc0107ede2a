package culvert;

import static culvert.Calls.integer;
import static culvert.Calls.text;

import culvert.flat.RuntimeApi;
import java.util.List;
import java.util.stream.LongStream;

/**
 * A library that Culvert loads when it is first needed. Asking for anything but its name and build version loads it.
 */
public final class VendorLibrary {
    private final long index;

    private VendorLibrary(long index) {
        this.index = index;
    }

    /** Every library that Culvert can use, the CUDA driver among them. */
    public static List<VendorLibrary> all() {
        return LongStream.range(0, integer(RuntimeApi::vendorCount))
                .mapToObj(VendorLibrary::new)
                .toList();
    }

    /** Its name, such as cuBLAS. */
    public String name() {
        return property(RuntimeApi.CULVERT_VENDOR_NAME);
    }

    /** Whether it could be loaded. */
    public boolean isAvailable() {
        return problem().isEmpty();
    }

    /** Its version, or an empty string if it is missing. */
    public String version() {
        return property(RuntimeApi.CULVERT_VENDOR_VERSION);
    }

    /** The version of its headers that Culvert was built with, or an empty string if it uses none. */
    public String buildVersion() {
        return property(RuntimeApi.CULVERT_VENDOR_BUILD_VERSION);
    }

    /** The file that was loaded, or an empty string if it is missing. */
    public String path() {
        return property(RuntimeApi.CULVERT_VENDOR_PATH);
    }

    /** Why it is missing, with each place tried, or an empty string if it loaded. */
    public String problem() {
        return property(RuntimeApi.CULVERT_VENDOR_PROBLEM);
    }

    @Override
    public String toString() {
        return name();
    }

    private String property(int key) {
        return text(out -> RuntimeApi.vendorText(index, key, out));
    }
}
