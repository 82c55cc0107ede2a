package culvert;

import culvert.flat.RuntimeApi;

/** Facts about Culvert itself. */
public final class CulvertInfo {
    private CulvertInfo() {}

    /** The native library's version. */
    public static String version() {
        return RuntimeApi.version();
    }
}
