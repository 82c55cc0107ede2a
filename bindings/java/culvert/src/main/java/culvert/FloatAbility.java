package culvert;

import culvert.flat.RuntimeApi;

/** What an OpenCL device can do in a floating-point type. */
public enum FloatAbility {
    /** It keeps denormal numbers. */
    DENORMALS(RuntimeApi.CULVERT_FLOAT_DENORMALS),
    /** It has infinities and quiet NaNs. */
    INFINITY_AND_NAN(RuntimeApi.CULVERT_FLOAT_INFINITY_AND_NAN),
    /** It can round to the nearest, with ties to even. */
    ROUND_TO_NEAREST(RuntimeApi.CULVERT_FLOAT_ROUND_TO_NEAREST),
    /** It can round towards zero. */
    ROUND_TO_ZERO(RuntimeApi.CULVERT_FLOAT_ROUND_TO_ZERO),
    /** It can round up and down. */
    ROUND_TO_INFINITY(RuntimeApi.CULVERT_FLOAT_ROUND_TO_INFINITY),
    /** It multiplies and adds with one rounding. */
    FUSED_MULTIPLY_ADD(RuntimeApi.CULVERT_FLOAT_FUSED_MULTIPLY_ADD),
    /** Its basic operations are done in software. */
    IN_SOFTWARE(RuntimeApi.CULVERT_FLOAT_IN_SOFTWARE),
    /** It can round quotients and square roots correctly. */
    CORRECT_DIVIDE_AND_SQRT(RuntimeApi.CULVERT_FLOAT_CORRECT_DIVIDE_AND_SQRT);

    final int code;

    FloatAbility(int code) {
        this.code = code;
    }
}
