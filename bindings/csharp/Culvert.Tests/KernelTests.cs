using System.Numerics;
using System.Runtime.CompilerServices;
using Culvert.Flat;

namespace Culvert.Tests;

internal sealed class KernelTests : OnDevice
{
    private static readonly KernelSource Every = KernelSource.Opencl("""
        typedef struct { int count; float weight; } Item;
        __kernel void numbers(__global long* out, char a, ushort b, int c, ulong d, uchar e, float f, float2 g) {
            out[0] = a; out[1] = b; out[2] = c; out[3] = d; out[4] = e; out[5] = 4 * f; out[6] = g.x - g.y;
        }
        __kernel void values(__global float* out, float4 v, int between, Item item) {
            out[0] = v.x; out[1] = v.w; out[2] = between; out[3] = item.count * item.weight;
        }
        __kernel void reverse(__global int* x, __local int* room) {
            room[get_local_id(0)] = x[get_global_id(0)];
            barrier(CLK_LOCAL_MEM_FENCE);
            x[get_global_id(0)] = room[get_local_size(0) - 1 - get_local_id(0)];
        }
        __kernel void sizes(__global int* out) {
            if (get_global_id(0) + get_global_id(1) + get_global_id(2) > 0) return;
            out[0] = 10 * get_num_groups(0) + get_local_size(0);
            out[1] = 10 * get_num_groups(1) + get_local_size(1);
            out[2] = 10 * get_num_groups(2) + get_local_size(2);
        }
        """);

    public void AProgramGivesItsPtxAndAKernelItsParameters() => OnEachKernelDevice(on =>
    {
        KernelProgram program = on.Build(Every);
        Equal(on.Device.Backend == "cuda", program.Ptx.Contains(".entry", StringComparison.Ordinal));
        IReadOnlyList<KernelParameter> parameters = program.Kernel("values").Parameters;
        Equal(4, parameters.Count);
        True(parameters[0] is { Kind: ParameterKind.Pointer, Type: ElementType.Float32, Bytes: 0, IsReadOnly: false });
        True(parameters[2] is { Kind: ParameterKind.Number, Type: ElementType.Int32, Bytes: 4, IsReadOnly: false });
        True(parameters[3] is { Kind: ParameterKind.Opaque, Type: null, Bytes: 8, IsReadOnly: false });
    });

    public void EveryKindOfNumberCrosses() => OnEachKernelDevice(on =>
    {
        KernelGrid grid = on.Build(Every).Kernel("numbers").Grid(1, 1);
        DeviceArray<long> x = on.Zeros<long>(7);
        on.Launch(grid, x, (sbyte)-1, (ushort)65, 3L, ulong.MaxValue - 1, true, 0.25, new Complex(9, 2));
        Same([-1, 65, 3, -2, 1, 1, 7], x.ToArray());
        on.Launch(grid, x, (byte)1, (short)2, (BrainFloat16)3f, 4u, false, (Half)3, new Complex64(1, 2));
        Same([1, 2, 3, 4, 0, 12, -1], x.ToArray());
        Refused("3.5", () => on.Launch(grid, x, 1, 2, 3.5f, 4, 5, 6, Complex.One));
    });

    public void VectorsAndStructsPassByValue() => OnEachKernelDevice(on =>
    {
        KernelGrid grid = on.Build(Every).Kernel("values").Over(1);
        DeviceArray<float> x = on.Zeros<float>(4);
        var item = KernelArgument.ByValue(new Item(3, 0.5f));
        on.Launch(grid, x, KernelArgument.ByValue(new Vector4(1, 2, 3, 4)), 7, item);
        Same([1, 4, 7, 1.5f], x.ToArray());
        Refused("16 bytes", () => on.Launch(grid, x, KernelArgument.ByValue<double>(new double[100]), 7, item));
    });

    public void ALaunchAllocatesNothing() => OnEachKernelDevice(on =>
    {
        DeviceKernel kernel = on.Build(Every).Kernel("numbers");
        DeviceArray<long> x = on.Zeros<long>(7);
        long Allocated()
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            on.Launch(kernel.Over(1, 1), x, 1, 2, 3L, 4ul, true, 6f, Complex.One);
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
        Allocated();
        Equal(0, Allocated());
    });

    public void ALongListOfArgumentsCrosses() => OnEachKernelDevice(on =>
    {
        string[] names = [.. Enumerable.Range(1, 40).Select(i => $"a{i}")];
        string source = $"__kernel void add(__global int* x, int {string.Join(", int ", names)}) {{ *x = {string.Join('+', names)}; }}";
        DeviceArray<int> x = on.Zeros<int>(1);
        on.Launch(on.Build(KernelSource.Opencl(source)).Kernel("add").Grid(1, 1), [x, .. Enumerable.Range(1, 40)]);
        Equal(820, x[0]);
    });

