package culvert.polyglot;

import culvert.Device;
import culvert.MemoryPoolStatistics;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A device's {@code properties}, and the attributes behind them. */
final class DeviceProperties {
    static final int CONCURRENT_MANAGED_ACCESS = 89;

    /** Each name with its {@code cudaDeviceAttr} number. */
    private static final Map<Integer, String> NAMES = Pattern.compile("(\\w+)=(\\d+)")
            .matcher("""
            maxThreadsPerBlock=1 maxBlockDimX=2 maxBlockDimY=3 maxBlockDimZ=4 maxGridDimX=5 maxGridDimY=6
            maxGridDimZ=7 maxSharedMemoryPerBlock=8 totalConstantMemory=9 warpSize=10 maxPitch=11
            maxRegistersPerBlock=12 clockRate=13 textureAlignment=14 gpuOverlap=15 multiProcessorCount=16
            kernelExecTimeout=17 integrated=18 canMapHostMemory=19 computeMode=20 maxTexture1DWidth=21
            maxTexture2DWidth=22 maxTexture2DHeight=23 maxTexture3DWidth=24 maxTexture3DHeight=25
            maxTexture3DDepth=26 maxTexture2DLayeredWidth=27 maxTexture2DLayeredHeight=28
            maxTexture2DLayeredLayers=29 surfaceAlignment=30 concurrentKernels=31 eccEnabled=32 pciBusId=33
            pciDeviceId=34 tccDriver=35 memoryClockRate=36 globalMemoryBusWidth=37 l2CacheSize=38
            maxThreadsPerMultiProcessor=39 asyncEngineCount=40 unifiedAddressing=41 maxTexture1DLayeredWidth=42
            maxTexture1DLayeredLayers=43 maxTexture2DGatherWidth=45 maxTexture2DGatherHeight=46
            maxTexture3DWidthAlt=47 maxTexture3DHeightAlt=48 maxTexture3DDepthAlt=49 pciDomainId=50
            texturePitchAlignment=51 maxTextureCubemapWidth=52 maxTextureCubemapLayeredWidth=53
            maxTextureCubemapLayeredLayers=54 maxSurface1DWidth=55 maxSurface2DWidth=56 maxSurface2DHeight=57
            maxSurface3DWidth=58 maxSurface3DHeight=59 maxSurface3DDepth=60 maxSurface1DLayeredWidth=61
            maxSurface1DLayeredLayers=62 maxSurface2DLayeredWidth=63 maxSurface2DLayeredHeight=64
            maxSurface2DLayeredLayers=65 maxSurfaceCubemapWidth=66 maxSurfaceCubemapLayeredWidth=67
            maxSurfaceCubemapLayeredLayers=68 maxTexture1DLinearWidth=69 maxTexture2DLinearWidth=70
            maxTexture2DLinearHeight=71 maxTexture2DLinearPitch=72 maxTexture2DMipmappedWidth=73
            maxTexture2DMipmappedHeight=74 computeCapabilityMajor=75 computeCapabilityMinor=76
            maxTexture1DMipmappedWidth=77 streamPrioritiesSupported=78 globalL1CacheSupported=79
            localL1CacheSupported=80 maxSharedMemoryPerMultiprocessor=81 maxRegistersPerMultiprocessor=82
            managedMemory=83 isMultiGpuBoard=84 multiGpuBoardGroupID=85 hostNativeAtomicSupported=86
            singleToDoublePrecisionPerfRatio=87 pageableMemoryAccess=88 concurrentManagedAccess=89
            computePreemptionSupported=90 canUseHostPointerForRegisteredMem=91 cooperativeLaunch=95
            cooperativeMultiDeviceLaunch=96 maxSharedMemoryPerBlockOptin=97 canFlushRemoteWrites=98
            hostRegisterSupported=99 pageableMemoryAccessUsesHostPageTables=100 directManagedMemAccessFromHost=101
            """)
            .results()
            .collect(Collectors.toMap(pair -> Integer.valueOf(pair.group(2)), pair -> pair.group(1)));

    private DeviceProperties() {}

    static GuestRecord of(Device device) {
        return new GuestRecord("the properties of " + device, members -> {
            members.value("deviceName", device.name());
            members.value("totalDeviceMemory", device.totalMemory());
            members.live("freeDeviceMemory", () -> freeMemory(device));
            new TreeMap<>(NAMES).forEach((number, name) -> members.live(name, () -> attribute(device, number)));
        });
    }

    static int attribute(Device device, int number) {
        if (Lane.isCuda(device)) {
            return (int) device.cudaAttribute(number);
        }
        if (!NAMES.containsKey(number)) {
            throw new GuestException("attribute is " + number + ", which " + device + " does not have");
        }
        // Scripts size their launches by these, so the limits are CUDA's own, which a driver for the CPU exceeds.
        return switch (NAMES.get(number)) {
            case "maxThreadsPerBlock", "maxBlockDimX", "maxBlockDimY" -> 1024;
            case "maxBlockDimZ" -> 64;
            case "maxGridDimX" -> Integer.MAX_VALUE;
            case "maxGridDimY", "maxGridDimZ" -> 65535;
            case "maxSharedMemoryPerBlock" -> 32 << 10;
            case "multiProcessorCount" -> device.processors();
            case "clockRate" -> (int) (device.clockHertz() / 1000);
            case "warpSize",
                    "integrated",
                    "canMapHostMemory",
                    "unifiedAddressing",
                    "managedMemory",
                    "concurrentManagedAccess" -> 1;
            default -> 0;
        };
    }

    /** What the pool keeps for reuse counts as free, so that this falls by the size of any allocation. */
    private static long freeMemory(Device device) {
        MemoryPoolStatistics pool = device.memoryPool();
        return device.freeMemory() + Math.max(pool.reserved() - pool.used(), 0);
    }
}
