package culvert;

import culvert.flat.RuntimeApi;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Culvert's log and metrics. From the first use of a device, the log goes to the {@link System.Logger} named
 * {@code culvert}, and the metrics to {@link CulvertMXBean} and to JFR events. The system property
 * {@code culvert.metrics=false} leaves those two out.
 */
public final class CulvertMonitoring {
    private static final Object LOCK = new Object();

    // The lock guards these.
    private static final List<Runnable> WITHDRAWALS = new ArrayList<>();
    private static long logger;
    private static boolean isPublished;

    private CulvertMonitoring() {}

    /** Reads a metric of the whole process. It never waits for work. */
    public static long read(DeviceMetric metric) {
        return Calls.integer(out -> RuntimeApi.metricRead(0, metric.code, out));
    }

    /** Reads a metric of one device's memory or transfers. */
    public static long read(DeviceMetric metric, Device device) {
        return Calls.integer(out -> RuntimeApi.metricRead(device.handle, metric.code, out));
    }

    /** The devices on which a context has been opened, in that order. */
    public static List<Device> devicesInUse() {
        List<Device> devices = new ArrayList<>();
        while (true) {
            Device next = Device.from(out -> RuntimeApi.metricDevice(devices.size(), out));
            if (next.handle == 0) {
                return List.copyOf(devices);
            }
            devices.add(next);
        }
    }

    /** Waits a while for the loggers to have had every message so far, and says whether they have. */
    public static boolean flushLog(Duration patience) {
        boolean[] done = new boolean[1];
        double seconds = patience.getSeconds() + patience.getNano() / 1e9;
        Waits.runSparingCarrier(() -> Calls.check(RuntimeApi.logFlush(seconds, done)));
        return done[0];
    }

    /** Connects the log, the MXBean and the JFR events now. Otherwise another thread does that soon after first use. */
    public static void publish() {
        synchronized (LOCK) {
            openLog();
            if (isPublished) {
                return;
            }
            isPublished = true;
            if (hasModule("java.management")) {
                WITHDRAWALS.add(ManagementBean.register());
            }
            if (hasModule("jdk.jfr")) {
                WITHDRAWALS.add(FlightEvents.register());
            }
        }
    }

    /** Undoes {@link #publish}, so that a server can unload the application that holds Culvert's classes. */
    public static void withdraw() {
        synchronized (LOCK) {
            WITHDRAWALS.forEach(Runnable::run);
            WITHDRAWALS.clear();
            isPublished = false;
            RuntimeApi.discard(logger);
            logger = 0;
        }
    }

    /** Starting the JVM's management takes a tenth of a second, for which a program should not wait. */
    static void start() {
        synchronized (LOCK) {
            openLog();
        }
        if (Boolean.parseBoolean(System.getProperty("culvert.metrics", "true"))) {
            HelperThreads.POOL.execute(CulvertMonitoring::publishUnlessWithdrawn);
        }
    }

    private static void publishUnlessWithdrawn() {
        synchronized (LOCK) {
            if (logger != 0) {
                publish();
            }
        }
    }

    private static void openLog() {
        if (logger == 0) {
            logger =
                    Calls.integer(out -> RuntimeApi.loggerOpen(DeviceLogLevel.DEBUG.code, CulvertMonitoring::log, out));
        }
    }

    private static void log(int level, String message) {
        boolean isWarning = DeviceLogLevel.of(level) == DeviceLogLevel.WARNING;
        System.getLogger("culvert").log(isWarning ? System.Logger.Level.WARNING : System.Logger.Level.DEBUG, message);
    }

    /** A trimmed runtime may lack it. */
    private static boolean hasModule(String name) {
        return ModuleLayer.boot().findModule(name).isPresent();
    }
}
