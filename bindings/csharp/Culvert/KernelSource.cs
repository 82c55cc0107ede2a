using System.Reflection;
using Culvert.Flat;

namespace Culvert;

/// <summary>
/// What a program is made from. It is immutable and belongs to no device. The ending of a file's or a resource's name
/// gives its language: .cu, .cl, or for a binary .ptx, .cubin, .fatbin or .bin.
/// </summary>
public sealed class KernelSource
{
    private KernelSource(Maker make, params (string Name, string Text)[] headers)
    {
        Make = make;
        Headers = headers;
    }

    internal delegate int Maker(nint stream, out nint program);

    internal Maker Make { get; }

    internal (string Name, string Text)[] Headers { get; }

    /// <summary>CUDA C++, for cuda devices.</summary>
    public static KernelSource Cuda(string source) => Text(KernelLanguage.Cuda, source);

    /// <summary>OpenCL C, for every device. On cpu it needs an OpenCL driver for the CPU, such as PoCL.</summary>
    public static KernelSource Opencl(string source) => Text(KernelLanguage.Opencl, source);

    /// <summary>PTX, a cubin or a fatbin, or what <see cref="KernelProgram.Binary"/> gave for the same kind of device.</summary>
    public static KernelSource Binary(ReadOnlySpan<byte> bytes) => Bytes("program.bin", bytes);

    /// <summary>The contents of a file of some name.</summary>
    public static unsafe KernelSource Bytes(string name, ReadOnlySpan<byte> bytes)
    {
        byte[] copy = bytes.ToArray();
        return new((stream, out program) =>
        {
            fixed (byte* host = copy)
            {
                return KernelApi.ProgramLoad(stream, name, (nint)host, (nuint)copy.Length, out program);
            }
        });
    }

    /// <summary>A file, which is read when a program is made. It may include files that lie beside it.</summary>
    public static KernelSource File(string path) => new((stream, out program) => KernelApi.ProgramRead(stream, path, out program));

    /// <summary>An assembly's embedded resource, by its full name.</summary>
    public static KernelSource Resource(Assembly assembly, string name)
    {
        using Stream resource = assembly.GetManifestResourceStream(name) ?? throw new FileNotFoundException(
            $"{assembly.GetName().Name} has no resource {name}; it has [{string.Join(", ", assembly.GetManifestResourceNames())}]", name);
        byte[] bytes = new byte[resource.Length];
        resource.ReadExactly(bytes);
        return Bytes(name, bytes);
    }

    /// <summary>A copy with one more header that the source can include by name.</summary>
    public KernelSource WithHeader(string name, string text) => new(Make, [.. Headers, (name, text)]);

    private static KernelSource Text(KernelLanguage language, string source) =>
        new((stream, out program) => KernelApi.ProgramCreate(stream, (int)language, source, out program));
}
