package jcuda.driver;

import static jcuda.driver.CUmemLocationType.CU_MEM_LOCATION_TYPE_DEVICE;
import static jcuda.driver.CUmemLocationType.CU_MEM_LOCATION_TYPE_HOST;

import java.lang.ref.Reference;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.ToIntFunction;
import jcuda.Pointer;
import jcuda.internal.Values;

/** JCuda's forms of the driver's functions that no rule gives. The generator adds them to {@link JCudaDriver}. */
final class JCudaDriverForms {
    private JCudaDriverForms() {}

    /** With the value under the name that JCuda links to. */
    public static int cuStreamGetAttribute(CUstream stream, int attr, CUstreamAttrValue value) {
        return JCudaDriver.cuStreamGetAttribute(stream, attr, (CUlaunchAttributeValue) value);
    }

    /** With the value under the name that JCuda links to. */
    public static int cuStreamSetAttribute(CUstream stream, int attr, CUstreamAttrValue value) {
        return JCudaDriver.cuStreamSetAttribute(stream, attr, (CUlaunchAttributeValue) value);
    }

    /** With the value under the name that JCuda links to. */
    public static int cuGraphKernelNodeGetAttribute(CUgraphNode node, int attr, CUkernelNodeAttrValue value) {
        return JCudaDriver.cuGraphKernelNodeGetAttribute(node, attr, (CUlaunchAttributeValue) value);
    }

    /** With the value under the name that JCuda links to. */
    public static int cuGraphKernelNodeSetAttribute(CUgraphNode node, int attr, CUkernelNodeAttrValue value) {
        return JCudaDriver.cuGraphKernelNodeSetAttribute(node, attr, (CUlaunchAttributeValue) value);
    }

    /** Rounds a value up to a multiple of an alignment. */
    public static int align(int value, int alignment) {
        return (value + alignment - 1) / alignment * alignment;
    }

    /** Loads a cubin, a fatbin or PTX, which need not end with a NUL. */
    public static int cuModuleLoadData(CUmodule module, byte[] image) {
        return JCudaDriver.cuModuleLoadData(module, terminated(image));
    }

    /** Loads PTX. */
    public static int cuModuleLoadData(CUmodule module, String ptx) {
        return cuModuleLoadData(module, ptx.getBytes(StandardCharsets.UTF_8));
    }

    /** Loads PTX, with options. */
    public static int cuModuleLoadDataEx(
            CUmodule module, String ptx, int numOptions, int[] options, Pointer optionValues) {
        Pointer image = terminated(ptx.getBytes(StandardCharsets.UTF_8));
        return JCudaDriver.cuModuleLoadDataEx(module, image, numOptions, options, optionValues);
    }

    /** {@code cuModuleLoadDataEx}, with the options in one object. */
    public static int cuModuleLoadDataJIT(CUmodule module, Pointer image, JITOptions options) {
        return with(
                options, null, it -> JCudaDriver.cuModuleLoadDataEx(module, image, it.count(), it.keys(), it.values()));
    }

    /** With the options in one object. */
    public static int cuLinkCreate(JITOptions options, CUlinkState state) {
        return with(options, state, it -> JCudaDriver.cuLinkCreate(it.count(), it.keys(), it.values(), state));
    }

    /** With the options in one object. */
    public static int cuLinkAddData(
            CUlinkState state, int type, Pointer data, long size, String name, JITOptions options) {
        return with(
                options,
                state,
                it -> JCudaDriver.cuLinkAddData(state, type, data, size, name, it.count(), it.keys(), it.values()));
    }

    /** With the options in one object. */
    public static int cuLinkAddFile(CUlinkState state, int type, String path, JITOptions options) {
        return with(
                options, state, it -> JCudaDriver.cuLinkAddFile(state, type, path, it.count(), it.keys(), it.values()));
    }

    /** The form from before CUDA 13. The device may be {@code CU_DEVICE_CPU}. */
    public static int cuMemPrefetchAsync(CUdeviceptr devPtr, long count, CUdevice dstDevice, CUstream hStream) {
        return JCudaDriver.cuMemPrefetchAsync(devPtr, count, location(dstDevice), 0, hStream);
    }

    /** The form from before CUDA 13. The device may be {@code CU_DEVICE_CPU}. */
    public static int cuMemAdvise(CUdeviceptr devPtr, long count, int advice, CUdevice device) {
        return JCudaDriver.cuMemAdvise(devPtr, count, advice, location(device));
    }

    /** With a pointer for each attribute. */
    public static int cuMemRangeGetAttributes(
            Pointer[] data, long[] dataSizes, int[] attributes, long numAttributes, CUdeviceptr devPtr, long count) {
        return JCudaDriver.cuMemRangeGetAttributes(
                Pointer.to(data), dataSizes, attributes, numAttributes, devPtr, count);
    }

    /** The form from before CUDA 12. The driver no longer writes a log, so the buffer is left empty. */
    public static int cuGraphInstantiate(
            CUgraphExec phGraphExec, CUgraph hGraph, CUgraphNode phErrorNode, byte[] logBuffer, long bufferSize) {
        if (logBuffer != null && logBuffer.length > 0 && bufferSize > 0) {
            logBuffer[0] = 0;
        }
        CUDA_GRAPH_INSTANTIATE_PARAMS params = new CUDA_GRAPH_INSTANTIATE_PARAMS();
        try {
            return JCudaDriver.cuGraphInstantiateWithParams(phGraphExec, hGraph, params);
        } finally {
            copy(params.hErrNode_out, phErrorNode);
        }
    }

    /** The form from before CUDA 12. */
    public static int cuGraphExecUpdate(
            CUgraphExec hGraphExec, CUgraph hGraph, CUgraphNode hErrorNode_out, int[] updateResult_out) {
        CUgraphExecUpdateResultInfo info = new CUgraphExecUpdateResultInfo();
        try {
            return JCudaDriver.cuGraphExecUpdate(hGraphExec, hGraph, info);
        } finally {
            copy(info.errorNode, hErrorNode_out);
            updateResult_out[0] = info.result;
        }
    }

    private static void copy(CUgraphNode node, CUgraphNode output) {
        if (output != null) {
            Values.at(output, Values.base(node));
        }
    }

    private static Pointer terminated(byte[] image) {
        return Pointer.to(Arrays.copyOf(image, image.length + 1));
    }

    private static CUmemLocation location(CUdevice device) {
        boolean isHost = JCudaDriver.CU_DEVICE_CPU.equals(device);
        int id = isHost ? 0 : (int) Values.base(device);
        return new CUmemLocation(isHost ? CU_MEM_LOCATION_TYPE_HOST : CU_MEM_LOCATION_TYPE_DEVICE, id);
    }

    private static int with(JITOptions options, CUlinkState state, ToIntFunction<JITOptions.Listed> call) {
        JITOptions.Listed listed = JITOptions.list(options);
        try {
            return call.applyAsInt(listed);
        } finally {
            if (state != null) {
                Values.keep(state, listed);
            }
            Reference.reachabilityFence(listed);
        }
    }
}
