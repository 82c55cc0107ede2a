package culvert;

import culvert.flat.KernelApi;

/** What a program is written in. */
public enum KernelLanguage {
    /** CUDA C++, for cuda devices. */
    CUDA(KernelApi.CULVERT_LANGUAGE_CUDA),
    /** OpenCL C, for every device. On cpu it needs an OpenCL driver for the CPU, such as PoCL. */
    OPENCL(KernelApi.CULVERT_LANGUAGE_OPENCL),
    /** PTX, a cubin or a fatbin, or a program's binary from the same kind of device. */
    BINARY(KernelApi.CULVERT_LANGUAGE_BINARY),
    /** One from a newer native library. */
    UNKNOWN(-1);

    final int code;

    KernelLanguage(int code) {
        this.code = code;
    }

    static KernelLanguage of(long code) {
        return Calls.find(values(), value -> value.code == code, UNKNOWN);
    }
}
