package jcuda.fake;

import static jcuda.driver.JCudaDriver.cuLinkCreate;
import static jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static jcuda.jcublas.JCublas2.cublasGemmEx;
import static jcuda.jcublas.JCublas2.cublasGemmEx_new;
import static jcuda.runtime.JCuda.cudaCpuDeviceId;
import static jcuda.runtime.JCuda.cudaCreateChannelDesc;
import static jcuda.runtime.JCuda.cudaCreateTextureObject;
import static jcuda.runtime.JCuda.cudaDeviceGetPCIBusId;
import static jcuda.runtime.JCuda.cudaDeviceSynchronize;
import static jcuda.runtime.JCuda.cudaGetDeviceProperties;
import static jcuda.runtime.JCuda.cudaGetTextureObjectResourceDesc;
import static jcuda.runtime.JCuda.cudaGraphAddHostNode;
import static jcuda.runtime.JCuda.cudaGraphAddNode;
import static jcuda.runtime.JCuda.cudaGraphGetNodes;
import static jcuda.runtime.JCuda.cudaLaunchKernel;
import static jcuda.runtime.JCuda.cudaLaunchKernelExC;
import static jcuda.runtime.JCuda.cudaMalloc3D;
import static jcuda.runtime.JCuda.cudaMemPrefetchAsync;
import static jcuda.runtime.JCuda.cudaStreamGetCaptureInfo;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import jcuda.Pointer;
import jcuda.cuComplex;
import jcuda.cudaDataType;
import jcuda.driver.CUfunction;
import jcuda.driver.CUjit_option;
import jcuda.driver.CUlinkState;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;
import jcuda.driver.JITOptions;
import jcuda.jcublas.JCublas;
import jcuda.jcublas.cublasComputeType;
import jcuda.runtime.cudaChannelFormatDesc;
import jcuda.runtime.cudaDeviceProp;
import jcuda.runtime.cudaExtent;
import jcuda.runtime.cudaGraph;
import jcuda.runtime.cudaGraphNode;
import jcuda.runtime.cudaGraphNodeParams;
import jcuda.runtime.cudaGraphNodeType;
import jcuda.runtime.cudaHostNodeParams;
import jcuda.runtime.cudaKernel;
import jcuda.runtime.cudaLaunchAttribute;
import jcuda.runtime.cudaLaunchConfig;
import jcuda.runtime.cudaPitchedPtr;
import jcuda.runtime.cudaResourceDesc;
import jcuda.runtime.cudaResourceType;
import jcuda.runtime.cudaTextureDesc;
import jcuda.runtime.cudaTextureObject;
import jcuda.runtime.dim3;
import org.junit.jupiter.api.Test;

class ArgumentTest extends OnFake {
    @Test
    void structs_pass_by_value_and_come_back() {
        cudaPitchedPtr pitched = new cudaPitchedPtr();
        cudaMalloc3D(pitched, new cudaExtent(1L << 33, 2, 3));
        assertEquals(
                "cudaPitchedPtr[ptr=Pointer[nativePointer=0xd000,byteOffset=0],pitch=512,xsize=8589934592,ysize=5]",
                pitched.toString());
        assertEquals(
                new cudaChannelFormatDesc(1, 2, 3, 4, 1).toString(),
                cudaCreateChannelDesc(1, 2, 3, 4, 1).toString());
    }

    @Test
    void device_properties_have_the_fields_that_cuda_dropped() {
        cudaDeviceProp properties = new cudaDeviceProp();
        cudaGetDeviceProperties(properties, 0);
        assertEquals(
                List.of("Fake GPU1", 5L << 32, 9),
                List.of(properties.getName(), properties.totalGlobalMem, properties.maxGridSize[2]));
        assertEquals(
                List.of(1013, 1036, 1020),
                List.of(properties.clockRate, properties.memoryClockRate, properties.computeMode));
        assertTrue(properties.toFormattedString().contains("\n    name=Fake GPU-1\n"));
    }

    @Test
    void a_kernels_arguments_arrive() {
        Pointer arguments = Pointer.to(
                Pointer.to(new int[] {7}),
                Pointer.to(new double[] {0.5}),
                Pointer.to(gpu.upload(1, 2).withByteOffset(4)));
        cudaLaunchKernel(new cudaKernel(), new dim3(1, 2, 3), new dim3(4, 5, 6), arguments, 99, null);
        received("launch 1 2 3 4 5 6 99 7 0.5 2");
    }

    @Test
    void a_struct_may_hold_a_list_of_unions() {
        cudaLaunchConfig config = new cudaLaunchConfig();
        config.attrs = new cudaLaunchAttribute[] {new cudaLaunchAttribute(), new cudaLaunchAttribute()};
        config.attrs[0].val.clusterDim_y = 4;
        config.attrs[1].val.priority = -3;
        config.numAttrs = 2;
        cudaLaunchKernelExC(config, new cudaKernel(), null);
        received("launch 1 2 4 -3");
        config.numAttrs = 3;
        refused(
                "attrs has 2 elements, but the call needs 3",
                () -> cudaLaunchKernelExC(config, new cudaKernel(), null));
    }

