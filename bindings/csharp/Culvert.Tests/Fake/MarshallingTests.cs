using Culvert.Cuda;
using Culvert.Tests.Raw;
using static Culvert.Cuda.Cublas;
using static Culvert.Cuda.CudaRuntime;

namespace Culvert.Tests.Fake;

/// <summary>These run on tests/raw/fake_cuda.cpp, whose device memory is the host's.</summary>
internal sealed class MarshallingTests : OnRaw
{
    private static readonly cudaStream_t Stream = new(0x5000);

    public static void EachLibraryHasItsOwnSwitchWhichStartsOn()
    {
        Equal(cudaError_t.cudaErrorInvalidDevice, Throws<CudaException>("cudaSetDevice failed with cudaErrorInvalidDevice", () => cudaSetDevice(1)).Status);
        CudaRuntime.ExceptionsEnabled = false;
        try
        {
            Equal(cudaError_t.cudaErrorInvalidDevice, cudaSetDevice(1));
            Equal(cudaError_t.cudaErrorInvalidValue, cudaMemcpy(new int[1], new int[1], 5, Up));
            Fails("CUBLAS_STATUS_INVALID_VALUE", () => cublasSdot(default, -1, default, 1, default, 1, out _));
            Fails("has no cudaDeviceReset", () => cudaDeviceReset());
        }
        finally
        {
            CudaRuntime.ExceptionsEnabled = true;
        }
    }

    public static void ADestroyedHandleIsRefusedUntilItIsMadeAgain()
    {
        for (int round = 0; round < 3; round++)
        {
            cublasCreate(out cublasHandle_t blas);
            cublasGetMathMode(blas, out _);
            cublasDestroy(blas);
            Equal(cublasStatus_t.CUBLAS_STATUS_NOT_INITIALIZED, Throws<CudaException>("handle has been destroyed", () => cublasGetMathMode(blas, out _)).Status);
        }
    }

    public static void AnEmptySpanHasNoRoom()
    {
        Fails("dst has 0 bytes, but the call needs 8", () => cudaMemcpy(Span<float>.Empty, new float[2], 8, Up));
        Fails("src has 0 bytes, but the call needs 8", () => cudaMemcpy(new float[2], (float[])null!, 8, Up));
        Fails("result has 0 bytes", () => cublasSdot(default, 0, default, 1, default, 1, Span<float>.Empty));
        Equal(cudaError_t.cudaSuccess, cudaMemcpy(Span<float>.Empty, Span<float>.Empty, 0, Up));
    }

    public static void NoIntegerPassesForUntypedData()
    {
        foreach (Type integer in (Type[])[typeof(int), typeof(long), typeof(ulong)])
        {
            object[] marks = typeof(ReadOnlyData).GetMethod("op_Implicit", [integer])!.GetCustomAttributes(false);
            True(marks.OfType<ObsoleteAttribute>().Single().IsError);
        }
    }

    public static void StructsPassByValueAndComeBack()
    {
        cudaMalloc3D(out cudaPitchedPtr pitched, new cudaExtent(1L << 33, 2, 3));
        Equal("cudaPitchedPtr[ptr=0xd000,pitch=512,xsize=8589934592,ysize=5]", pitched.ToString());
        Equal("cudaChannelFormatDesc[x=1,y=2,z=3,w=4,f=cudaChannelFormatKindFloat]", cudaCreateChannelDesc(1, 2, 3, 4, cudaChannelFormatKind.cudaChannelFormatKindFloat).ToString());
        cudaGetDeviceProperties(out cudaDeviceProp properties, 0);
        Equal(("Fake GPU-1", 9), (properties.name.ToString(), properties.maxGridSize[2]));
        cudaMemPrefetchAsync(default, 5, new cudaMemLocation(cudaMemLocationType.cudaMemLocationTypeDevice, 3), 0, default);
        Received("prefetch 5 1 3");
    }

    public static void ComplexNumbersPassByValueAndByPointer()
    {
        cublasZscal(default, 1, new cuDoubleComplex(1.5, 2), default, 1);
        Received("scal 1.5 2");
        Equal("cuComplex[x=5,y=6]", CublasLegacy.cublasCdotu(5, default, 6, default, 1).ToString());
        Fails("CUBLAS_STATUS_INVALID_VALUE", () => CublasLegacy.cublasZgemv('t', -1, 0, new(1, 2), default, 1, default, 1, new(3, 4), default, 9));
        Received("gemv t 1 2 3 4 9");
    }

    public static void AKernelsArgumentsArrive()
    {
        KernelArguments arguments = new KernelArguments().Add(7).Add(0.5).Add(Upload(1, 2) + 4);
        cudaLaunchKernel(default, new dim3(1, 2, 3), new dim3(4, 5, 6), arguments, 99, default);
        Received("launch 1 2 3 4 5 6 99 7 0.5 2");
    }

