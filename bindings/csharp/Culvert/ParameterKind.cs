using Culvert.Flat;

namespace Culvert;

/// <summary>What a kernel's parameter takes.</summary>
public enum ParameterKind
{
    /// <summary>A pointer, which takes an array.</summary>
    Pointer = KernelApi.CULVERT_PARAMETER_POINTER,

    /// <summary>A pointer to local memory, which takes a size.</summary>
    Local = KernelApi.CULVERT_PARAMETER_LOCAL,

    /// <summary>A scalar, which takes a number.</summary>
    Number = KernelApi.CULVERT_PARAMETER_NUMBER,

    /// <summary>Anything else that is passed by value, such as a vector or a struct, which takes its bytes.</summary>
    Opaque = KernelApi.CULVERT_PARAMETER_OPAQUE,
}
