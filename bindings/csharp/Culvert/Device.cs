using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

/// <summary>A GPU or the CPU. It is never closed.</summary>
public sealed record Device
{
    // The core would keep the choice for a thread of the pool, which an await leaves to other work.
    private static readonly AsyncLocal<Device?> Chosen = new();

    // Both publish themselves as they are made.
    static Device()
    {
        GC.KeepAlive(CulvertEvents.Source);
        GC.KeepAlive(CulvertMeter.Meter);
    }

    private Device(nint handle) => Handle = handle;

    /// <summary>The CUDA devices in order, then the CPU. <see cref="OpenclPlatform"/> lists the OpenCL devices.</summary>
    public static IReadOnlyList<Device> All =>
        [.. Enumerable.Range(0, (int)Get<long>(RuntimeApi.DeviceCount)).Select(index => From((out d) => RuntimeApi.DeviceAt(index, out d)))];

    /// <summary>The fastest CUDA device, or the CPU where there is none.</summary>
    public static Device Fastest => From(RuntimeApi.DeviceFastest);

    /// <summary>The default: the one set for this flow of work, else the one that <c>CULVERT_DEVICE</c> names, else the fastest.</summary>
    public static Device Current => Chosen.Value ?? From(RuntimeApi.DeviceCurrent);

    /// <summary>Why <see cref="Current"/> is what it is. For the CPU, that includes why no GPU could be used.</summary>
    public static string CurrentReason => Chosen.Value is not null ? "it is this flow's current device" : Get<string>(RuntimeApi.DeviceCurrentReason);

    /// <summary>Its handle in the flat layer.</summary>
    public nint Handle { get; }

    /// <summary>Whether it is <see cref="Current"/>.</summary>
    public bool IsCurrent => Handle == Current.Handle;

    /// <summary>Its id, such as <c>cuda:0</c> or <c>cpu</c>.</summary>
    public string Id => Text(RuntimeApi.CULVERT_DEVICE_ID);

    /// <summary>Its back end: <c>cuda</c>, <c>cpu</c> or <c>opencl</c>.</summary>
    public string Backend => Text(RuntimeApi.CULVERT_DEVICE_BACKEND);

    /// <summary>The product's name.</summary>
    public string Name => Text(RuntimeApi.CULVERT_DEVICE_NAME);

    /// <summary>Its maker.</summary>
    public string Vendor => Text(RuntimeApi.CULVERT_DEVICE_VENDOR);

    /// <summary>The major part of the compute capability, or 0 outside CUDA.</summary>
    public int CapabilityMajor => (int)Number(RuntimeApi.CULVERT_DEVICE_CAPABILITY_MAJOR);

    /// <summary>The minor part of the compute capability, or 0 outside CUDA.</summary>
    public int CapabilityMinor => (int)Number(RuntimeApi.CULVERT_DEVICE_CAPABILITY_MINOR);

    /// <summary>Multiprocessors, compute units, or the CPU cores that the process may use.</summary>
    public int Processors => (int)Number(RuntimeApi.CULVERT_DEVICE_PROCESSORS);

    /// <summary>The clock, or 0 if it is unknown.</summary>
    public long ClockHertz => Number(RuntimeApi.CULVERT_DEVICE_CLOCK_HERTZ);

    /// <summary>Bytes of memory.</summary>
    public long TotalMemory => Number(RuntimeApi.CULVERT_DEVICE_TOTAL_MEMORY);

    /// <summary>Bytes of memory that are free now.</summary>
    public long FreeMemory => Number(RuntimeApi.CULVERT_DEVICE_FREE_MEMORY);

    /// <summary>Whether it can use host memory in place.</summary>
    public bool SupportsMappedMemory => Number(RuntimeApi.CULVERT_DEVICE_MAPPED_MEMORY) != 0;

    /// <summary>Whether it has memory that migrates on demand.</summary>
    public bool SupportsManagedMemory => Number(RuntimeApi.CULVERT_DEVICE_MANAGED_MEMORY) != 0;

    /// <summary>The most threads in a block. This and the other launch limits are 0 on cpu, where a kernel has its own.</summary>
    public int MaxBlockThreads => (int)Number(RuntimeApi.CULVERT_DEVICE_MAX_BLOCK_THREADS);

    /// <summary>The largest block along x, y and z.</summary>
    public LaunchExtents MaxBlock => Extents(RuntimeApi.CULVERT_DEVICE_MAX_BLOCK_X);

    /// <summary>The largest grid along x, y and z.</summary>
    public LaunchExtents MaxGrid => Extents(RuntimeApi.CULVERT_DEVICE_MAX_GRID_X);

    /// <summary>The most bytes of shared memory in a block, which OpenCL calls local memory.</summary>
    public long MaxSharedBytes => Number(RuntimeApi.CULVERT_DEVICE_MAX_SHARED_BYTES);

    /// <summary>The threads in a warp.</summary>
    public int WarpSize => (int)Number(RuntimeApi.CULVERT_DEVICE_WARP_SIZE);

    /// <summary>The state of its memory pool.</summary>
    public MemoryPoolStatistics MemoryPool => new(
        Number(RuntimeApi.CULVERT_DEVICE_POOL_USED),
        Number(RuntimeApi.CULVERT_DEVICE_POOL_PEAK),
        Number(RuntimeApi.CULVERT_DEVICE_POOL_RESERVED),
        Number(RuntimeApi.CULVERT_DEVICE_POOL_LIMIT));