    @Test
    void a_tag_selects_the_member_of_a_union() {
        cudaResourceDesc resource = new cudaResourceDesc();
        resource.resType = cudaResourceType.cudaResourceTypePitch2D;
        resource.pitch2D_desc.y = 16;
        resource.pitch2D_width = 640;
        resource.linear_sizeInBytes = -1;
        cudaTextureDesc how = new cudaTextureDesc();
        how.borderColor[3] = 0.25f;
        cudaTextureObject texture = new cudaTextureObject();
        cudaCreateTextureObject(texture, resource, how, null);
        received("texture 16 640 0.25 1");
        cudaResourceDesc back = new cudaResourceDesc();
        cudaGetTextureObjectResourceDesc(back, texture);
        assertEquals(List.of(640L, 0L), List.of(back.pitch2D_width, back.linear_sizeInBytes));
    }

    @Test
    void lists_of_handles_go_in_and_come_out() {
        cudaGraph graph = new cudaGraph();
        long[] count = {0};
        cudaGraphGetNodes(graph, null, count);
        refused(
                "nodes has 2 elements, but the call needs 3",
                () -> cudaGraphGetNodes(graph, new cudaGraphNode[2], count));
        cudaGraphNode[] nodes = new cudaGraphNode[3];
        cudaGraphGetNodes(graph, nodes, count);
        cudaGraphAddHostNode(new cudaGraphNode(), graph, nodes, 2, new cudaHostNodeParams());
        received("host 2 0x20");

        cudaGraphNode[][] owned = {null};
        cudaStreamGetCaptureInfo(stream, new int[1], null, null, owned, count);
        assertArrayEquals(nodes, owned[0]);
        cudaGraphNodeParams node = new cudaGraphNodeParams();
        node.type = cudaGraphNodeType.cudaGraphNodeTypeConditional;
        node.conditional.size = 2;
        cudaGraphAddNode(new cudaGraphNode(), graph, null, 0, node);
        assertEquals("cudaGraph[nativePointer=0x6200]", node.conditional.phGraph_out[1].toString());
    }

    @Test
    void a_long_list_outgrows_the_frame() {
        cudaGraphNode[] nodes = new cudaGraphNode[100_000];
        cudaGraphGetNodes(new cudaGraph(), nodes, new long[] {3});
        nodes[nodes.length - 1] = nodes[2];
        cudaGraphAddHostNode(new cudaGraphNode(), new cudaGraph(), nodes, nodes.length, new cudaHostNodeParams());
        received("host 100000 0x30");
    }

    @Test
    void text_comes_out_and_a_nul_cannot_go_in() {
        String[] id = {null};
        cudaDeviceGetPCIBusId(id, 8, 0);
        assertEquals("0000:3b", id[0]);
        refused("pciBusId has no elements", () -> cudaDeviceGetPCIBusId(new String[0], 8, 0));
        refused("name has a NUL at 1", () -> cuModuleGetFunction(new CUfunction(), new CUmodule(), "a\0b"));
    }

    @Test
    void the_forms_from_before_cuda_13_reach_the_new_calls() {
        cudaMemPrefetchAsync(new Pointer(), 5, cudaCpuDeviceId, null);
        received("prefetch 5 2 0");
        cudaMemPrefetchAsync(new Pointer(), 5, 3, null);
        received("prefetch 5 1 3");
        Pointer half = Pointer.to(new float[] {0.5f});
        Pointer none = new Pointer();
        cublasGemmEx(blas, 0, 0, 7, 1, 1, half, none, 0, 1, none, 0, 1, half, none, 0, 8, cudaDataType.CUDA_R_32F, -1);
        received("gemm 7 0.5 8 68 -1");
        cublasGemmEx_new(
                blas,
                0,
                0,
                7,
                1,
                1,
                half,
                none,
                0,
                1,
                none,
                0,
                1,
                half,
                none,
                0,
                8,
                cublasComputeType.CUBLAS_COMPUTE_32F_FAST_TF32,
                99);
        received("gemm 7 0.5 8 77 99");
        JCublas.cublasSetVector(
                2, new cuComplex[] {null, cuComplex.cuCmplx(1, 2), cuComplex.cuCmplx(3, 4)}, 1, 1, none, 1);
        received("vector 2 8 3");
    }

    @Test
    void jit_options_are_written_after_the_call_and_never_past_a_log() {
        JITOptions options = new JITOptions();
        options.putBytes(CUjit_option.CU_JIT_INFO_LOG_BUFFER, new byte[4]);
        options.putInt(CUjit_option.CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, 1000);
        CUlinkState state = new CUlinkState();
        cuLinkCreate(options, state);
        // A later call with the same options must not hide what the link state writes.
        JCudaDriver.cuLinkAddFile(state, 0, "a.ptx", options);
        cudaDeviceSynchronize();
        assertEquals("JITOptions[CU_JIT_INFO_LOG_BUFFER=xxxx,CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES=3]", options.toString());
    }
}
