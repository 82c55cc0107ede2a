package jcuda.runtime;

import static jcuda.runtime.cudaMemLocationType.cudaMemLocationTypeDevice;
import static jcuda.runtime.cudaMemLocationType.cudaMemLocationTypeHost;

import jcuda.Pointer;

/** JCuda's forms of the runtime's functions that no rule gives. The generator adds them to {@link JCuda}. */
final class JCudaForms {
    private JCudaForms() {}

    /** With the value under the name that JCuda links to. */
    public static int cudaStreamGetAttribute(cudaStream_t stream, int attr, cudaStreamAttrValue value) {
        return JCuda.cudaStreamGetAttribute(stream, attr, (cudaLaunchAttributeValue) value);
    }

    /** With the value under the name that JCuda links to. */
    public static int cudaStreamSetAttribute(cudaStream_t stream, int attr, cudaStreamAttrValue value) {
        return JCuda.cudaStreamSetAttribute(stream, attr, (cudaLaunchAttributeValue) value);
    }

    /** The form from before CUDA 13. The device may be {@code cudaCpuDeviceId}. */
    public static int cudaMemPrefetchAsync(Pointer devPtr, long count, int dstDevice, cudaStream_t stream) {
        return JCuda.cudaMemPrefetchAsync(devPtr, count, location(dstDevice), 0, stream);
    }

    /** The form from before CUDA 13. The device may be {@code cudaCpuDeviceId}. */
    public static int cudaMemAdvise(Pointer devPtr, long count, int advice, int device) {
        return JCuda.cudaMemAdvise(devPtr, count, advice, location(device));
    }

    /** With a pointer for each attribute. */
    public static int cudaMemRangeGetAttributes(
            Pointer[] data, long[] dataSizes, int[] attributes, long numAttributes, Pointer devPtr, long count) {
        return JCuda.cudaMemRangeGetAttributes(Pointer.to(data), dataSizes, attributes, numAttributes, devPtr, count);
    }

    /** The old name of {@code cudaDeviceSynchronize}. */
    public static int cudaThreadSynchronize() {
        return JCuda.cudaDeviceSynchronize();
    }

    /** The old name of {@code cudaDeviceReset}. */
    public static int cudaThreadExit() {
        return JCuda.cudaDeviceReset();
    }

    /** The old name of {@code cudaDeviceSetLimit}. */
    public static int cudaThreadSetLimit(int limit, long value) {
        return JCuda.cudaDeviceSetLimit(limit, value);
    }

    /** The old name of {@code cudaDeviceGetLimit}. */
    public static int cudaThreadGetLimit(long[] pValue, int limit) {
        return JCuda.cudaDeviceGetLimit(pValue, limit);
    }

    /** The old name of {@code cudaDeviceSetCacheConfig}. */
    public static int cudaThreadSetCacheConfig(int cacheConfig) {
        return JCuda.cudaDeviceSetCacheConfig(cacheConfig);
    }

    /** The old name of {@code cudaDeviceGetCacheConfig}. */
    public static int cudaThreadGetCacheConfig(int[] pCacheConfig) {
        return JCuda.cudaDeviceGetCacheConfig(pCacheConfig);
    }

    /** It throws {@link UnsupportedOperationException}, as in JCuda: CUDA finds no symbol by its name. */
    @SuppressWarnings("DoNotCallSuggester") // A JCuda program that calls it must still compile.
    public static int cudaMemcpyToSymbol(String symbol, Pointer src, long count, long offset, int kind) {
        throw noSymbol(symbol);
    }

    /** It throws {@link UnsupportedOperationException}, as in JCuda: CUDA finds no symbol by its name. */
    @SuppressWarnings("DoNotCallSuggester") // A JCuda program that calls it must still compile.
    public static int cudaMemcpyFromSymbol(Pointer dst, String symbol, long count, long offset, int kind) {
        throw noSymbol(symbol);
    }

    static void addDroppedProperties(cudaDeviceProp prop, int device) {
        prop.clockRate = attribute(cudaDeviceAttr.cudaDevAttrClockRate, device);
        prop.memoryClockRate = attribute(cudaDeviceAttr.cudaDevAttrMemoryClockRate, device);
        prop.computeMode = attribute(cudaDeviceAttr.cudaDevAttrComputeMode, device);
        prop.deviceOverlap = attribute(cudaDeviceAttr.cudaDevAttrGpuOverlap, device);
        prop.kernelExecTimeoutEnabled = attribute(cudaDeviceAttr.cudaDevAttrKernelExecTimeout, device);
        prop.maxTexture1DLinear = attribute(cudaDeviceAttr.cudaDevAttrMaxTexture1DLinearWidth, device);
        prop.singleToDoublePrecisionPerfRatio =
                attribute(cudaDeviceAttr.cudaDevAttrSingleToDoublePrecisionPerfRatio, device);
        prop.cooperativeMultiDeviceLaunch = attribute(cudaDeviceAttr.cudaDevAttrCooperativeMultiDeviceLaunch, device);
    }

    static void addDroppedAttributes(cudaPointerAttributes attributes) {
        boolean managed = attributes.type == cudaMemoryType.cudaMemoryTypeManaged;
        attributes.isManaged = managed ? 1 : 0;
        attributes.memoryType = managed ? cudaMemoryType.cudaMemoryTypeDevice : attributes.type;
    }

    private static int attribute(int attribute, int device) {
        int[] value = {0};
        JCuda.cudaDeviceGetAttribute(value, attribute, device);
        return value[0];
    }

    private static cudaMemLocation location(int device) {
        boolean isHost = device == JCuda.cudaCpuDeviceId;
        return new cudaMemLocation(isHost ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, isHost ? 0 : device);
    }

    private static UnsupportedOperationException noSymbol(String symbol) {
        return new UnsupportedOperationException(
                "the runtime cannot find '" + symbol + "' by name; get its address from cuModuleGetGlobal");
    }
}
