package culvert;

import static culvert.Calls.integer;
import static culvert.Calls.text;

import culvert.flat.RuntimeApi;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** An OpenCL driver and its devices. Listing the platforms loads OpenCL. */
public final class OpenclPlatform {
    private final long index;

    OpenclPlatform(long index) {
        this.index = index;
    }

    /** Every platform. There is none where OpenCL is not installed. */
    public static List<OpenclPlatform> all() {
        return LongStream.range(0, integer(RuntimeApi::platformCount))
                .mapToObj(OpenclPlatform::new)
                .toList();
    }

    /** Its name. */
    public String name() {
        return property(RuntimeApi.CULVERT_PLATFORM_NAME);
    }

    /** Its maker. */
    public String vendor() {
        return property(RuntimeApi.CULVERT_PLATFORM_VENDOR);
    }

    /** The version of OpenCL that it supports, and then its own. */
    public String version() {
        return property(RuntimeApi.CULVERT_PLATFORM_VERSION);
    }

    /** FULL_PROFILE or EMBEDDED_PROFILE. */
    public String profile() {
        return property(RuntimeApi.CULVERT_PLATFORM_PROFILE);
    }

    /** The extensions that all its devices have. */
    public List<String> extensions() {
        return words(property(RuntimeApi.CULVERT_PLATFORM_EXTENSIONS));
    }

    /** Its devices. Ids such as {@code opencl:0} number the devices of all platforms in one row. */
    public List<Device> devices() {
        return LongStream.range(0, integer(out -> RuntimeApi.platformDeviceCount(index, out)))
                .mapToObj(place -> Device.from(out -> RuntimeApi.platformDeviceAt(index, place, out)))
                .toList();
    }

    /** Its device with the most compute units times clock. */
    public Device fastest() {
        return Device.from(out -> RuntimeApi.platformFastest(index, out));
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof OpenclPlatform platform && platform.index == index;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(index);
    }

    @Override
    public String toString() {
        return name();
    }

    static List<String> words(String text) {
        return Arrays.stream(text.split(" ")).filter(word -> !word.isEmpty()).toList();
    }

    private String property(int key) {
        return text(out -> RuntimeApi.platformText(index, key, out));
    }
}
