package culvert;

import culvert.flat.HostRegion;
import culvert.flat.KernelApi;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * What a program is made from. It is immutable and belongs to no device. The ending of a file's or a resource's name
 * gives its language: .cu, .cl, or for a binary .ptx, .cubin, .fatbin or .bin.
 */
public final class KernelSource {
    interface Maker {
        int make(long stream, long[] program);
    }

    final Maker maker;
    final Map<String, String> headers;

    private KernelSource(Maker maker, Map<String, String> headers) {
        this.maker = maker;
        this.headers = headers;
    }

    /** CUDA C++, for cuda devices. */
    public static KernelSource cuda(String source) {
        return text(KernelLanguage.CUDA, source);
    }

    /** OpenCL C, for every device. On cpu it needs an OpenCL driver for the CPU, such as PoCL. */
    public static KernelSource opencl(String source) {
        return text(KernelLanguage.OPENCL, source);
    }

    /** PTX, a cubin or a fatbin, or what {@link KernelProgram#binary()} gave for the same kind of device. */
    public static KernelSource binary(byte[] bytes) {
        return bytes("program.bin", bytes);
    }

    /** The contents of a file of some name. */
    public static KernelSource bytes(String name, byte[] bytes) {
        HostRegion copy = HostRegion.ofArray(bytes.clone());
        return new KernelSource((stream, out) -> KernelApi.programLoad(stream, name, copy, out), Map.of());
    }

    /** A file, which is read when a program is made. It may include files that lie beside it. */
    public static KernelSource file(Path path) {
        String name = DeviceStream.name(path);
        return new KernelSource((stream, out) -> KernelApi.programRead(stream, name, out), Map.of());
    }

    /** A resource, found as by {@link Class#getResourceAsStream}. A named module must open its package to Culvert. */
    public static KernelSource resource(Class<?> beside, String name) {
        try (InputStream resource = beside.getResourceAsStream(name)) {
            if (resource == null) {
                throw new FileNotFoundException(beside.getName() + " has no resource " + name);
            }
            return bytes(name, resource.readAllBytes());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure.getMessage(), failure);
        }
    }

    /** A copy with one more header that the source can include by name. */
    public KernelSource withHeader(String name, String text) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(name, text);
        return new KernelSource(maker, more);
    }

    private static KernelSource text(KernelLanguage language, String source) {
        return new KernelSource((stream, out) -> KernelApi.programCreate(stream, language.code, source, out), Map.of());
    }
}
