using System.Runtime.CompilerServices;
using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

public unsafe partial class DeviceStream
{
    /// <summary>Makes a program for this device, and does not build it.</summary>
    public KernelProgram Program(KernelSource source) => Initialized(
        new KernelProgram(Create((out program) => source.Make(StreamHandle, out program)), Context),
        source.Headers,
        (headers, program) => Array.ForEach(headers, header => program.SetHeader(header.Name, header.Text)));

    /// <summary>Makes a program and builds it. One that does not compile throws <see cref="BuildFailedException"/>.</summary>
    public KernelProgram Build(KernelSource source, BuildOptions? options = null) =>
        Initialized(Program(source), options, (settings, program) => program.Build(settings));

    /// <summary>Sets a <c>__constant__</c> or <c>__device__</c> variable on cuda, for the launches queued from now on.</summary>
    public void SetConstant<T>(string name, ReadOnlySpan<T> value, KernelProgram program) where T : unmanaged
    {
        fixed (T* host = value)
        {
            Check(KernelApi.ProgramSetConstant(StreamHandle, name, (nint)host, BytesOf<T>(value.Length), program.Handle), this, program);
        }
    }

    /// <summary>Queues a kernel. Its arguments are checked against its parameters, but nothing can check what it does with them.</summary>
    [SkipLocalsInit]
    public void Launch(in KernelGrid grid, params ReadOnlySpan<KernelArgument> arguments)
    {
        Span<Scalar> scalars = arguments.Length <= 32 ? (stackalloc Scalar[32])[..arguments.Length] : new Scalar[arguments.Length];
        int bytes = 0;
        for (int i = 0; i < arguments.Length; i++)
        {
            scalars[i] = arguments[i].Scalar;
            bytes += scalars[i].Kind == RuntimeApi.CULVERT_SCALAR_BYTES ? (int)scalars[i].Bits : 0;
        }
        Span<byte> data = bytes <= 256 ? stackalloc byte[256] : new byte[bytes];
        if (bytes > 0)
        {
            Gather(arguments, data);
        }
        fixed (byte* host = data)
        {
            Check(KernelApi.Launch(StreamHandle, grid.Kernel.Handle, grid.Blocks.X, grid.Blocks.Y, grid.Blocks.Z,
                grid.Block.X, grid.Block.Y, grid.Block.Z, grid.SharedBytes, scalars, (nint)host, (nuint)bytes, 0), this, grid.Kernel);
        }
        foreach (ref readonly KernelArgument argument in arguments)
        {
            GC.KeepAlive(argument.Holder);
        }
    }

    /// <summary>
    /// Makes the values of a formula such as <c>a * x + sin(y)</c>, in one pass, with the type that follows from the arrays.
    /// Each name stands for a number or for an array in any layout. Shapes are aligned at their last axes, and an extent of
    /// 1 repeats.
    /// </summary>
    public DeviceArray Map(string formula, params ReadOnlySpan<(string Name, KernelArgument Value)> values) =>
        DeviceArray.OfItsOwnType(Map(formula, new BoundValues(values), null), Context);

    /// <summary>Makes the values of a formula with a given type.</summary>
    public DeviceArray<T> Map<T>(string formula, params ReadOnlySpan<(string Name, KernelArgument Value)> values) where T : unmanaged =>
        new(Map(formula, new BoundValues(values), Element<T>.Code), Context);

    /// <summary>Writes the values of a formula to an array of any type, over whose shape they repeat.</summary>
    public void Map(string formula, ReadOnlySpan<(string Name, KernelArgument Value)> values, DeviceArray result)
    {
        var bound = new BoundValues(values);
        Check(KernelApi.MapInto(StreamHandle, formula, bound.Names, bound.Scalars, 0, result.Handle), this, bound, result);
    }

    private static void Gather(ReadOnlySpan<KernelArgument> arguments, Span<byte> data)
    {
        foreach (ref readonly KernelArgument argument in arguments)
        {
            if (argument.Holder is byte[] bytes)
            {
                bytes.CopyTo(data);
                data = data[bytes.Length..];
            }
        }
    }

    private nint Map(string formula, BoundValues bound, int? type)
    {
        using NativeOptions settings = new((KernelApi.CULVERT_OPTION_TYPE, (long?)type));
        return Create((out result) => KernelApi.Map(StreamHandle, formula, bound.Names, bound.Scalars, settings.Handle, out result));
    }
}
