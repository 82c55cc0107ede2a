using Culvert.Flat;

namespace Culvert;

/// <summary>What an OpenCL device can do in a floating-point type.</summary>
[Flags]
public enum FloatAbility
{
    /// <summary>It cannot compute in the type.</summary>
    None = 0,

    /// <summary>It keeps denormal numbers.</summary>
    Denormals = RuntimeApi.CULVERT_FLOAT_DENORMALS,

    /// <summary>It has infinities and quiet NaNs.</summary>
    InfinityAndNan = RuntimeApi.CULVERT_FLOAT_INFINITY_AND_NAN,

    /// <summary>It can round to the nearest, with ties to even.</summary>
    RoundToNearest = RuntimeApi.CULVERT_FLOAT_ROUND_TO_NEAREST,

    /// <summary>It can round towards zero.</summary>
    RoundToZero = RuntimeApi.CULVERT_FLOAT_ROUND_TO_ZERO,

    /// <summary>It can round up and down.</summary>
    RoundToInfinity = RuntimeApi.CULVERT_FLOAT_ROUND_TO_INFINITY,

    /// <summary>It multiplies and adds with one rounding.</summary>
    FusedMultiplyAdd = RuntimeApi.CULVERT_FLOAT_FUSED_MULTIPLY_ADD,

    /// <summary>Its basic operations are done in software.</summary>
    InSoftware = RuntimeApi.CULVERT_FLOAT_IN_SOFTWARE,

    /// <summary>It can round quotients and square roots correctly.</summary>
    CorrectDivideAndSqrt = RuntimeApi.CULVERT_FLOAT_CORRECT_DIVIDE_AND_SQRT,
}
