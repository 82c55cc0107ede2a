using Culvert.Flat;

namespace Culvert;

/// <summary>The type of an array's elements.</summary>
public enum ElementType
{
    /// <summary>No particular type: whichever suits a file that is read.</summary>
    Any = 0,

    /// <summary><see cref="sbyte"/>.</summary>
    Int8 = RuntimeApi.CULVERT_INT8,

    /// <summary><see cref="byte"/>.</summary>
    UInt8 = RuntimeApi.CULVERT_UINT8,

    /// <summary><see cref="short"/>.</summary>
    Int16 = RuntimeApi.CULVERT_INT16,

    /// <summary><see cref="ushort"/>.</summary>
    UInt16 = RuntimeApi.CULVERT_UINT16,

    /// <summary><see cref="int"/>.</summary>
    Int32 = RuntimeApi.CULVERT_INT32,

    /// <summary><see cref="uint"/>.</summary>
    UInt32 = RuntimeApi.CULVERT_UINT32,

    /// <summary><see cref="long"/>.</summary>
    Int64 = RuntimeApi.CULVERT_INT64,

    /// <summary><see cref="ulong"/>.</summary>
    UInt64 = RuntimeApi.CULVERT_UINT64,

    /// <summary><see cref="System.Half"/>.</summary>
    Float16 = RuntimeApi.CULVERT_FLOAT16,

    /// <summary><see cref="BrainFloat16"/>.</summary>
    BFloat16 = RuntimeApi.CULVERT_BFLOAT16,

    /// <summary><see cref="float"/>.</summary>
    Float32 = RuntimeApi.CULVERT_FLOAT32,

    /// <summary><see cref="double"/>.</summary>
    Float64 = RuntimeApi.CULVERT_FLOAT64,

    /// <summary><see cref="Complex64"/>.</summary>
    Complex64 = RuntimeApi.CULVERT_COMPLEX64,

    /// <summary><see cref="System.Numerics.Complex"/>.</summary>
    Complex128 = RuntimeApi.CULVERT_COMPLEX128,

    /// <summary><see cref="bool"/>. It takes one byte, and any byte but 0 is true.</summary>
    Bool = RuntimeApi.CULVERT_BOOL,
}
