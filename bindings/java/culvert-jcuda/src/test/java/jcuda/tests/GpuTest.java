package jcuda.tests;

import static jcuda.driver.JCudaDriver.cuCtxCreate;
import static jcuda.driver.JCudaDriver.cuCtxDestroy;
import static jcuda.driver.JCudaDriver.cuDeviceGet;
import static jcuda.driver.JCudaDriver.cuGraphAddEmptyNode;
import static jcuda.driver.JCudaDriver.cuGraphCreate;
import static jcuda.driver.JCudaDriver.cuGraphDestroy;
import static jcuda.driver.JCudaDriver.cuGraphExecDestroy;
import static jcuda.driver.JCudaDriver.cuGraphExecUpdate;
import static jcuda.driver.JCudaDriver.cuGraphInstantiate;
import static jcuda.driver.JCudaDriver.cuLinkAddData;
import static jcuda.driver.JCudaDriver.cuLinkComplete;
import static jcuda.driver.JCudaDriver.cuLinkCreate;
import static jcuda.driver.JCudaDriver.cuLinkDestroy;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemFree;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoH;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoDAsync;
import static jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static jcuda.driver.JCudaDriver.cuModuleLoadDataJIT;
import static jcuda.driver.JCudaDriver.cuModuleUnload;
import static jcuda.driver.JCudaDriver.cuOccupancyMaxPotentialBlockSize;
import static jcuda.driver.JCudaDriver.cuStreamCreate;
import static jcuda.driver.JCudaDriver.cuStreamDestroy;
import static jcuda.jcublas.JCublas2.cublasCreate;
import static jcuda.jcublas.JCublas2.cublasDestroy;
import static jcuda.jcublas.JCublas2.cublasSetStream;
import static jcuda.jcublas.JCublas2.cublasSetVector;
import static jcuda.jcublas.JCublas2.cublasSscal;
import static jcuda.runtime.JCuda.cudaCreateTextureObject;
import static jcuda.runtime.JCuda.cudaDestroyTextureObject;
import static jcuda.runtime.JCuda.cudaDeviceReset;
import static jcuda.runtime.JCuda.cudaGetLastError;
import static jcuda.runtime.JCuda.cudaGetTextureObjectResourceDesc;
import static jcuda.runtime.JCuda.cudaGraphDestroy;
import static jcuda.runtime.JCuda.cudaGraphExecDestroy;
import static jcuda.runtime.JCuda.cudaGraphInstantiate;
import static jcuda.runtime.JCuda.cudaGraphLaunch;
import static jcuda.runtime.JCuda.cudaLaunchHostFunc;
import static jcuda.runtime.JCuda.cudaLaunchKernel;
import static jcuda.runtime.JCuda.cudaLibraryGetKernel;
import static jcuda.runtime.JCuda.cudaLibraryLoadData;
import static jcuda.runtime.JCuda.cudaLibraryUnload;
import static jcuda.runtime.JCuda.cudaMemcpy;
import static jcuda.runtime.JCuda.cudaMemcpyAsync;
import static jcuda.runtime.JCuda.cudaSetDevice;
import static jcuda.runtime.JCuda.cudaStreamBeginCapture;
import static jcuda.runtime.JCuda.cudaStreamCreate;
import static jcuda.runtime.JCuda.cudaStreamCreateWithFlags;
import static jcuda.runtime.JCuda.cudaStreamDestroy;
import static jcuda.runtime.JCuda.cudaStreamEndCapture;
import static jcuda.runtime.JCuda.cudaStreamGetCaptureInfo;
import static jcuda.runtime.JCuda.cudaStreamNonBlocking;
import static jcuda.runtime.JCuda.cudaStreamSynchronize;
import static jcuda.runtime.cudaError.cudaErrorInvalidValue;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDeviceToHost;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToDevice;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import culvert.CulvertException;
import culvert.Device;
import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.DeviceStream;
import culvert.ElementType;
import culvert.jcuda.JCudaBridge;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import jcuda.CudaException;
import jcuda.Pointer;
import jcuda.Sizeof;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUgraphExecUpdateResult;
import jcuda.driver.CUgraphNode;
import jcuda.driver.CUjitInputType;
import jcuda.driver.CUjit_option;
import jcuda.driver.CUlinkState;
import jcuda.driver.CUmodule;
import jcuda.driver.CUstream;
import jcuda.driver.CUstream_flags;
import jcuda.driver.JCudaDriver;
import jcuda.driver.JITOptions;
import jcuda.jcublas.JCublas2;
import jcuda.jcublas.cublasHandle;
import jcuda.runtime.JCuda;
import jcuda.runtime.cudaChannelFormatDesc;
import jcuda.runtime.cudaChannelFormatKind;
import jcuda.runtime.cudaGraph;
import jcuda.runtime.cudaGraphExec;
import jcuda.runtime.cudaGraphNode;
import jcuda.runtime.cudaKernel;
import jcuda.runtime.cudaLibrary;
import jcuda.runtime.cudaResourceDesc;
import jcuda.runtime.cudaResourceType;
import jcuda.runtime.cudaStreamCaptureMode;
import jcuda.runtime.cudaStream_t;
import jcuda.runtime.cudaTextureDesc;
import jcuda.runtime.cudaTextureObject;
import jcuda.runtime.dim3;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import programs.Kernel;
import programs.OnGpu;

