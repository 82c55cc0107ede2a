using Culvert.Cuda;
using static Culvert.Cuda.Nvrtc;

namespace Culvert.Tests.Raw;

internal sealed class WithoutGpuTests : OnRaw
{
    public static void NvrtcGivesPtxNamesAndItsLog()
    {
        Need(Has("NVRTC"), "NVRTC");
        (string ptx, string name) = Compile();
        Equal("_Z3addIfEvPT_S0_i", name);
        True(ptx.Contains($".entry {name}", StringComparison.Ordinal));

        nvrtcCreateProgram(out nvrtcProgram program, "#error größe", null, 0, [], []);
        Equal(nvrtcResult.NVRTC_ERROR_COMPILATION, Throws<CudaException>("nvrtcCompileProgram", () => nvrtcCompileProgram(program, 0, [])).Status);
        nvrtcGetProgramLog(program, out string log);
        True(log.Contains("größe", StringComparison.Ordinal));
        Fails("options has 1 elements, but the call needs 2", () => nvrtcCompileProgram(program, 2, ["-G"]));
        Fails("options has a NUL", () => nvrtcCompileProgram(program, 1, ["-\0G"]));
        Fails("supportedArchs has 1 elements", () => nvrtcGetSupportedArchs(new int[1]));
        nvrtcProgram copy = program;
        nvrtcDestroyProgram(ref program);
        Fails("prog has been destroyed", () => nvrtcGetProgramLog(copy, out _));
    }

    public static void TheHostGeneratorFillsAnArrayAndNeverRunsPastIt()
    {
        Need(Has("cuRAND"), "cuRAND");
        var values = new float[100];
        Generate(values, host: true);
        Same([0.14546764f, 0.8201809f, 0.55039924f, 0.2948303f], values[..4]);
        Fails("outputPtr has 396 bytes, but the call needs 400", () => Generate(new float[99], host: true));
    }

    public static void WithNoDriverACallSaysWhatIsMissing()
    {
        Need(!Has("CUDA driver"), "a machine with no driver");
        Equal(null, Throws<CudaException>("cuInit: CUDA driver is missing", () => CudaDriver.cuInit(0)).Status);
        Fails(Has("CUDA runtime") ? "cudaErrorInsufficientDriver" : "CUDA runtime is missing", () => CudaRuntime.cudaGetDeviceCount(out _));
    }

    public static void TheBridgeRefusesTheCpu()
    {
        using var cpu = DeviceContext.Open(Device.Find("cpu"));
        Throws<ArgumentException>("raw calls need cuda", () => CudaBridge.Stream(cpu));
    }
}
