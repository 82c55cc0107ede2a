package culvert;

import culvert.flat.KernelApi;

/** How a program's last build went. */
public enum BuildStatus {
    /** It has not been built. */
    NONE(KernelApi.CULVERT_BUILD_STATUS_NONE),
    /** It succeeded. */
    SUCCEEDED(KernelApi.CULVERT_BUILD_STATUS_SUCCEEDED),
    /** It failed, and the log says why. */
    FAILED(KernelApi.CULVERT_BUILD_STATUS_FAILED),
    /** One from a newer native library. */
    UNKNOWN(-1);

    final int code;

    BuildStatus(int code) {
        this.code = code;
    }

    static BuildStatus of(long code) {
        return Calls.find(values(), value -> value.code == code, UNKNOWN);
    }
}
