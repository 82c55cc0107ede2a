using System.Collections.Concurrent;
using System.Text;
using Culvert.Cuda;
using static Culvert.Cuda.Cublas;
using static Culvert.Cuda.CudaDriver;
using static Culvert.Cuda.CudaRuntime;

namespace Culvert.Tests.Raw;

/// <summary>The twins of the first six programs in JCuda's style, and the bridge.</summary>
internal sealed class ProgramTests : OnRaw
{
    public void DeviceProperties()
    {
        NeedGpu();
        cudaGetDeviceCount(out int count);
        Equal(Device.All.Count(device => device.Backend == "cuda"), count);
        cudaGetDeviceProperties(out cudaDeviceProp properties, 0);
        string text = properties.ToFormattedString();
        True(text.Contains($"\n    name={Gpu.Device.Name}\n", StringComparison.Ordinal), text);
        True(text.Contains("\n    maxThreadsDim=[1024, 1024, 64]\n", StringComparison.Ordinal), text);
        Equal(Gpu.Device.Processors, properties.multiProcessorCount);
        cuDeviceGet(out CUdevice first, 0);
        cuDeviceGetName(out string name, 100, first);
        Equal(Gpu.Device.Name, name);
    }

    public void UniformFloats()
    {
        NeedGpu();
        var expected = new float[100];
        Generate(expected, host: true);
        CUdeviceptr memory = Upload(new float[100]);
        Generate(memory, host: false);
        Same(expected, Download(memory, 100));
        cudaFree(memory);
    }

    public void DotAndBatchedProducts()
    {
        NeedGpu();
        cublasCreate(out cublasHandle_t blas);
        CUdeviceptr x = Upload(1, 2, 3, 4, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0);
        cublasSdot(blas, 4, x, 1, x, 1, out float onHost);
        cublasSetPointerMode(blas, cublasPointerMode_t.CUBLAS_POINTER_MODE_DEVICE);
        cublasSdot(blas, 2, x, 1, x, 1, x + 32);
        cublasSetPointerMode(blas, cublasPointerMode_t.CUBLAS_POINTER_MODE_HOST);
        Same([30, 5], [onHost, Download(x + 32, 1)[0]]);

        cudaMalloc(out CUdeviceptr lists, 48);
        cudaMemcpy(lists, new[] { x, x, x, x + 16, x + 32, x + 48 }, 48, Up);
        const cublasOperation_t plain = cublasOperation_t.CUBLAS_OP_N;
        cublasSgemmBatched(blas, plain, plain, 2, 2, 2, 2, lists, 2, lists + 16, 2, 0, lists + 32, 2, 2);
        Same([14, 20, 30, 44, 2, 4, 6, 8], Download(x + 32, 8));
        cublasZscal(blas, 0, new cuDoubleComplex(1, 0), x, 1);
        cudaFree(lists);
        cudaFree(x);
        cublasDestroy(blas);
        Fails("handle has been destroyed", () => cublasDestroy(blas));
    }

    public void MappedAndManagedMemory()
    {
        NeedGpu();
        cublasCreate(out cublasHandle_t blas);
        cudaHostAlloc(out CUdeviceptr host, 8, cudaHostAllocMapped);
        host.AsSpan<float>(2).Fill(2);
        cudaHostGetDevicePointer(out CUdeviceptr mapped, host, 0);
        cublasSscal(blas, 2, 3, mapped, 1);
        cudaDeviceSynchronize();
        Same([6, 6], host.AsSpan<float>(2).ToArray());

        cudaMallocManaged(out CUdeviceptr managed, 8, cudaMemAttachHost);
        managed.AsSpan<float>(2).Fill(4);
        cudaStreamAttachMemAsync(default, managed, 0, cudaMemAttachGlobal);
        cudaStreamSynchronize(default);
        cublasSdot(blas, 2, managed, 1, mapped, 1, out float dot);
        Equal(48, dot);
        cudaFree(managed);
        cudaFreeHost(host);
        cublasDestroy(blas);
    }

    public void KernelWithACallbackAndAGraph()
    {
        NeedGpu();
        cuDeviceGet(out CUdevice device, 0);
        cuCtxCreate(out CUcontext context, null, 0, device);
        (string ptx, string name) = Compile();
        cuModuleLoadData(out CUmodule module, Encoding.UTF8.GetBytes(ptx + "\0"));
        cuModuleGetFunction(out CUfunction add, module, name);
        cuStreamCreate(out CUstream stream, 0);
        CUdeviceptr values = Upload(1, 2, 3);
        KernelArguments arguments = new KernelArguments().Add(values).Add(5f).Add(2);
        var heard = new ConcurrentQueue<object?>();
        cuLaunchKernel(add, 1, 1, 1, 32, 1, 1, 0, stream, arguments, default);
        cuStreamAddCallback(stream, (on, status, user) => heard.Enqueue((on, status, user)), "launched", 0);

        cuStreamBeginCapture(stream, CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_THREAD_LOCAL);
        cuLaunchKernel(add, 1, 1, 1, 32, 1, 1, 0, stream, arguments, default);
        cuLaunchHostFunc(stream, heard.Enqueue, "replayed");
        cuStreamEndCapture(stream, out CUgraph graph);
        cuGraphInstantiate(out CUgraphExec replay, graph, 0);
        cuGraphLaunch(replay, stream);
        cuGraphLaunch(replay, stream);
        var results = new float[3];
        cuMemcpyDtoHAsync(results, values, 12, stream);
        Same([31, 32, 3], results);
        Same([(stream, CUresult.CUDA_SUCCESS, (object)"launched"), "replayed", "replayed"], heard);
        cuCtxDestroy(context);
    }

    public void FftRoundTrip()
    {
        NeedGpu();
        float[] wave = [1, 0, 0, 1, -1, 0, 0, -1];
        CUdeviceptr data = Upload(wave);
        Cufft.cufftPlan1d(out cufftHandle plan, 4, cufftType.CUFFT_C2C, 1);
        Cufft.cufftExecC2C(plan, data, data, Cufft.CUFFT_FORWARD);
        Same([0, 0, 4, 0, 0, 0, 0, 0], Download(data, 8));
        Cufft.cufftExecC2C(plan, data, data, Cufft.CUFFT_INVERSE);
        Same(wave, Download(data, 8).Select(value => value / 4));
        Cufft.cufftDestroy(plan);
        cudaFree(data);
    }

    public void LargeCopiesAreWhole()
    {
        NeedGpu();
        float[] sent = [.. Enumerable.Range(0, 5_000_003).Select(i => (float)i)];
        CUdeviceptr memory = Upload(sent);
        True(sent.AsSpan().SequenceEqual(Download(memory, sent.Length)));
        cudaFree(memory);
    }

    public void ArraysAndStreamsCrossTheBridgeBothWays()
    {
        NeedGpu();
        cublasCreate(out cublasHandle_t blas);
        DeviceArray<float> x = Gpu.Upload<float>([1, 2, 3]);
        cublasSetStream(blas, CudaBridge.Stream(Gpu));
        cublasSscal(blas, 3, 10, CudaBridge.Address(Gpu, x), 1);
        Same([10, 20, 30], x.ToArray());
        cublasDestroy(blas);

        CUdeviceptr memory = Upload(5, 6);
        using DeviceStream wrapped = CudaBridge.Wrap(Gpu, default);
        wrapped.Blas.Scal(2, CudaBridge.Wrap<float>(wrapped, memory, 2));
        Same([10, 12], Download(memory, 2));
        cudaFree(memory);
    }
}
