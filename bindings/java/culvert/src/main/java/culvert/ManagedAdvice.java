package culvert;

import culvert.flat.RuntimeApi;

/** How managed memory will be used. */
public enum ManagedAdvice {
    /** It is mostly read, so each processor may keep a copy. The device is ignored. */
    READ_MOSTLY(RuntimeApi.CULVERT_ADVISE_READ_MOSTLY),
    /** It should stay on the device. */
    PREFERRED_LOCATION(RuntimeApi.CULVERT_ADVISE_PREFERRED_LOCATION),
    /** The device should be able to reach it wherever it is. */
    ACCESSED_BY(RuntimeApi.CULVERT_ADVISE_ACCESSED_BY);

    final int code;

    ManagedAdvice(int code) {
        this.code = code;
    }
}
