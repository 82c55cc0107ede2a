using Culvert.Cuda;
using static Culvert.Bench.Measure;
using static Culvert.Cuda.CudaRuntime;

namespace Culvert.Bench;

/// <summary>The baseline's own calls, through Culvert.Cuda.</summary>
internal static class RawCases
{
    private const int Bytes = 256 << 20;

    internal static void Run(string name)
    {
        cudaMalloc(out CUdeviceptr memory, Bytes);
        Print(name, name == "jcuda/call" ? Call(memory) : Transfer(name == "jcuda/upload", memory));
        cudaFree(memory);
    }

    private static double Call(CUdeviceptr x)
    {
        Cublas.cublasCreate(out cublasHandle_t handle);
        double time = PerCall(100_000, () => Cublas.cublasSscal(handle, 0, 1.00001f, x, 1), () => cudaStreamSynchronize(default));
        Cublas.cublasDestroy(handle);
        return time;
    }

    private static double Transfer(bool up, CUdeviceptr memory)
    {
        float[] sent = [.. Enumerable.Range(0, Bytes / sizeof(float)).Select(i => i % 1000)];
        var received = new float[sent.Length];
        void Upload() => cudaMemcpy(memory, sent, Bytes, cudaMemcpyKind.cudaMemcpyHostToDevice);
        void Download() => cudaMemcpy(received, memory, Bytes, cudaMemcpyKind.cudaMemcpyDeviceToHost);
        Upload();
        double time = PerCall(1, up ? Upload : Download, () => cudaStreamSynchronize(default), 11);
        Download();
        Demand(sent.SequenceEqual(received));
        return time;
    }
}
