package culvert;

import culvert.flat.RuntimeApi;

/** Settings of the whole process. Each starts as a variable of the environment says, and may change at any time. */
public final class CulvertSettings {
    private CulvertSettings() {}

    /** The budget of CPU threads that Culvert's workers, OpenBLAS and oneDNN share. */
    public static int threadBudget() {
        int[] threads = new int[1];
        Calls.check(RuntimeApi.threadBudgetGet(threads));
        return threads[0];
    }

    /**
     * Sets that budget, from 1 to 1,024. It starts as {@code CULVERT_THREADS}, or else as the cores that the process
     * may use within its container's quota, and 0 restores that.
     */
    public static void setThreadBudget(int threads) {
        Calls.check(RuntimeApi.threadBudgetSet(threads));
    }

    /** Whether each new object keeps the place in the program that made it. It starts as {@code CULVERT_CALL_SITES}. */
    public static boolean keepsCallSites() {
        return RuntimeApi.callSitesGet();
    }

    /**
     * Sets that. {@link DeviceContext#describeLive} and {@link DeviceOutOfMemoryException} then name the places that
     * hold the most. It costs some microseconds for each object.
     */
    public static void setKeepsCallSites(boolean kept) {
        RuntimeApi.callSitesSet(kept);
        CallSites.areKept = kept;
    }
}
