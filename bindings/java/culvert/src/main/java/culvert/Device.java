package culvert;

import static culvert.Calls.check;
import static culvert.Calls.integer;
import static culvert.Calls.text;

import culvert.flat.RuntimeApi;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.LongStream;

/** A GPU or the CPU. It is never closed. */
public final class Device {
    /** The core would keep the choice for the carrier of a virtual thread. */
    private static final ThreadLocal<Device> CHOSEN = new ThreadLocal<>();

    static {
        CulvertMonitoring.start();
    }

    final long handle;

    private Device(long handle) {
        this.handle = handle;
    }

    static Device from(ToIntFunction<long[]> call) {
        return new Device(integer(call));
    }

    /** The CUDA devices in order, then the CPU. {@link OpenclPlatform} lists the OpenCL devices. */
    public static List<Device> all() {
        return LongStream.range(0, integer(RuntimeApi::deviceCount))
                .mapToObj(index -> from(out -> RuntimeApi.deviceAt(index, out)))
                .toList();
    }

    /** Finds a device by its id, such as {@code cuda:1}. A back end's name alone means its fastest device. */
    public static Device find(String id) {
        return from(out -> RuntimeApi.deviceFind(id, out));
    }

    /** The fastest CUDA device, or the CPU where there is none. */
    public static Device fastest() {
        return from(RuntimeApi::deviceFastest);
    }

    /** The default: the one set for this thread, else the one that {@code CULVERT_DEVICE} names, else the fastest. */
    public static Device current() {
        Device chosen = CHOSEN.get();
        return chosen != null ? chosen : from(RuntimeApi::deviceCurrent);
    }

    /** Why {@link #current()} is what it is. For the CPU, that includes why no GPU could be used. */
    public static String currentReason() {
        return CHOSEN.get() != null ? "it is this thread's current device" : text(RuntimeApi::deviceCurrentReason);
    }

    /** Undoes {@link #setCurrent()} on this thread. */
    public static void clearCurrent() {
        CHOSEN.remove();
    }

    /** Makes it the default of this thread, which may be a virtual one. CUDA's own current device is left alone. */
    public void setCurrent() {
        CHOSEN.set(this);
    }

    /** Whether it is this thread's default. */
    public boolean isCurrent() {
        return equals(current());
    }

    /** Its id, such as {@code cuda:0} or {@code cpu}. */
    public String id() {
        return string(RuntimeApi.CULVERT_DEVICE_ID);
    }

    /** Its back end: {@code cuda}, {@code cpu} or {@code opencl}. */
    public String backend() {
        return string(RuntimeApi.CULVERT_DEVICE_BACKEND);
    }

    /** The product's name. */
    public String name() {
        return string(RuntimeApi.CULVERT_DEVICE_NAME);
    }

    /** Its maker. */
    public String vendor() {
        return string(RuntimeApi.CULVERT_DEVICE_VENDOR);
    }

    /** The major part of the compute capability, or 0 outside CUDA. */
    public int capabilityMajor() {
        return (int) number(RuntimeApi.CULVERT_DEVICE_CAPABILITY_MAJOR);
    }

    /** The minor part of the compute capability, or 0 outside CUDA. */
    public int capabilityMinor() {
        return (int) number(RuntimeApi.CULVERT_DEVICE_CAPABILITY_MINOR);
    }

    /** Multiprocessors, compute units, or the CPU cores that the process may use. */
    public int processors() {
        return (int) number(RuntimeApi.CULVERT_DEVICE_PROCESSORS);
    }

    /** The clock, or 0 if it is unknown. */
    public long clockHertz() {
        return number(RuntimeApi.CULVERT_DEVICE_CLOCK_HERTZ);
    }

    /** Bytes of memory. */
    public long totalMemory() {
        return number(RuntimeApi.CULVERT_DEVICE_TOTAL_MEMORY);
    }

    /** Bytes of memory that are free now. */
    public long freeMemory() {
        return number(RuntimeApi.CULVERT_DEVICE_FREE_MEMORY);
    }

    /** Whether it can use host memory in place. */
    public boolean supportsMappedMemory() {
        return number(RuntimeApi.CULVERT_DEVICE_MAPPED_MEMORY) != 0;
    }

    /** Whether it has memory that migrates on demand. */
    public boolean supportsManagedMemory() {
        return number(RuntimeApi.CULVERT_DEVICE_MANAGED_MEMORY) != 0;
    }

    /** The most threads in a block. This and the other launch limits are 0 on cpu, where a kernel has its own. */
    public int maxBlockThreads() {
        return (int) number(RuntimeApi.CULVERT_DEVICE_MAX_BLOCK_THREADS);
    }

    /** The largest block along x, y and z. */
    public LaunchExtents maxBlock() {
        return extents(RuntimeApi.CULVERT_DEVICE_MAX_BLOCK_X);
    }

    /** The largest grid along x, y and z. */
    public LaunchExtents maxGrid() {
        return extents(RuntimeApi.CULVERT_DEVICE_MAX_GRID_X);
    }

    /** The most bytes of shared memory in a block, which OpenCL calls local memory. */
    public long maxSharedBytes() {
        return number(RuntimeApi.CULVERT_DEVICE_MAX_SHARED_BYTES);
    }

    /** The threads in a warp. */
    public int warpSize() {
        return (int) number(RuntimeApi.CULVERT_DEVICE_WARP_SIZE);
    }