    /// <summary>Its kind.</summary>
    public DeviceType Type => (DeviceType)Number(RuntimeApi.CULVERT_DEVICE_TYPE);

    /// <summary>Its platform, if its back end is opencl.</summary>
    public OpenclPlatform? Platform => Number(RuntimeApi.CULVERT_DEVICE_PLATFORM) is >= 0 and long index ? new(index) : null;

    /// <summary>FULL_PROFILE or EMBEDDED_PROFILE. This and the properties below are OpenCL's, and 0 or empty elsewhere.</summary>
    public string Profile => Text(RuntimeApi.CULVERT_DEVICE_PROFILE);

    /// <summary>The version of OpenCL that it supports.</summary>
    public string Version => Text(RuntimeApi.CULVERT_DEVICE_VERSION);

    /// <summary>Its OpenCL driver's version.</summary>
    public string DriverVersion => Text(RuntimeApi.CULVERT_DEVICE_DRIVER_VERSION);

    /// <summary>Its OpenCL extensions.</summary>
    public IReadOnlyList<string> Extensions => OpenclPlatform.Words(Text(RuntimeApi.CULVERT_DEVICE_EXTENSIONS));

    /// <summary>The most bytes in one array.</summary>
    public long MaxAllocation => Number(RuntimeApi.CULVERT_DEVICE_MAX_ALLOCATION);

    /// <summary>Whether local memory is memory of its own, and no part of the global memory.</summary>
    public bool HasDedicatedLocalMemory => Number(RuntimeApi.CULVERT_DEVICE_DEDICATED_LOCAL_MEMORY) != 0;

    /// <summary>Bytes of cache for global memory.</summary>
    public long CacheBytes => Number(RuntimeApi.CULVERT_DEVICE_CACHE_BYTES);

    /// <summary>Bytes in a line of that cache.</summary>
    public long CacheLineBytes => Number(RuntimeApi.CULVERT_DEVICE_CACHE_LINE_BYTES);

    /// <summary>The most bytes in an array for a __constant parameter.</summary>
    public long MaxConstantBytes => Number(RuntimeApi.CULVERT_DEVICE_MAX_CONSTANT_BYTES);

    /// <summary>Whether its queues can run commands out of order. Culvert's never do.</summary>
    public bool SupportsOutOfOrderQueues => Number(RuntimeApi.CULVERT_DEVICE_OUT_OF_ORDER_QUEUES) != 0;

    /// <summary>Whether its queues can time commands.</summary>
    public bool SupportsProfilingQueues => Number(RuntimeApi.CULVERT_DEVICE_PROFILING_QUEUES) != 0;

    /// <summary>The resolution of that timer.</summary>
    public long TimerNanoseconds => Number(RuntimeApi.CULVERT_DEVICE_TIMER_NANOSECONDS);

    /// <summary>What it can do in float16, which is nothing if it cannot compute in that type.</summary>
    public FloatAbility Float16Abilities => (FloatAbility)Number(RuntimeApi.CULVERT_DEVICE_FLOAT16_ABILITIES);

    /// <summary>What it can do in float32, which is nothing if it cannot compute in that type.</summary>
    public FloatAbility Float32Abilities => (FloatAbility)Number(RuntimeApi.CULVERT_DEVICE_FLOAT32_ABILITIES);

    /// <summary>What it can do in float64, which is nothing if it cannot compute in that type.</summary>
    public FloatAbility Float64Abilities => (FloatAbility)Number(RuntimeApi.CULVERT_DEVICE_FLOAT64_ABILITIES);

    /// <summary>Finds a device by its id, such as <c>cuda:1</c>. A back end's name alone means its fastest device.</summary>
    public static Device Find(string id) => From((out device) => RuntimeApi.DeviceFind(id, out device));

    /// <summary>Undoes <see cref="SetCurrent"/> for this flow of work.</summary>
    public static void ClearCurrent() => Chosen.Value = null;

    /// <summary>Makes it the default for this flow of work: across each <c>await</c>, and in the tasks and threads started from it.</summary>
    public void SetCurrent() => Chosen.Value = this;

    /// <summary>Sets the most bytes of its pool that may be in use. <see cref="long.MaxValue"/> lifts the limit.</summary>
    public void SetPoolLimit(long bytes) => Check(RuntimeApi.PoolSetLimit(Handle, bytes));

    /// <summary>Waits for Culvert's work on it, and gives back to the system the memory that no object is using.</summary>
    public void TrimPool() => Check(RuntimeApi.PoolTrim(Handle));

    /// <summary>An attribute by its <c>cudaDeviceAttr</c> number. Only a cuda device has them.</summary>
    public long CudaAttribute(int attribute) => Get<long>((out value) => RuntimeApi.DeviceCudaAttribute(Handle, attribute, out value));

    /// <summary>The id and every property, one to a line.</summary>
    public string Describe() => Get<string>((out text) => RuntimeApi.DeviceDescribe(Handle, out text));

    /// <inheritdoc/>
    public override string ToString() => Id;

    internal static Device From(Query<nint> call) => new(Get(call));

    private long Number(int key) => Get<long>((out value) => RuntimeApi.DeviceInteger(Handle, key, out value));

    private string Text(int key) => Get<string>((out text) => RuntimeApi.DeviceText(Handle, key, out text));

    private LaunchExtents Extents(int keyOfX) => new(Number(keyOfX), Number(keyOfX + 1), Number(keyOfX + 2));
}
