using Culvert.Cuda;
using static Culvert.Cuda.CudaRuntime;

namespace Culvert.Tests.Raw;

/// <summary>What the tests of the raw binding share.</summary>
internal abstract class OnRaw : OnDevice
{
    protected const cudaMemcpyKind Up = cudaMemcpyKind.cudaMemcpyHostToDevice;
    protected const cudaMemcpyKind Down = cudaMemcpyKind.cudaMemcpyDeviceToHost;

    protected static bool Has(string library) => VendorLibrary.All.Any(found => found.Name == library && found.IsAvailable);

    protected static void Need(bool holds, string what)
    {
        if (!holds)
        {
            throw new SkipException($"this needs {what}");
        }
    }

    protected static CUdeviceptr Upload(params float[] values)
    {
        cudaMalloc(out CUdeviceptr memory, values.Length * sizeof(float));
        cudaMemcpy(memory, values, values.Length * sizeof(float), Up);
        return memory;
    }

    protected static float[] Download(CUdeviceptr memory, int count)
    {
        var values = new float[count];
        cudaMemcpy(values, memory, count * sizeof(float), Down);
        return values;
    }

    protected static void Fails(string words, Action call) => Throws<CudaException>(words, call);

    /// <summary>Gives PTX, and the name in it of a kernel that adds twice an amount to some floats.</summary>
    protected static (string Ptx, string Name) Compile()
    {
        const string source = """
            #include "step.h"
            template <class T> __global__ void add(T* values, T amount, int n) {
                if (threadIdx.x < n) values[threadIdx.x] += STEP * amount;
            }
            """;
        Nvrtc.nvrtcCreateProgram(out nvrtcProgram program, source, null, 1, ["#define STEP (ONE + 1)"], ["step.h"]);
        Nvrtc.nvrtcAddNameExpression(program, "add<float>");
        Nvrtc.nvrtcCompileProgram(program, 1, ["-DONE=1"]);
        Nvrtc.nvrtcGetPTX(program, out string ptx);
        Nvrtc.nvrtcGetLoweredName(program, "add<float>", out string? name);
        Nvrtc.nvrtcDestroyProgram(ref program);
        return (ptx, name!);
    }

    /// <summary>Fills 100 floats from cuRAND's default generator with seed 1234.</summary>
    protected static void Generate(Data<float> output, bool host)
    {
        const curandRngType_t kind = curandRngType_t.CURAND_RNG_PSEUDO_DEFAULT;
        curandGenerator_t generator;
        _ = host ? Curand.curandCreateGeneratorHost(out generator, kind) : Curand.curandCreateGenerator(out generator, kind);
        Curand.curandSetPseudoRandomGeneratorSeed(generator, 1234);
        Curand.curandGenerateUniform(generator, output, 100);
        Curand.curandDestroyGenerator(generator);
    }

    /// <summary>Skips the test on another device. With CULVERT_REQUIRE=cuda there is no other.</summary>
    protected void NeedGpu() => Need(Gpu.Device.Backend == "cuda", "a GPU");
}