    /** An attribute by its {@code cudaDeviceAttr} number. Only a cuda device has them. */
    public long cudaAttribute(int attribute) {
        return integer(out -> RuntimeApi.deviceCudaAttribute(handle, attribute, out));
    }

    /** The state of its memory pool. */
    public MemoryPoolStatistics memoryPool() {
        return new MemoryPoolStatistics(
                number(RuntimeApi.CULVERT_DEVICE_POOL_USED),
                number(RuntimeApi.CULVERT_DEVICE_POOL_PEAK),
                number(RuntimeApi.CULVERT_DEVICE_POOL_RESERVED),
                number(RuntimeApi.CULVERT_DEVICE_POOL_LIMIT));
    }

    /** Its kind. */
    public DeviceType type() {
        return DeviceType.of(number(RuntimeApi.CULVERT_DEVICE_TYPE));
    }

    /** Its platform, if its back end is opencl. */
    public Optional<OpenclPlatform> platform() {
        long index = number(RuntimeApi.CULVERT_DEVICE_PLATFORM);
        return index < 0 ? Optional.empty() : Optional.of(new OpenclPlatform(index));
    }

    /** FULL_PROFILE or EMBEDDED_PROFILE. This and the properties below are OpenCL's, and 0 or empty elsewhere. */
    public String profile() {
        return string(RuntimeApi.CULVERT_DEVICE_PROFILE);
    }

    /** The version of OpenCL that it supports. */
    public String version() {
        return string(RuntimeApi.CULVERT_DEVICE_VERSION);
    }

    /** Its OpenCL driver's version. */
    public String driverVersion() {
        return string(RuntimeApi.CULVERT_DEVICE_DRIVER_VERSION);
    }

    /** Its OpenCL extensions. */
    public List<String> extensions() {
        return OpenclPlatform.words(string(RuntimeApi.CULVERT_DEVICE_EXTENSIONS));
    }

    /** The most bytes in one array. */
    public long maxAllocation() {
        return number(RuntimeApi.CULVERT_DEVICE_MAX_ALLOCATION);
    }

    /** Whether local memory is memory of its own, and no part of the global memory. */
    public boolean hasDedicatedLocalMemory() {
        return number(RuntimeApi.CULVERT_DEVICE_DEDICATED_LOCAL_MEMORY) != 0;
    }

    /** Bytes of cache for global memory. */
    public long cacheBytes() {
        return number(RuntimeApi.CULVERT_DEVICE_CACHE_BYTES);
    }

    /** Bytes in a line of that cache. */
    public long cacheLineBytes() {
        return number(RuntimeApi.CULVERT_DEVICE_CACHE_LINE_BYTES);
    }

    /** The most bytes in an array for a __constant parameter. */
    public long maxConstantBytes() {
        return number(RuntimeApi.CULVERT_DEVICE_MAX_CONSTANT_BYTES);
    }

    /** Whether its queues can run commands out of order. Culvert's never do. */
    public boolean supportsOutOfOrderQueues() {
        return number(RuntimeApi.CULVERT_DEVICE_OUT_OF_ORDER_QUEUES) != 0;
    }

    /** Whether its queues can time commands. */
    public boolean supportsProfilingQueues() {
        return number(RuntimeApi.CULVERT_DEVICE_PROFILING_QUEUES) != 0;
    }

    /** The resolution of that timer. */
    public long timerNanoseconds() {
        return number(RuntimeApi.CULVERT_DEVICE_TIMER_NANOSECONDS);
    }

    /** What it can do in float16, which is nothing if it cannot compute in that type. */
    public Set<FloatAbility> float16Abilities() {
        return abilities(RuntimeApi.CULVERT_DEVICE_FLOAT16_ABILITIES);
    }

    /** What it can do in float32, which is nothing if it cannot compute in that type. */
    public Set<FloatAbility> float32Abilities() {
        return abilities(RuntimeApi.CULVERT_DEVICE_FLOAT32_ABILITIES);
    }

    /** What it can do in float64, which is nothing if it cannot compute in that type. */
    public Set<FloatAbility> float64Abilities() {
        return abilities(RuntimeApi.CULVERT_DEVICE_FLOAT64_ABILITIES);
    }

    /** Sets the most bytes of its pool that may be in use. {@code Long.MAX_VALUE} lifts the limit. */
    public void setPoolLimit(long bytes) {
        check(RuntimeApi.poolSetLimit(handle, bytes));
    }

    /** Waits for Culvert's work on it, and gives back to the system the memory that no object is using. */
    public void trimPool() {
        Waits.runSparingCarrier(() -> check(RuntimeApi.poolTrim(handle)));
    }

    /** The id and every property, one to a line. */
    public String describe() {
        return text(out -> RuntimeApi.deviceDescribe(handle, out));
    }

    /** Its handle in the flat layer. */
    public long handle() {
        return handle;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Device device && device.handle == handle;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(handle);
    }

    @Override
    public String toString() {
        return id();
    }

    private long number(int key) {
        return integer(out -> RuntimeApi.deviceInteger(handle, key, out));
    }

    private String string(int key) {
        return text(out -> RuntimeApi.deviceText(handle, key, out));
    }

    private Set<FloatAbility> abilities(int key) {
        long bits = number(key);
        Set<FloatAbility> abilities = EnumSet.allOf(FloatAbility.class);
        abilities.removeIf(ability -> (bits & ability.code) == 0);
        return abilities;
    }

    private LaunchExtents extents(int keyOfX) {
        return new LaunchExtents(number(keyOfX), number(keyOfX + 1), number(keyOfX + 2));
    }
}
