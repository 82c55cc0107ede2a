using Culvert.Flat;

namespace Culvert;

/// <summary>What a program is written in.</summary>
public enum KernelLanguage
{
    /// <summary>CUDA C++, for cuda devices.</summary>
    Cuda = KernelApi.CULVERT_LANGUAGE_CUDA,

    /// <summary>OpenCL C, for every device. On cpu it needs an OpenCL driver for the CPU, such as PoCL.</summary>
    Opencl = KernelApi.CULVERT_LANGUAGE_OPENCL,

    /// <summary>PTX, a cubin or a fatbin, or a program's binary from the same kind of device.</summary>
    Binary = KernelApi.CULVERT_LANGUAGE_BINARY,
}