/** What the binding adds to JCuda, and the forms that only a real driver can judge. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class GpuTest {
    private static final int LARGE = 5_000_003;

    @BeforeEach
    void needGpu() {
        Host.needGpu();
        JCuda.setExceptionsEnabled(true);
        JCudaDriver.setExceptionsEnabled(true);
        JCublas2.setExceptionsEnabled(true);
        cudaSetDevice(0);
    }

    @Test
    void large_copies_are_whole_in_a_context_that_is_then_destroyed() {
        for (int round = 0; round < 3; round++) {
            CUdevice device = new CUdevice();
            cuDeviceGet(device, 0);
            CUcontext context = new CUcontext();
            cuCtxCreate(context, 0, device);
            roundTrip();
            cuCtxDestroy(context);
        }
    }

    /** It comes last, because a reset takes Culvert's own objects with it. */
    @Test
    @Order(Integer.MAX_VALUE)
    void large_copies_are_whole_after_a_reset() {
        for (int round = 0; round < 3; round++) {
            roundTrip();
            cudaDeviceReset();
            cudaSetDevice(0);
        }
    }

    @Test
    void an_array_longer_than_one_pin_is_copied_whole() {
        int[] sent = IntStream.range(0, (64 << 20) + 3).toArray();
        int[] received = new int[sent.length];
        long bytes = (long) Sizeof.INT * sent.length;
        try (OnGpu gpu = new OnGpu()) {
            cudaMemcpy(Pointer.to(received), gpu.upload(Pointer.to(sent), bytes), bytes, cudaMemcpyDeviceToHost);
        }
        assertArrayEquals(sent, received);
    }

    @Test
    void a_large_copy_past_the_device_memory_gets_the_vendors_status() {
        try (OnGpu gpu = new OnGpu()) {
            Pointer small = gpu.allocate(4 << 20);
            Host.refused(
                    "cudaErrorInvalidValue",
                    () -> cudaMemcpy(small, Pointer.to(new int[LARGE]), 4L * LARGE, cudaMemcpyHostToDevice));
            JCuda.setExceptionsEnabled(false);
            assertEquals(cudaErrorInvalidValue, cudaGetLastError());
        }
    }

    @Test
    void a_copy_waits_for_a_callback_that_collects_garbage() {
        try (OnGpu gpu = new OnGpu()) {
            Pointer device = gpu.allocate(1 << 20);
            List<String> done = new CopyOnWriteArrayList<>();
            cudaLaunchHostFunc(null, user -> done.add(collect()), null);
            cudaMemcpy(Pointer.to(new byte[1 << 19]), device, 1 << 19, cudaMemcpyDeviceToHost);
            assertEquals(List.of("collected"), done);
        }
    }

    @Test
    void a_captured_host_function_runs_at_each_launch_and_a_captured_array_is_refused() {
        cudaStream_t stream = new cudaStream_t();
        cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking);
        List<Object> heard = new CopyOnWriteArrayList<>();
        cudaGraph graph = new cudaGraph();
        try (OnGpu gpu = new OnGpu()) {
            Pointer device = gpu.allocate(4);
            cudaStreamBeginCapture(stream, cudaStreamCaptureMode.cudaStreamCaptureModeThreadLocal);
            cudaLaunchHostFunc(stream, heard::add, "again");
            assertThrows(
                    CudaException.class,
                    () -> cudaMemcpyAsync(device, Pointer.to(new int[1]), 4, cudaMemcpyHostToDevice, stream));
            cudaGraphNode[][] last = {null};
            cudaStreamGetCaptureInfo(stream, new int[1], null, null, last, new long[1]);
            assertEquals(1, last[0].length);
            cudaStreamEndCapture(stream, graph);
        }
        cudaGraphExec replay = new cudaGraphExec();
        cudaGraphInstantiate(replay, graph, 0);
        cudaGraphLaunch(replay, stream);
        cudaGraphLaunch(replay, stream);
        cudaStreamSynchronize(stream);
        assertEquals(List.of("again", "again"), heard);
        cudaGraphExecDestroy(replay);
        cudaGraphDestroy(graph);
        cudaStreamDestroy(stream);
    }

    @Test
    void the_linker_writes_its_logs_and_its_cubin_launches_through_the_runtime() {
        String[] compiled = Kernel.compile();
        JITOptions options = new JITOptions();
        options.putBytes(CUjit_option.CU_JIT_ERROR_LOG_BUFFER, new byte[1000]);
        options.putInt(CUjit_option.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 1000);
        CUlinkState broken = new CUlinkState();
        cuLinkCreate(options, broken);
        assertThrows(CudaException.class, () -> addPtx(broken, ".version 8.0 nonsense"));
        assertTrue(
                options.getString(CUjit_option.CU_JIT_ERROR_LOG_BUFFER).contains("Missing .target"),
                options.toString());
        cuLinkDestroy(broken);

        CUlinkState state = new CUlinkState();
        cuLinkCreate(new JITOptions(), state);
        addPtx(state, compiled[0]);
        Pointer cubin = new Pointer();
        cuLinkComplete(state, cubin, new long[1]);
        cudaLibrary library = new cudaLibrary();
        cudaLibraryLoadData(library, cubin, null, null, 0, null, null, 0);
        cudaKernel add = new cudaKernel();
        cudaLibraryGetKernel(add, library, compiled[1]);
        try (OnGpu gpu = new OnGpu()) {
            Pointer values = gpu.upload(1, 2, 3);
            Pointer arguments = Pointer.to(Pointer.to(values), Pointer.to(new float[] {5}), Pointer.to(new int[] {2}));
            cudaLaunchKernel(add, new dim3(), new dim3(32, 1, 1), arguments, 0, null);
            assertArrayEquals(new float[] {11, 12, 3}, OnGpu.floats(values, 3));
        }

        CUmodule module = new CUmodule();
        cuModuleLoadDataJIT(module, cubin, options);
        CUfunction function = new CUfunction();
        cuModuleGetFunction(function, module, compiled[1]);
        int[] block = {0};
        cuOccupancyMaxPotentialBlockSize(new int[1], block, function, threads -> threads > 64 ? 1 << 30 : 0, 0, 0);
        assertEquals(64, block[0]);
        cuModuleUnload(module);
        cudaLibraryUnload(library);
        cuLinkDestroy(state);
    }

    @Test
    void a_texture_takes_a_union_and_gives_it_back() {
        try (OnGpu gpu = new OnGpu()) {
            cudaResourceDesc resource = new cudaResourceDesc();
            resource.resType = cudaResourceType.cudaResourceTypeLinear;
            resource.linear_devPtr = gpu.allocate(1024);
            resource.linear_desc =
                    new cudaChannelFormatDesc(32, 0, 0, 0, cudaChannelFormatKind.cudaChannelFormatKindFloat);
            resource.linear_sizeInBytes = 1024;
            cudaTextureObject texture = new cudaTextureObject();
            cudaCreateTextureObject(texture, resource, new cudaTextureDesc(), null);
            cudaResourceDesc back = new cudaResourceDesc();
            cudaGetTextureObjectResourceDesc(back, texture);
            assertEquals(resource.toString(), back.toString());
            cudaDestroyTextureObject(texture);
        }
    }

    @Test
    void the_old_forms_instantiate_and_update_a_graph() {
        CUgraph graph = new CUgraph();
        cuGraphCreate(graph, 0);
        cuGraphAddEmptyNode(new CUgraphNode(), graph, null, 0);
        CUgraphExec replay = new CUgraphExec();
        cuGraphInstantiate(replay, graph, new CUgraphNode(), new byte[10], 10);
        cuGraphAddEmptyNode(new CUgraphNode(), graph, null, 0);
        int[] result = {0};
        Host.refused(
                "CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE",
                () -> cuGraphExecUpdate(replay, graph, new CUgraphNode(), result));
        assertEquals(CUgraphExecUpdateResult.CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED, result[0]);
        cuGraphExecDestroy(replay);
        cuGraphDestroy(graph);
    }

    @Test
    void arrays_and_streams_cross_the_bridge_both_ways() {
        cublasHandle blas = new cublasHandle();
        cublasCreate(blas);
        try (DeviceContext gpu = DeviceContext.open(Device.find("cuda:0"));
                OnGpu raw = new OnGpu()) {
            DeviceArray x = gpu.upload(new float[] {1, 2, 3, 4});
            Pointer tail = JCudaBridge.pointer(gpu, x.slice(0, 1, 4));
            cublasSetStream(blas, JCudaBridge.stream(gpu));
            cublasSscal(blas, 3, Pointer.to(new float[] {10}), tail, 1);
            assertArrayEquals(new float[] {1, 20, 30, 40}, x.toFloatArray());
            Host.refused(
                    "cudaErrorInvalidValue: cudaMemcpy: src leads to 12 bytes, but the call needs 16",
                    () -> OnGpu.floats(tail, 4));
            x.close();
            Host.refused(
                    "cudaErrorInvalidValue: cudaMemcpy: src points into a closed array", () -> OnGpu.floats(tail, 1));

            cudaStream_t stream = new cudaStream_t();
            cudaStreamCreate(stream);
            Pointer memory = raw.upload(5, 6);
            try (DeviceStream wrapped = JCudaBridge.wrap(gpu, stream)) {
                wrapped.blas().scal(2, JCudaBridge.wrap(wrapped, memory, ElementType.FLOAT32, 2));
                assertArrayEquals(new float[] {10, 12}, OnGpu.floats(memory, 2));
                assertThrows(
                        CulvertException.class, () -> JCudaBridge.wrap(wrapped, memory, ElementType.FLOAT32, 1L << 36));
                assertThrows(
                        IllegalArgumentException.class,
                        () -> JCudaBridge.wrap(wrapped, Pointer.to(new float[2]), ElementType.FLOAT32, 2));
            }
        }
        cublasDestroy(blas);
        Host.refused(
                "CUBLAS_STATUS_NOT_INITIALIZED: cublasDestroy: handle has been destroyed", () -> cublasDestroy(blas));
    }

    private static String collect() {
        WeakReference<Object> garbage = new WeakReference<>(new Object());
        System.gc();
        return garbage.refersTo(null) ? "collected" : "kept";
    }

    private static void addPtx(CUlinkState state, String ptx) {
        byte[] bytes = (ptx + "\0").getBytes(StandardCharsets.UTF_8);
        cuLinkAddData(state, CUjitInputType.CU_JIT_INPUT_PTX, Pointer.to(bytes), bytes.length, "kernel.ptx", null);
    }

    /** Through each function that Culvert stages, from arrays and from a direct buffer. */
    private static void roundTrip() {
        int[] sent = IntStream.range(0, LARGE).toArray();
        int[] received = new int[LARGE];
        long bytes = (long) Sizeof.INT * LARGE;
        CUdeviceptr device = new CUdeviceptr();
        cuMemAlloc(device, bytes);
        CUstream stream = new CUstream();
        cuStreamCreate(stream, CUstream_flags.CU_STREAM_NON_BLOCKING);
        cuMemcpyHtoDAsync(device, Pointer.to(sent), bytes, stream);
        cudaMemcpy(Pointer.to(received), device, bytes, cudaMemcpyDeviceToHost);
        assertArrayEquals(sent, received);

        IntBuffer direct = ByteBuffer.allocateDirect((int) bytes)
                .order(ByteOrder.nativeOrder())
                .asIntBuffer();
        cublasSetVector(LARGE - 1, Sizeof.INT, Pointer.to(sent).withByteOffset(Sizeof.INT), 1, device, 1);
        cuMemcpyDtoH(Pointer.to(direct), device, bytes);
        assertEquals(IntBuffer.wrap(sent, 1, LARGE - 1), direct.limit(LARGE - 1));
        cuStreamDestroy(stream);
        cuMemFree(device);
    }
}
