package culvert;

import static culvert.ElementType.FLOAT32;
import static culvert.ElementType.INT8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.management.JMException;
import javax.management.JMX;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MonitoringTest extends OnDevice {
    @Test
    void theLogGoesToTheSystemLoggerEvenIfThatCallsCulvert() {
        List<String> lines = new CopyOnWriteArrayList<>();
        Logger logger = Logger.getLogger("culvert");
        logger.setLevel(Level.FINE);
        logger.setFilter(line -> !lines.add(
                line.getLevel() + " " + line.getMessage() + " " + vector(7).item()));
        try (DeviceContext scope = gpu.scope()) {
            scope.setMemoryLimit(1000);
            scope.allocate(INT8, 600);
            scope.allocate(INT8, 600);
            assertTrue(CulvertMonitoring.flushLog(Duration.ofMinutes(1)));
        } finally {
            logger.setLevel(null);
            logger.setFilter(null);
        }
        assertTrue(lines.stream().anyMatch(line -> line.matches("FINE Collecting garbage.* 7.0")), lines.toString());
    }

    @Test
    void theMetricsAreAnMxBeanUntilWithdrawn() throws JMException {
        CulvertMonitoring.publish();
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        ObjectName name = new ObjectName("culvert:type=Culvert");
        CulvertMXBean bean = JMX.newMXBeanProxy(server, name, CulvertMXBean.class);
        long uploaded = bean.getBytesUploaded();
        long errors = bean.getErrors();
        try (DeviceArray x = gpu.upload(new float[1000])) {
            assertRefused("", () -> x.reshape(7));
            assertEquals(uploaded + 4000, bean.getBytesUploaded());
            assertEquals(errors + 1, bean.getErrors());
            assertTrue(bean.getMemoryUsedByDevice().get(device.id()) >= 4000);
        }
        CulvertMonitoring.withdraw();
        assertFalse(server.isRegistered(name));
        CulvertMonitoring.publish();
        assertTrue(server.isRegistered(name));
    }

    @Test
    void aFlightRecordingHasTheMetrics(@TempDir Path folder) throws IOException {
        CulvertMonitoring.publish();
        Path file = folder.resolve("culvert.jfr");
        try (Recording recording = new Recording();
                DeviceArray x = gpu.allocate(INT8, 1 << 20)) {
            recording.enable("culvert.Statistics").with("period", "endChunk");
            recording.enable("culvert.DeviceStatistics").with("period", "endChunk");
            recording.start();
            recording.stop();
            recording.dump(file);
            List<RecordedEvent> events = RecordingFile.readAllEvents(file);
            assertTrue(events.stream().anyMatch(it -> it.hasField("liveObjects") && it.getLong("liveObjects") > 0));
            assertTrue(events.stream()
                    .filter(it ->
                            it.hasField("device") && it.getString("device").equals(device.id()))
                    .anyMatch(it -> it.getLong("memoryUsed") >= x.bytes()));
        }
    }

    @Test
    void aProfileHasRowsATableAndATrace(@TempDir Path folder) throws IOException {
        DeviceArray x = gpu.ones(FLOAT32, 100);
        try (DeviceProfile profile = gpu.profile()) {
            DeviceLabel label = gpu.label(" two \"words\"");
            gpu.blas().scal(2, x);
            gpu.blas().scal(2, x);
            label.close();
            List<ProfileRow> rows = profile.rows();
            assertEquals(
                    List.of("blas.scal", " two \"words\""),
                    rows.stream().map(ProfileRow::name).toList());
            assertEquals(
                    List.of(2L, 800L), List.of(rows.get(0).calls(), rows.get(0).bytes()));
            assertTrue(rows.get(1).isLabel() && !rows.get(0).deviceTime().isZero());
            assertTrue(profile.toString().contains("blas.scal"));
            profile.writeTrace(folder.resolve("trace.json"));
            assertTrue(Files.readString(folder.resolve("trace.json")).contains("two \\\"words\\\""));
        }
    }

    @Test
    void aLeakIsTracedToItsLine() {
        CulvertSettings.setKeepsCallSites(true);
        List<DeviceArray> leaked = new ArrayList<>();
        try (DeviceContext own = DeviceContext.open(device)) {
            own.setMemoryLimit(10 << 20);
            DeviceArray inverse = own.solver()
                    .inverseAsync(own.upload(new double[] {2}, 1, 1))
                    .join();
            assertFails(
                    DeviceOutOfMemoryException.class,
                    "9 objects from culvert.MonitoringTest.leak(MonitoringTest.java:",
                    () -> leak(own, leaked));
            assertEquals(9, own.memoryUsed() >> 20);
            assertTrue(own.describeLive().get(0).contains("MonitoringTest.leak("));
            assertTrue(
                    own.describeLive().stream().allMatch(line -> line.contains("MonitoringTest")),
                    own.describeLive().toString());
            assertHolds(inverse, 0.5);
        } finally {
            CulvertSettings.setKeepsCallSites(false);
        }
    }

    @Test
    void theBudgetOfThreadsCanBeSetAndRestored() {
        int before = CulvertSettings.threadBudget();
        CulvertSettings.setThreadBudget(before + 1);
        assertEquals(before + 1, CulvertSettings.threadBudget());
        CulvertSettings.setThreadBudget(0);
        assertEquals(before, CulvertSettings.threadBudget());
    }

    private static void leak(DeviceContext into, List<DeviceArray> leaked) {
        while (leaked.size() < 100) {
            leaked.add(into.allocate(INT8, 1 << 20));
        }
    }
}