    public static void UnionsAndOptionalStructsPass()
    {
        var resource = default(cudaResourceDesc);
        resource.res.pitch2D.desc.y = 16;
        resource.res.pitch2D.width = 640;
        var how = default(cudaTextureDesc);
        how.borderColor[3] = 0.25f;
        cudaCreateTextureObject(out cudaTextureObject_t texture, resource, how, null);
        Received("texture 16 640 0.25 1");
        cudaGetTextureObjectResourceDesc(out cudaResourceDesc back, texture);
        Equal(640, back.res.pitch2D.width);
    }

    public static void ListsAndTextComeOut()
    {
        long count = 0;
        cudaGraphGetNodes(default, [], ref count);
        Fails("nodes has 2 elements, but the call needs 3", () => cudaGraphGetNodes(default, new cudaGraphNode_t[2], ref count));
        var nodes = new cudaGraphNode_t[count];
        cudaGraphGetNodes(default, nodes, ref count);
        cudaStreamGetCaptureInfo(Stream, out _, out _, out _, out cudaGraphNode_t[]? owned, out _, out _);
        Same([new(0x10), new(0x20), new(0x30)], nodes);
        Same(nodes, owned!);
        cudaDeviceGetPCIBusId(out string id, 8, 0);
        Equal("0000:3b", id);
    }

    public static void ACopyPastTheEndOfASpanIsRefused()
    {
        CUdeviceptr device = Upload(1, 2, 3, 4);
        var three = new float[3];
        Fails("cudaMemcpy: dst has 12 bytes, but the call needs 16", () => cudaMemcpy(three, device, 16, Down));
        Fails("dst has 0 bytes", () => cudaMemcpy(three.AsSpan(3), device, 4, Down));
        Fails("an impossible number", () => cudaMemcpy(three, device, -4, Down));
        Fails("an impossible number", () => cudaMemcpy2D(three, 1L << 62, device, 8, 4, 5, Down));
        Fails("needs 16", () => cublasSetVector(2, 4, three, 3, device, 1));
        Fails("ptr is an array or a span", () => cudaHostRegister(three, 12, 0));
        Fails("x is an array or a span", () => cublasSdot(default, 3, three, 1, device, 1, out _));
        cudaMemcpy(three.AsSpan(1), device, 8, Down);
        Same([0, 1, 2], three);
    }

    public static void AnAsynchronousCopyIsDoneWithASpanWhenItReturns()
    {
        CUdeviceptr device = Upload(1, 2);
        var values = new float[2];
        cudaMemcpyAsync(values, device, 8, Down, Stream);
        Same([1, 2], values);
        cudaMemcpyAsync(device, device + 4, 4, cudaMemcpyKind.cudaMemcpyDeviceToDevice, Stream);
        Equal(cudaError_t.cudaErrorNotReady, cudaStreamQuery(Stream));
        cudaDeviceSynchronize();

        cudaStreamBeginCapture(Stream, default);
        Fails("stream is being captured", () => cudaMemcpyAsync(values, device, 8, Down, Stream));
        cudaStreamEndCapture(Stream, out _);
    }

    public static void LargeCopiesTakeTheStagedPath()
    {
        float[] sent = [.. Enumerable.Range(0, 3 << 18).Select(i => (float)i)];
        Upload(1);
        True(sent.AsSpan().SequenceEqual(Download(Upload(sent), sent.Length)));
        Received("memcpy 4 1");
    }

    public static void CallbacksGetTheirArguments()
    {
        var heard = new List<object?>();
        cudaStreamAddCallback(Stream, (on, status, user) => heard.Add((on, status, user)), "once", 0);
        cudaStreamBeginCapture(Stream, default);
        cudaLaunchHostFunc(Stream, heard.Add, "replayed");
        cudaStreamEndCapture(Stream, out _);
        GC.Collect();
        cudaDeviceSynchronize();

        cublasSetLoggerCallback(heard.Add);
        cublasGetLoggerCallback(out cublasLogCallback? logger);
        logger!("direct");
        cublasSdot(default, 0, default, 1, default, 1, out _);
        cublasSetLoggerCallback(null);
        Same([(Stream, cudaError_t.cudaErrorIllegalAddress, (object)"once"), "replayed", "replayed", "direct", "dot é"], heard);
        CudaDriver.cuOccupancyMaxPotentialBlockSize(out _, out int block, default, threads => threads + 5, 0, 100);
        Equal(105, block);
    }

    private static void Received(string notes) => Equal(notes, cudaGetErrorString(0));
}