    public void GridsHaveThreeDimensionsAndLocalMemory() => OnEachKernelDevice(on =>
    {
        KernelProgram program = on.Build(Every);
        DeviceArray<int> x = on.Zeros<int>(3);
        on.Launch(program.Kernel("sizes").Grid((1, 2, 3), (4, 5, 6)), x);
        Same([14, 25, 36], x.ToArray());
        on.Launch(program.Kernel("sizes").Over((9, 4), (4, 2)), x);
        Same([34, 22, 11], x.ToArray());

        DeviceKernel reverse = program.Kernel("reverse");
        on.Launch(reverse.Grid(1, 3, 12), x);
        on.Launch(reverse.Over(2, 2) with { SharedBytes = 8 }, x);
        on.Launch(reverse.Grid(1, 3), x, KernelArgument.Local(12));
        Same([34, 11, 22], x.ToArray());
        True(reverse is { Name: "reverse", ParameterCount: 2, Signature.Length: > 0, MaxBlockThreads: > 1, MaxSharedBytes: > 12 });
    });

    public void AProgramIsBuiltRebuiltAndCounted() => OnEachKernelDevice(on =>
    {
        const string Source = "#include \"step.h\"\n__kernel void add(__global int* x) { *x += STEP * TIMES; }";
        KernelProgram program = on.Program(KernelSource.Opencl(Source).WithHeader("step.h", "#define STEP 2"));
        Equal((BuildStatus.None, KernelLanguage.Opencl, Source, on.Device), (program.Status, program.Language, program.Source, program.Device));
        Throws<CulvertException>("buil", () => _ = program.KernelNames);
        Equal(Throws<BuildFailedException>("TIMES", () => program.Build()).Log, program.Log);
        Equal(BuildStatus.Failed, program.Status);

        program.Build(new() { Flags = ["-DUNUSED", "-DTIMES=10"] });
        Same(["add"], program.KernelNames);
        DeviceKernel first = program.Kernel("add");
        DeviceArray<int> x = on.Zeros<int>(1);
        on.Launch(first.Over(1), x);
        program.SetHeader("step.h", "#define STEP 3");
        program.Build(new() { Flags = ["-DTIMES=1"] });
        True(!first.IsOpen);
        on.Launch(program.Kernel("add").Over(1), x);
        Equal(23, x[0]);

        Throws<BuildFailedException>("mistake", () => on.Build(KernelSource.Opencl("mistake")));
        Equal(1, on.Count(ResourceKind.Program));
        program.Dispose();
        x.Dispose();
        Equal(0, on.Count());
    });

    public void ProgramsComeFromResourcesFilesAndBinaries() => OnEachKernelDevice(on =>
    {
        KernelProgram built = on.Build(KernelSource.Resource(GetType().Assembly, "twice.cl"));
        Throws<FileNotFoundException>("it has [twice.cl]", () => KernelSource.Resource(GetType().Assembly, "absent.cl"));
        File.WriteAllText(Temporary("twice.cl"), built.Source);
        DeviceArray<int> x = on.Upload([1, 2]);
        on.Launch(on.Build(KernelSource.File(Temporary("twice.cl"))).Kernel("twice").Grid(2, 1), x);
        on.Launch(on.Build(KernelSource.Binary(built.Binary())).Kernel("twice", on.Device.Backend == "cuda" ? "int* x" : null).Grid(2, 1), x);
        Same([4, 8], x.ToArray());
    });

    public void AReachableGridKeepsItsKernelProgramAndContext() => OnEachKernelDevice(on =>
    {
        KernelGrid grid = GridAlone(on.Device);
        GC.Collect();
        GC.WaitForPendingFinalizers();
        DeviceArray<int> x = on.Zeros<int>(3);
        on.Replay(on.Record(() => on.Launch(grid, x)));
        Equal(23, x[0]);
    });

    public void CudaHasTemplatesConstantsAndSignatures()
    {
        if (Gpu.Device.Backend != "cuda")
        {
            throw new SkipException("this needs cuda");
        }
        var source = KernelSource.Cuda("""
            __constant__ float factor;
            template <class T> __global__ void scale(T* x) { x[threadIdx.x] *= factor; }
            extern "C" __global__ void set(int* x, int value) { *x = value; }
            """);
        KernelProgram program = Gpu.Build(source, new() { Instances = ["scale<double>"] });
        DeviceArray<double> x = Vector(1, 2);
        Gpu.SetConstant("factor", [3f], program);
        Gpu.Launch(program.Kernel("scale<double>").Grid(1, 2), x);
        Holds(x, 3, 6);
        DeviceArray<int> y = Gpu.Zeros<int>(1);
        Gpu.Launch(Gpu.Build(KernelSource.Binary(program.Binary())).Kernel("set", "int* x, int value").Over(1), y, 7);
        Holds(y, 7);
    }

    public void TheKernelLibraryHasItsOwnSwitch()
    {
        KernelApi.ExceptionsEnabled = false;
        try
        {
            Equal(RuntimeApi.CULVERT_INVALID_HANDLE, KernelApi.ProgramClose(0));
            Equal(CulvertLibrary.Kernel, CulvertException.LastError().Library);
            Refused("name z", () => Gpu.Map("z"));
        }
        finally
        {
            KernelApi.ExceptionsEnabled = true;
        }
    }

    // Code that is not yet optimised keeps its temporaries alive until it returns.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static KernelGrid GridAlone(Device device) => DeviceContext.Open(device).Build(Every).Kernel("sizes").Grid(2, 3);

    private readonly record struct Item(int Count, float Weight);
}
