package culvert;

import java.util.Map;

/** The metrics of the whole process, as the platform's MBean server has them under {@code culvert:type=Culvert}. */
public interface CulvertMXBean {
    /** The bytes that are in use, on all devices. */
    long getMemoryUsed();

    /** The bytes that the memory pools hold, in use or not. */
    long getMemoryReserved();

    /** The bytes that are in use, by the id of each device. */
    Map<String, Long> getMemoryUsedByDevice();

    /** The bytes that each device's pool holds. */
    Map<String, Long> getMemoryReservedByDevice();

    /** The bytes that have been copied from the host. */
    long getBytesUploaded();

    /** The bytes that have been copied to the host. */
    long getBytesDownloaded();

    /** The objects that are open. */
    long getLiveObjects();

    /** How often a compiler of kernels has run. */
    long getCompiles();

    /** The nanoseconds that those runs took. */
    long getCompileNanoseconds();

    /** The calls that have failed, other than by being cancelled. */
    long getErrors();
}
