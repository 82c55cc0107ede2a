package culvert;

import static culvert.CulvertMonitoring.read;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.FlightRecorderListener;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Period;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;

/** The metrics for JFR. Only this class needs the module {@code jdk.jfr}, which it leaves asleep until a recording. */
final class FlightEvents implements FlightRecorderListener {
    // JFR removes a hook by its identity.
    private final Runnable ofProcess = this::commitOfProcess;
    private final Runnable ofDevices = this::commitOfDevices;

    private FlightEvents() {}

    /** Gives what undoes it. */
    static Runnable register() {
        FlightEvents events = new FlightEvents();
        FlightRecorder.addListener(events);
        return () -> {
            FlightRecorder.removeListener(events);
            FlightRecorder.removePeriodicEvent(events.ofProcess);
            FlightRecorder.removePeriodicEvent(events.ofDevices);
        };
    }

    @Override
    public void recorderInitialized(FlightRecorder recorder) {
        FlightRecorder.addPeriodicEvent(Statistics.class, ofProcess);
        FlightRecorder.addPeriodicEvent(DeviceStatistics.class, ofDevices);
    }

    private void commitOfProcess() {
        new Statistics().commit();
    }

    private void commitOfDevices() {
        CulvertMonitoring.devicesInUse().forEach(device -> new DeviceStatistics(device).commit());
    }

    @Name("culvert.Statistics")
    @Label("Culvert Statistics")
    @Category("Culvert")
    @Period("1 s")
    @StackTrace(false)
    static final class Statistics extends Event {
        @Label("Live Objects")
        long liveObjects = read(DeviceMetric.LIVE_OBJECTS);

        @Label("Compiles")
        long compiles = read(DeviceMetric.COMPILES);

        @Label("Compile Time")
        @Timespan
        long compileTime = read(DeviceMetric.COMPILE_NANOSECONDS);

        @Label("Errors")
        long errors = read(DeviceMetric.ERRORS);
    }

    @Name("culvert.DeviceStatistics")
    @Label("Culvert Device Statistics")
    @Category("Culvert")
    @Period("1 s")
    @StackTrace(false)
    static final class DeviceStatistics extends Event {
        @Label("Device")
        String device;

        @Label("Memory Used")
        @DataAmount
        long memoryUsed;

        @Label("Memory Reserved")
        @DataAmount
        long memoryReserved;

        @Label("Bytes Uploaded")
        @DataAmount
        long bytesUploaded;

        @Label("Bytes Downloaded")
        @DataAmount
        long bytesDownloaded;

        DeviceStatistics(Device of) {
            device = of.id();
            memoryUsed = read(DeviceMetric.MEMORY_USED, of);
            memoryReserved = read(DeviceMetric.MEMORY_RESERVED, of);
            bytesUploaded = read(DeviceMetric.BYTES_UPLOADED, of);
            bytesDownloaded = read(DeviceMetric.BYTES_DOWNLOADED, of);
        }
    }
}
