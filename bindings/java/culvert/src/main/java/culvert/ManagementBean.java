package culvert;

import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.stream.Collectors;
import javax.management.InstanceAlreadyExistsException;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** The metrics for JMX. Only this class needs the module {@code java.management}. */
final class ManagementBean implements CulvertMXBean {
    private ManagementBean() {}

    /** Gives what undoes it. */
    static Runnable register() {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        int copy = 1;
        while (true) {
            try {
                ObjectName name = new ObjectName("culvert:type=Culvert" + (copy > 1 ? ",copy=" + copy : ""));
                server.registerMBean(new ManagementBean(), name);
                return () -> unregister(server, name);
            } catch (InstanceAlreadyExistsException taken) {
                // Each application of a server has a copy of Culvert of its own.
                copy++;
            } catch (JMException failure) {
                throw new IllegalStateException(failure);
            }
        }
    }

    @Override
    public long getMemoryUsed() {
        return CulvertMonitoring.read(DeviceMetric.MEMORY_USED);
    }

    @Override
    public long getMemoryReserved() {
        return CulvertMonitoring.read(DeviceMetric.MEMORY_RESERVED);
    }

    @Override
    public long getBytesUploaded() {
        return CulvertMonitoring.read(DeviceMetric.BYTES_UPLOADED);
    }

    @Override
    public long getBytesDownloaded() {
        return CulvertMonitoring.read(DeviceMetric.BYTES_DOWNLOADED);
    }

    @Override
    public long getLiveObjects() {
        return CulvertMonitoring.read(DeviceMetric.LIVE_OBJECTS);
    }

    @Override
    public long getCompiles() {
        return CulvertMonitoring.read(DeviceMetric.COMPILES);
    }

    @Override
    public long getCompileNanoseconds() {
        return CulvertMonitoring.read(DeviceMetric.COMPILE_NANOSECONDS);
    }

    @Override
    public long getErrors() {
        return CulvertMonitoring.read(DeviceMetric.ERRORS);
    }

    @Override
    public Map<String, Long> getMemoryUsedByDevice() {
        return byDevice(DeviceMetric.MEMORY_USED);
    }

    @Override
    public Map<String, Long> getMemoryReservedByDevice() {
        return byDevice(DeviceMetric.MEMORY_RESERVED);
    }

    private static Map<String, Long> byDevice(DeviceMetric metric) {
        return CulvertMonitoring.devicesInUse().stream()
                .collect(Collectors.toMap(Device::id, device -> CulvertMonitoring.read(metric, device)));
    }

    private static void unregister(MBeanServer server, ObjectName name) {
        try {
            server.unregisterMBean(name);
        } catch (InstanceNotFoundException gone) {
            return;
        } catch (JMException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
