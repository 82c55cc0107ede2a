package culvert;

import culvert.flat.RuntimeApi;

/** Where an array's memory is. */
public enum MemoryKind {
    /** The device's own, from its pool. */
    DEVICE(RuntimeApi.CULVERT_MEMORY_DEVICE),
    /** Page-locked host memory, which the device uses in place. */
    MAPPED(RuntimeApi.CULVERT_MEMORY_MAPPED),
    /** Memory that migrates to whichever processor touches it. */
    MANAGED(RuntimeApi.CULVERT_MEMORY_MANAGED),
    /** Another library's. It cannot be allocated. */
    BORROWED(RuntimeApi.CULVERT_MEMORY_BORROWED),
    /** One from a newer native library. */
    UNKNOWN(-1);

    final int code;

    MemoryKind(int code) {
        this.code = code;
    }

    static MemoryKind of(long code) {
        return Calls.find(values(), value -> value.code == code, UNKNOWN);
    }
}
