package programs;

import static jcuda.driver.JCudaDriver.cuCtxCreate;
import static jcuda.driver.JCudaDriver.cuCtxDestroy;
import static jcuda.driver.JCudaDriver.cuDeviceGet;
import static jcuda.driver.JCudaDriver.cuGraphAddHostNode;
import static jcuda.driver.JCudaDriver.cuGraphAddKernelNode;
import static jcuda.driver.JCudaDriver.cuGraphCreate;
import static jcuda.driver.JCudaDriver.cuGraphDestroy;
import static jcuda.driver.JCudaDriver.cuGraphExecDestroy;
import static jcuda.driver.JCudaDriver.cuGraphGetEdges;
import static jcuda.driver.JCudaDriver.cuGraphInstantiate;
import static jcuda.driver.JCudaDriver.cuGraphLaunch;
import static jcuda.driver.JCudaDriver.cuInit;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoHAsync;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoD;
import static jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;
import static jcuda.driver.JCudaDriver.cuStreamAddCallback;
import static jcuda.driver.JCudaDriver.cuStreamCreate;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static jcuda.nvrtc.JNvrtc.nvrtcAddNameExpression;
import static jcuda.nvrtc.JNvrtc.nvrtcCompileProgram;
import static jcuda.nvrtc.JNvrtc.nvrtcCreateProgram;
import static jcuda.nvrtc.JNvrtc.nvrtcDestroyProgram;
import static jcuda.nvrtc.JNvrtc.nvrtcGetLoweredName;
import static jcuda.nvrtc.JNvrtc.nvrtcGetPTX;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import jcuda.Pointer;
import jcuda.Sizeof;
import jcuda.driver.CUDA_HOST_NODE_PARAMS;
import jcuda.driver.CUDA_KERNEL_NODE_PARAMS;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUgraphNode;
import jcuda.driver.CUmodule;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import jcuda.nvrtc.JNvrtc;
import jcuda.nvrtc.nvrtcProgram;

/** A kernel from NVRTC in a context of its own: launched once with a stream callback, and twice from a graph. */
public final class Kernel {
    private static final int N = 1 << 20;
    private static final String SOURCE = """
            #include "step.h"
            template <class T> __global__ void add(T* values, T amount, int n) {
                int i = blockIdx.x * blockDim.x + threadIdx.x;
                if (i < n) values[i] += STEP * amount;
            }""";

    private Kernel() {}

    /** Gives the PTX and the kernel's name in it. This needs no GPU. */
    public static String[] compile() {
        JNvrtc.setExceptionsEnabled(true);
        nvrtcProgram program = new nvrtcProgram();
        nvrtcCreateProgram(program, SOURCE, null, 1, new String[] {"#define STEP (ONE + 1)"}, new String[] {"step.h"});
        nvrtcAddNameExpression(program, "add<float>");
        nvrtcCompileProgram(program, 1, new String[] {"-DONE=1"});
        String[] ptx = {null};
        String[] name = {null};
        nvrtcGetPTX(program, ptx);
        nvrtcGetLoweredName(program, "add<float>", name);
        nvrtcDestroyProgram(program);
        return new String[] {ptx[0], name[0]};
    }

    public static void main(String[] args) {
        JCudaDriver.setExceptionsEnabled(true);
        cuInit(0);
        CUdevice device = new CUdevice();
        cuDeviceGet(device, 0);
        CUcontext context = new CUcontext();
        cuCtxCreate(context, 0, device);
        String[] compiled = compile();
        CUmodule module = new CUmodule();
        cuModuleLoadData(module, compiled[0]);
        CUfunction add = new CUfunction();
        cuModuleGetFunction(add, module, compiled[1]);

        float[] values = new float[N];
        for (int i = 0; i < N; i++) {
            values[i] = (float) i;
        }
        CUdeviceptr memory = new CUdeviceptr();
        cuMemAlloc(memory, N * Sizeof.FLOAT);
        cuMemcpyHtoD(memory, Pointer.to(values), N * Sizeof.FLOAT);
        CUstream stream = new CUstream();
        cuStreamCreate(stream, 0);

        List<Object> heard = new CopyOnWriteArrayList<>();
        Pointer parameters = Pointer.to(Pointer.to(memory), Pointer.to(new float[] {5}), Pointer.to(new int[] {N}));
        cuLaunchKernel(add, N / 256, 1, 1, 256, 1, 1, 0, stream, parameters, null);
        cuStreamAddCallback(
                stream, (on, status, user) -> heard.add(List.of(on, CUresult.stringFor(status), user)), "launched", 0);
        replayTwice(add, parameters, stream, heard);
        cuMemcpyDtoHAsync(Pointer.to(values), memory, N * Sizeof.FLOAT, stream);
        cuStreamSynchronize(stream);

        for (int i = 0; i < N; i++) {
            Expect.that(values[i] == i + 30, "each value has gained 30");
        }
        List<Object> expected = List.of(List.of(stream, "CUDA_SUCCESS", "launched"), "replayed", "replayed");
        Expect.that(heard.equals(expected), heard.toString());
        cuCtxDestroy(context);
    }

    private static void replayTwice(CUfunction add, Pointer parameters, CUstream stream, List<Object> heard) {
        CUgraph graph = new CUgraph();
        cuGraphCreate(graph, 0);
        CUDA_KERNEL_NODE_PARAMS launch = new CUDA_KERNEL_NODE_PARAMS();
        launch.func = add;
        launch.gridDimX = N / 256;
        launch.blockDimX = 256;
        launch.gridDimY = launch.gridDimZ = launch.blockDimY = launch.blockDimZ = 1;
        launch.kernelParams = parameters;
        CUgraphNode kernel = new CUgraphNode();
        cuGraphAddKernelNode(kernel, graph, null, 0, launch);
        CUDA_HOST_NODE_PARAMS report = new CUDA_HOST_NODE_PARAMS();
        report.fn = heard::add;
        report.userData = "replayed";
        CUgraphNode host = new CUgraphNode();
        cuGraphAddHostNode(host, graph, new CUgraphNode[] {kernel}, 1, report);

        CUgraphNode[] from = new CUgraphNode[1];
        CUgraphNode[] to = new CUgraphNode[1];
        cuGraphGetEdges(graph, from, to, new long[] {1});
        Expect.that(from[0].equals(kernel) && to[0].equals(host), "the edge joins the two nodes");

        CUgraphExec replay = new CUgraphExec();
        cuGraphInstantiate(replay, graph, 0);
        cuGraphLaunch(replay, stream);
        cuGraphLaunch(replay, stream);
        cuStreamSynchronize(stream);
        cuGraphExecDestroy(replay);
        cuGraphDestroy(graph);
    }
}
