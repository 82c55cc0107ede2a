package culvert;

import static culvert.Calls.check;
import static culvert.Calls.integer;
import static culvert.Calls.text;

import culvert.flat.HostRegion;
import culvert.flat.KernelApi;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** A user's kernels for one device. {@link DeviceStream#build} and {@link DeviceStream#program} make one. */
public final class KernelProgram extends DeviceResource {
    /** A pool listens here, to close the kernels that each task makes. */
    volatile Consumer<DeviceKernel> onKernel = kernel -> {};

    KernelProgram(long handle, DeviceContext owner) {
        super(handle, owner);
    }

    /** Its device. */
    public Device device() {
        return Device.from(out -> KernelApi.programDevice(handle, out));
    }

    /** What it is written in. */
    public KernelLanguage language() {
        return KernelLanguage.of(number(KernelApi.CULVERT_PROGRAM_LANGUAGE));
    }

    /** Its source, which is empty for a binary. */
    public String source() {
        return string(KernelApi.CULVERT_PROGRAM_SOURCE);
    }

    /** How its last build went. */
    public BuildStatus status() {
        return BuildStatus.of(number(KernelApi.CULVERT_PROGRAM_BUILD_STATUS));
    }

    /** What the compiler said in the last build. */
    public String log() {
        return string(KernelApi.CULVERT_PROGRAM_LOG);
    }

    /** Gives later builds a header that the source can include by name. It replaces one of the same name. */
    public void setHeader(String name, String text) {
        check(KernelApi.programSetHeader(handle, name, text), this, null);
    }

    /** Builds it, and closes the kernels of any earlier build. A failure throws {@link BuildFailedException}. */
    public void build() {
        build(BuildOptions.DEFAULTS);
    }

    /** Builds it with options. Those of an earlier build are forgotten. */
    public void build(BuildOptions options) {
        check(KernelApi.programBuild(handle, options.values.handle()), this, options);
    }

    /** Whether the build came from the cache on disk. This and the methods below need a built program. */
    public boolean isCached() {
        return number(KernelApi.CULVERT_PROGRAM_CACHED) != 0;
    }

    /** Its binary, which {@link KernelSource#binary} takes for the same kind of device. */
    public byte[] binary() {
        byte[] binary = new byte[Math.toIntExact(number(KernelApi.CULVERT_PROGRAM_BINARY_BYTES))];
        check(KernelApi.programBinary(handle, HostRegion.ofArray(binary)), this, null);
        return binary;
    }

    /** Its PTX, which is empty on other devices than cuda, and for a cubin or a fatbin. */
    public String ptx() {
        return string(KernelApi.CULVERT_PROGRAM_PTX);
    }

    /** The names of its kernels, in order. C++ names are as in the source. */
    public List<String> kernelNames() {
        return LongStream.range(0, number(KernelApi.CULVERT_PROGRAM_KERNELS))
                .mapToObj(index -> text(out -> KernelApi.programKernelName(handle, index, out)))
                .toList();
    }

    /** Makes a kernel by its name. */
    public DeviceKernel kernel(String name) {
        return kernel(name, null);
    }

    /**
     * Makes a kernel with a plain C name in a CUDA binary. The signature lists its parameters as C does, such as
     * {@code const float* x, int n}, and is checked against their sizes.
     */
    public DeviceKernel kernel(String name, String signature) {
        DeviceKernel kernel =
                new DeviceKernel(integer(out -> KernelApi.programKernel(handle, name, signature, out)), this);
        onKernel.accept(kernel);
        return kernel;
    }

    private long number(int key) {
        return integer(out -> KernelApi.programInteger(handle, key, out));
    }

    private String string(int key) {
        return text(out -> KernelApi.programText(handle, key, out));
    }
}
