using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

/// <summary>A user's kernels for one device. <see cref="DeviceStream.Build"/> and <see cref="DeviceStream.Program"/> make one.</summary>
public sealed class KernelProgram : DeviceResource
{
    internal KernelProgram(nint handle, DeviceContext owner) : base(handle, owner) { }

    /// <summary>Its device.</summary>
    public Device Device => Device.From((out device) => KernelApi.ProgramDevice(Handle, out device));

    /// <summary>What it is written in.</summary>
    public KernelLanguage Language => (KernelLanguage)Number(KernelApi.CULVERT_PROGRAM_LANGUAGE);

    /// <summary>Its source, which is empty for a binary.</summary>
    public string Source => Text(KernelApi.CULVERT_PROGRAM_SOURCE);

    /// <summary>How its last build went.</summary>
    public BuildStatus Status => (BuildStatus)Number(KernelApi.CULVERT_PROGRAM_BUILD_STATUS);

    /// <summary>What the compiler said in the last build.</summary>
    public string Log => Text(KernelApi.CULVERT_PROGRAM_LOG);

    /// <summary>Whether the build came from the cache on disk. It needs a built program, as its kernels and its binary do.</summary>
    public bool IsCached => Number(KernelApi.CULVERT_PROGRAM_CACHED) != 0;

    /// <summary>Its PTX, which is empty on other devices than cuda, and for a cubin or a fatbin.</summary>
    public string Ptx => Text(KernelApi.CULVERT_PROGRAM_PTX);

    /// <summary>The names of its kernels, in order. C++ names are as in the source.</summary>
    public IReadOnlyList<string> KernelNames =>
        [.. Enumerable.Range(0, (int)Number(KernelApi.CULVERT_PROGRAM_KERNELS))
            .Select(index => Get<string>((out name) => KernelApi.ProgramKernelName(Handle, index, out name)))];

    /// <summary>A pool listens here, to close the kernels that each task makes.</summary>
    internal Action<DeviceKernel>? OnKernel { get; set; }

    /// <summary>Gives later builds a header that the source can include by name. It replaces one of the same name.</summary>
    public void SetHeader(string name, string text) => Check(KernelApi.ProgramSetHeader(Handle, name, text), this);

    /// <summary>
    /// Builds it, and closes the kernels of any earlier build, whose options are forgotten. A failure throws
    /// <see cref="BuildFailedException"/>.
    /// </summary>
    public void Build(BuildOptions? options = null)
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        Check(KernelApi.ProgramBuild(Handle, settings.Handle), this);
    }

    /// <summary>Copies its binary, which <see cref="KernelSource.Binary"/> takes for the same kind of device.</summary>
    public unsafe byte[] Binary()
    {
        byte[] binary = new byte[Number(KernelApi.CULVERT_PROGRAM_BINARY_BYTES)];
        fixed (byte* host = binary)
        {
            Check(KernelApi.ProgramBinary(Handle, (nint)host, (nuint)binary.Length), this);
        }
        return binary;
    }

    /// <summary>
    /// Makes a kernel by its name. One with a plain C name in a CUDA binary needs a signature, which lists its parameters
    /// as C does, such as <c>const float* x, int n</c>, and is checked against their sizes.
    /// </summary>
    public DeviceKernel Kernel(string name, string? signature = null)
    {
        var kernel = new DeviceKernel(Get<nint>((out made) => KernelApi.ProgramKernel(Handle, name, signature, out made)), this);
        OnKernel?.Invoke(kernel);
        return kernel;
    }

    private long Number(int key) => Get<long>((out value) => KernelApi.ProgramInteger(Handle, key, out value));

    private string Text(int key) => Get<string>((out text) => KernelApi.ProgramText(Handle, key, out text));
}
