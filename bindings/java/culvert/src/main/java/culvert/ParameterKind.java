package culvert;

import culvert.flat.KernelApi;

/** What a kernel's parameter takes. */
public enum ParameterKind {
    /** A pointer, which takes an array. */
    POINTER(KernelApi.CULVERT_PARAMETER_POINTER),
    /** A pointer to local memory, which takes a size. */
    LOCAL(KernelApi.CULVERT_PARAMETER_LOCAL),
    /** A scalar, which takes a number. */
    NUMBER(KernelApi.CULVERT_PARAMETER_NUMBER),
    /** Anything else that is passed by value, such as a vector or a struct, which takes its bytes. */
    OPAQUE(KernelApi.CULVERT_PARAMETER_OPAQUE),
    /** One from a newer native library. */
    UNKNOWN(-1);

    final int code;

    ParameterKind(int code) {
        this.code = code;
    }

    static ParameterKind of(long code) {
        return Calls.find(values(), value -> value.code == code, UNKNOWN);
    }
}
