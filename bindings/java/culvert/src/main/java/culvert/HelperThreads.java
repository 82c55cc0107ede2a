package culvert;

import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** Threads that come and go as they are needed. The common pool would not do, since a program may fill it. */
final class HelperThreads {
    static final Executor POOL = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(null, work, "culvert-helper", 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(HelperThreads.class.getClassLoader());
        return thread;
    });

    private HelperThreads() {}
}
