// The functions and conversions of expression/scalar_functions.hpp and base/numeric.hpp, in OpenCL C. A function's name ends in the type of its
// last operand. A bool is a uchar that is 0 or 1.

#define UNARY(T, R, name, value) R name##_of_##T(T a) { return value; }
#define BINARY(T, R, name, value) R name##_of_##T(T a, T b) { return value; }

#define ANY(T) T select_of_##T(uchar condition, T a, T b) { return condition ? a : b; }

#define BITS(T) ANY(T) BINARY(T, T, bit_and, a & b) BINARY(T, T, bit_or, a | b) BINARY(T, T, bit_xor, a ^ b)

#define ORDERED(T) \
    BINARY(T, T, minimum, a <= b || a != a ? a : b) \
    BINARY(T, T, maximum, a >= b || a != a ? a : b) \
    BINARY(T, uchar, less, a < b) \
    BINARY(T, uchar, at_most, a <= b) \
    BINARY(T, uchar, equal, a == b) \
    BINARY(T, uchar, unequal, a != b) \
    BINARY(T, uchar, was_rounded_up, a != 0 && (a > 0) != (b > 0))

#define WHOLE(T, Other) BITS(T) ORDERED(T) \
    UNARY(T, T, negate, (T)-(ulong)a) \
    UNARY(T, T, magnitude, (T)abs(a)) \
    UNARY(T, T, bit_not, ~a) \
    UNARY(T, Other, reinterpret, (Other)a) \
    BINARY(T, T, add, (T)((ulong)a + (ulong)b)) \
    BINARY(T, T, subtract, (T)((ulong)a - (ulong)b)) \
    BINARY(T, T, multiply, (T)((ulong)a * (ulong)b)) \
    BINARY(T, T, shift_left, (ulong)b < 64 ? (T)((ulong)a << b) : 0) \
    BINARY(T, T, shift_right, (ulong)b < 64 ? a >> b : a >> 63 >> 1) \
    BINARY(T, T, remainder, b == 0 || abs(b) == 1 ? 0 : a % b) \
    BINARY(T, T, floor_remainder, remainder_of_##T(a, b) + (was_rounded_up_of_##T(remainder_of_##T(a, b), b) ? b : 0)) \
    BINARY(T, T, floor_divide, b == 0 || abs(b) == 1 ? multiply_of_##T(a, b) : a / b - was_rounded_up_of_##T(a % b, b))

#define FRACTIONAL(T) ANY(T) UNARY(T, T, negate, -a) BINARY(T, T, add, a + b) BINARY(T, T, subtract, a - b)

#define FLOATING(T) FRACTIONAL(T) ORDERED(T) \
    UNARY(T, T, magnitude, fabs(a)) \
    BINARY(T, T, multiply, a * b) \
    BINARY(T, T, divide, a / b) \
    BINARY(T, T, weigh, a == 0 ? 0 : a * b) \
    BINARY(T, T, remainder, fmod(a, b)) \
    T floor_remainder_of_##T(T a, T b) { \
        const T rest = fmod(a, b); \
        return rest == 0 ? copysign(rest, b) : was_rounded_up_of_##T(rest, b) ? rest + b : rest; \
    } \
    T floor_divide_of_##T(T a, T b) { \
        const T rest = fmod(a, b); \
        const T quotient = rint((a - rest) / b) - was_rounded_up_of_##T(rest, b); \
        return rest != rest ? a / b : quotient == 0 ? copysign(quotient, a / b) : quotient; \
    }

#define COMPLEX(T, R) FRACTIONAL(T) \
    UNARY(T, R, real, a.x) \
    UNARY(T, R, imaginary, a.y) \
    UNARY(T, T, conjugate, (T)(a.x, -a.y)) \
    UNARY(T, R, magnitude, isnan(a.x) || isnan(a.y) ? a.x + a.y : hypot(a.x, a.y)) \
    UNARY(T, T, exp, (T)(cos(a.y), sin(a.y)) * exp(a.x)) \
    UNARY(T, T, log, (T)(log(magnitude_of_##T(a)), atan2(a.y, a.x))) \
    BINARY(T, T, multiply, (T)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x)) \
    BINARY(T, T, weigh, a.x == 0 && a.y == 0 ? (T)0 : multiply_of_##T(a, b)) \
    BINARY(T, uchar, equal, a.x == b.x && a.y == b.y) \
    BINARY(T, uchar, unequal, a.x != b.x || a.y != b.y) \
    T divide_of_##T(T a, T b) { \
        const R scale = fmax(fabs(b.x), fabs(b.y)); \
        const T unit = b / scale; \
        return multiply_of_##T(a / scale, conjugate_of_##T(unit)) / (unit.x * unit.x + unit.y * unit.y); \
    } \
    T sqrt_of_##T(T a) { \
        const R larger = sqrt(fabs(a.x) / 2 + magnitude_of_##T(a) / 2); \
        const R other = larger == 0 ? 0 : fabs(a.y) / larger / 2; \
        return a.x >= 0 ? (T)(larger, copysign(other, a.y)) : (T)(other, copysign(larger, a.y)); \
    }

BITS(uchar)
UNARY(uchar, uchar, bit_not, a ^ 1)
WHOLE(long, ulong)
WHOLE(ulong, long)
FLOATING(float)
COMPLEX(float2, float)
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
FLOATING(double)
COMPLEX(double2, double)
#endif

// `cut` is the value cut off towards zero. With its last bit set if that lost anything, a second rounding equals a single one.
float to_odd(float cut, bool exact) { return exact || isnan(cut) ? cut : as_float(as_uint(cut) | 1); }
#define TO_ODD(x) to_odd(convert_float_rtz(x), convert_float_rtp(x) == convert_float_rtn(x))

ushort to_bfloat16(float x) { return isnan(x) ? 0x7fff : (as_uint(x) + 0x7fff + (as_uint(x) >> 16 & 1)) >> 16; }
float round_to_bfloat16(float x) { return as_float((uint)to_bfloat16(x) << 16); }

float round_to_float16(float x) {
    ushort bits;
    vstore_half_rte(x, 0, (half*)&bits);
    return vload_half(0, (half*)&bits);
}

// Drivers differ in what a saturating conversion makes of NaN, and of a value at the very edge.
#define SATURATED(type, lowest, highest, x) \
    ((x) != (x) ? (type)0 : (x) <= (lowest) ? (type)(lowest) : (x) >= (highest) ? (type)(highest) : (type)(x))

// Adds what a sum's rounding loses to `lost`, for real and complex values alike.
#define ADD_KEEPING_LOST(sum, term, lost) { \
        const Value next_sum = sum + term, taken = next_sum - sum; \
        lost += (sum - (next_sum - taken)) + (term - taken); \
        sum = next_sum; \
    }
#define ALL_FINITE(x) (dot(x - x, x - x) == 0)
