package culvert;

import culvert.flat.RuntimeApi;
import java.util.stream.Collectors;

/** Tells the core where in a Java program each object was made, while that is wanted. */
final class CallSites {
    private static final int FRAMES = 3;

    /** The site of the call that this thread is making for another. */
    private static final ThreadLocal<String> LENT = new ThreadLocal<>();

    /** The core's setting, which is too dear to ask for with each object. */
    static volatile boolean areKept = RuntimeApi.callSitesGet();

    private CallSites() {}

    static void note(long handle) {
        String site = here();
        if (site != null && RuntimeApi.isOpen(handle)) {
            Calls.check(RuntimeApi.callSiteSet(handle, site));
        }
    }

    /** The program's innermost frames, or null if sites are not kept. */
    static String here() {
        if (!areKept) {
            return null;
        }
        String frames = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(all -> all.filter(frame -> isProgram(frame.getDeclaringClass()))
                        .limit(FRAMES)
                        .map(frame -> frame.toStackTraceElement().toString())
                        .collect(Collectors.joining(" < ")));
        return frames.isEmpty() ? LENT.get() : frames;
    }

    static void lend(String site) {
        LENT.set(site);
    }

    /** A program may be in one jar with Culvert, or have a package of the same name. */
    private static boolean isProgram(Class<?> type) {
        boolean isOwn = type.getProtectionDomain() == CallSites.class.getProtectionDomain()
                && type.getPackageName().matches("culvert(\\.flat)?");
        return !isOwn && !type.getPackageName().matches("(java|jdk|sun)\\..*");
    }
}
