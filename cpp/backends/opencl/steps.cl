// The element-wise engine's steps and conversions, as core/steps.hpp and core/numeric.hpp define them, in OpenCL C.
// The generator first defines the types Value and Part, and one of INTEGER, REAL and COMPLEX.

#ifdef COMPLEX
#define RE(v) (v).x
#define IM(v) (v).y
#define OF_REAL(r) (Value)((Part)(r), (Part)0)
#else
#define RE(v) (v)
#define IM(v) (Part)0
#define OF_REAL(r) (Value)(r)
#endif
#define IS_ZERO(v) (RE(v) == 0 && IM(v) == 0)
#define UNARY(name, value) Value step_##name(Value a) { return value; }
#define BINARY(name, value) Value step_##name(Value a, Value b) { return value; }

#ifdef INTEGER
#define WRAPPING(a, operator, b) (Value)((ulong)(a) operator (ulong)(b))
#define REAL_FUNCTION(name) Value step_##name(Value a) { return a; }
#define REAL_PAIR_FUNCTION(name)
UNARY(magnitude, (Value)abs(a))
BINARY(divide, a)
BINARY(remainder, b == 0 || abs(b) == 1 ? 0 : a % b)
#else
#define WRAPPING(a, operator, b) ((a) operator (b))
// A driver may define these names as macros, so they are pasted before they can be expanded.
#define REAL_FUNCTION(name) Value step_##name(Value a) { return OF_REAL(name(RE(a))); }
#define REAL_PAIR_FUNCTION(name) Value step_##name(Value a, Value b) { return OF_REAL(name(RE(a), RE(b))); }
BINARY(remainder, OF_REAL(fmod(RE(a), RE(b))))
#endif

#ifdef REAL
UNARY(magnitude, fabs(a))
BINARY(divide, a / b)
#endif

#ifdef COMPLEX
UNARY(conjugate, (Value)(a.x, -a.y))
UNARY(magnitude, OF_REAL(isnan(a.x) || isnan(a.y) ? a.x + a.y : hypot(a.x, a.y)))
BINARY(multiply, (Value)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x))
UNARY(complex_exp, (Value)(cos(a.y), sin(a.y)) * exp(a.x))
UNARY(complex_log, (Value)(log(step_magnitude(a).x), atan2(a.y, a.x)))

Value step_divide(Value a, Value b) {
    const Part scale = fmax(fabs(b.x), fabs(b.y));
    const Value unit = b / scale;
    return step_multiply(a / scale, step_conjugate(unit)) / (unit.x * unit.x + unit.y * unit.y);
}

Value step_complex_sqrt(Value a) {
    const Part larger = sqrt(fabs(a.x) / 2 + step_magnitude(a).x / 2);
    const Part other = larger == 0 ? 0 : fabs(a.y) / larger / 2;
    return a.x >= 0 ? (Value)(larger, copysign(other, a.y)) : (Value)(other, copysign(larger, a.y));
}
#else
UNARY(conjugate, a)
BINARY(multiply, WRAPPING(a, *, b))
#endif

UNARY(negate, WRAPPING(a, *, (Part)-1))
UNARY(real, OF_REAL(RE(a)))
UNARY(imaginary, OF_REAL(IM(a)))
UNARY(square, step_multiply(a, a))
BINARY(add, WRAPPING(a, +, b))
BINARY(subtract, WRAPPING(a, -, b))
BINARY(where, IS_ZERO(a) ? OF_REAL(0) : b)
BINARY(weigh, step_where(a, step_multiply(a, b)))
BINARY(minimum, RE(a) <= RE(b) || RE(a) != RE(a) ? a : b)
BINARY(maximum, RE(a) >= RE(b) || RE(a) != RE(a) ? a : b)
BINARY(less, OF_REAL(RE(a) < RE(b)))
BINARY(at_most, OF_REAL(RE(a) <= RE(b)))
BINARY(equal, OF_REAL(RE(a) == RE(b) && IM(a) == IM(b)))
BINARY(unequal, OF_REAL(RE(a) != RE(b) || IM(a) != IM(b)))
BINARY(both, OF_REAL(!IS_ZERO(a) && !IS_ZERO(b)))
BINARY(either, OF_REAL(!IS_ZERO(a) || !IS_ZERO(b)))

Value step_select(Value condition, Value a, Value b) { return IS_ZERO(condition) ? b : a; }

// `cut` is the value cut off towards zero. With its last bit set if that lost anything, a second rounding equals a single one.
float to_odd(float cut, bool exact) { return exact || isnan(cut) ? cut : as_float(as_uint(cut) | 1); }
#define TO_ODD(x) to_odd(convert_float_rtz(x), convert_float_rtp(x) == convert_float_rtn(x))

ushort to_bfloat16(float x) { return isnan(x) ? 0x7fff : (as_uint(x) + 0x7fff + (as_uint(x) >> 16 & 1)) >> 16; }

// Drivers differ in what a saturating conversion makes of NaN, and of a value at the very edge.
#define SATURATED(type, lowest, highest, x) \
    ((x) != (x) ? (type)0 : (x) <= (lowest) ? (type)(lowest) : (x) >= (highest) ? (type)(highest) : (type)(x))
