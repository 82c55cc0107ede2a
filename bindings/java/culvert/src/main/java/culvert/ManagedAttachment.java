package culvert;

import culvert.flat.RuntimeApi;

/** Who will use managed memory. */
public enum ManagedAttachment {
    /** Any stream. New managed memory is attached so. */
    GLOBAL(RuntimeApi.CULVERT_ATTACH_GLOBAL),
    /** The host. */
    HOST(RuntimeApi.CULVERT_ATTACH_HOST),
    /** Only the host and the stream that attaches it. */
    STREAM(RuntimeApi.CULVERT_ATTACH_STREAM);

    final int code;

    ManagedAttachment(int code) {
        this.code = code;
    }
}
