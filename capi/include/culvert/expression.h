/*
 * Expressions: element-wise work that is built first, and runs later in one pass.
 *
 * An expression has a type and a shape but no memory, and is held as a culvert_array. It belongs to the context of the
 * stream that built it, and keeps the memory of its arrays alive. The functions here take one wherever they take an
 * input, as do those that index, sort, search, join, multiply and reduce arrays. Any other function refuses one. Types
 * and shapes follow the rules of formulas.
 *
 * An expression stands for the values that its arrays had when it was built. Once Culvert has written to one of them,
 * using the expression gives CULVERT_INVALID_ARGUMENT.
 */
#ifndef CULVERT_EXPRESSION_H
#define CULVERT_EXPRESSION_H

#include "types.h"

/*
 * A function that an expression applies to each element.
 * @named ElementFunction
 */
typedef int32_t culvert_function;
enum culvert_function_value {
    /** (1) The absolute values, or the magnitudes of complex numbers. */
    CULVERT_FUNCTION_ABS = 0,
    /** (1) The arc cosines. */
    CULVERT_FUNCTION_ACOS = 1,
    /** (1) The inverse hyperbolic cosines. */
    CULVERT_FUNCTION_ACOSH = 2,
    /** (2) The sums. */
    CULVERT_FUNCTION_ADD = 3,
    /** (1) The arc sines. */
    CULVERT_FUNCTION_ASIN = 4,
    /** (1) The inverse hyperbolic sines. */
    CULVERT_FUNCTION_ASINH = 5,
    /** (1) The arc tangents. */
    CULVERT_FUNCTION_ATAN = 6,
    /** (2) The angles of the points whose y is the first operand and whose x is the second. */
    CULVERT_FUNCTION_ATAN2 = 7,
    /** (1) The inverse hyperbolic tangents. */
    CULVERT_FUNCTION_ATANH = 8,
    /** (2) The bits that both have, or for bools whether both are true. */
    CULVERT_FUNCTION_BITWISE_AND = 9,
    /** (1) The bits flipped, or for bools the opposites. */
    CULVERT_FUNCTION_BITWISE_INVERT = 10,
    /** (2) The bits shifted up, within the width of the type. */
    CULVERT_FUNCTION_BITWISE_LEFT_SHIFT = 11,
    /** (2) The bits that either has, or for bools whether either is true. */
    CULVERT_FUNCTION_BITWISE_OR = 12,
    /** (2) The bits shifted down, keeping the sign. */
    CULVERT_FUNCTION_BITWISE_RIGHT_SHIFT = 13,
    /** (2) The bits that just one has, or for bools whether just one is true. */
    CULVERT_FUNCTION_BITWISE_XOR = 14,
    /** (1) The cube roots. */
    CULVERT_FUNCTION_CBRT = 15,
    /** (1) The values rounded up. */
    CULVERT_FUNCTION_CEIL = 16,
    /** (3) The first operand, kept between the second and the third. */
    CULVERT_FUNCTION_CLIP = 17,
    /** (1) The complex conjugates. */
    CULVERT_FUNCTION_CONJ = 18,
    /** (2) The sizes of the first operand with the signs of the second. */
    CULVERT_FUNCTION_COPYSIGN = 19,
    /** (1) The cosines. */
    CULVERT_FUNCTION_COS = 20,
    /** (1) The hyperbolic cosines. */
    CULVERT_FUNCTION_COSH = 21,
    /** (2) The quotients, which are floating-point even for integers. */
    CULVERT_FUNCTION_DIVIDE = 22,
    /** (2) Whether the two are equal. */
    CULVERT_FUNCTION_EQUAL = 23,
    /** (1) The error function. */
    CULVERT_FUNCTION_ERF = 24,
    /** (1) One less the error function. */
    CULVERT_FUNCTION_ERFC = 25,
    /** (1) The exponentials. */
    CULVERT_FUNCTION_EXP = 26,
    /** (1) Two to the power of each value. */
    CULVERT_FUNCTION_EXP2 = 27,
    /** (1) The exponentials less one, accurate near zero. */
    CULVERT_FUNCTION_EXPM1 = 28,
    /** (1) The values rounded down. */
    CULVERT_FUNCTION_FLOOR = 29,
    /** (2) The quotients rounded down. */
    CULVERT_FUNCTION_FLOOR_DIVIDE = 30,
    /** (2) The remainders with the sign of the first operand, as the % of Java and C# gives. */
    CULVERT_FUNCTION_FMOD = 31,
    /** (2) Whether the first operand is the greater. */
    CULVERT_FUNCTION_GREATER = 32,
    /** (2) Whether the first operand is at least the second. */
    CULVERT_FUNCTION_GREATER_EQUAL = 33,
    /** (2) The square roots of the sums of the squares, with no needless overflow. */
    CULVERT_FUNCTION_HYPOT = 34,
    /** (1) The imaginary parts. */
    CULVERT_FUNCTION_IMAG = 35,
    /** (1) Whether each value is neither infinite nor NaN. */
    CULVERT_FUNCTION_ISFINITE = 36,
    /** (1) Whether each value is infinite. */
    CULVERT_FUNCTION_ISINF = 37,
    /** (1) Whether each value is NaN. */
    CULVERT_FUNCTION_ISNAN = 38,
    /** (2) Whether the first operand is the less. */
    CULVERT_FUNCTION_LESS = 39,
    /** (2) Whether the first operand is at most the second. */
    CULVERT_FUNCTION_LESS_EQUAL = 40,
    /** (1) The natural logarithms. */
    CULVERT_FUNCTION_LOG = 41,
    /** (1) The logarithms to base 10. */
    CULVERT_FUNCTION_LOG10 = 42,
    /** (1) The natural logarithms of one more than each value, accurate near zero. */
    CULVERT_FUNCTION_LOG1P = 43,
    /** (1) The logarithms to base 2. */
    CULVERT_FUNCTION_LOG2 = 44,
    /** (2) The logarithms of the sums of the exponentials, with no needless overflow. */
    CULVERT_FUNCTION_LOGADDEXP = 45,
    /** (2) Whether neither is zero. */
    CULVERT_FUNCTION_LOGICAL_AND = 46,
    /** (1) Whether each value is zero. */
    CULVERT_FUNCTION_LOGICAL_NOT = 47,
    /** (2) Whether either is not zero. */
    CULVERT_FUNCTION_LOGICAL_OR = 48,
    /** (2) Whether just one is zero. */
    CULVERT_FUNCTION_LOGICAL_XOR = 49,
    /** (2) The greater of each pair, or NaN if either is. */
    CULVERT_FUNCTION_MAXIMUM = 50,
    /** (2) The less of each pair, or NaN if either is. */
    CULVERT_FUNCTION_MINIMUM = 51,
    /** (2) The products. */
    CULVERT_FUNCTION_MULTIPLY = 52,
    /** (1) The values with the opposite sign. */
    CULVERT_FUNCTION_NEGATIVE = 53,
    /** (2) The next float32 or float64 after the first operand, towards the second. */
    CULVERT_FUNCTION_NEXTAFTER = 54,
    /** (2) Whether the two differ. */
    CULVERT_FUNCTION_NOT_EQUAL = 55,
    /** (1) The values as they are. */
    CULVERT_FUNCTION_POSITIVE = 56,
    /** (2) The first operand to the power of the second. */
    CULVERT_FUNCTION_POW = 57,
    /** (1) The real parts. */
    CULVERT_FUNCTION_REAL = 58,
    /** (1) One over each value. */
    CULVERT_FUNCTION_RECIPROCAL = 59,
    /** (2) The remainders with the sign of the second operand. */
    CULVERT_FUNCTION_REMAINDER = 60,
    /** (1) The nearest whole numbers, where a tie goes to the even one. */
    CULVERT_FUNCTION_ROUND = 61,
    /** (1) The signs, as -1, 0 or 1. */
    CULVERT_FUNCTION_SIGN = 62,
    /** (1) Whether the sign bit of each value is set. */
    CULVERT_FUNCTION_SIGNBIT = 63,
    /** (1) The sines. */
    CULVERT_FUNCTION_SIN = 64,
    /** (1) The hyperbolic sines. */
    CULVERT_FUNCTION_SINH = 65,
    /** (1) The square roots. */
    CULVERT_FUNCTION_SQRT = 66,
    /** (1) The squares. */
    CULVERT_FUNCTION_SQUARE = 67,
    /** (2) The differences. */
    CULVERT_FUNCTION_SUBTRACT = 68,
    /** (1) The tangents. */
    CULVERT_FUNCTION_TAN = 69,
    /** (1) The hyperbolic tangents. */
    CULVERT_FUNCTION_TANH = 70,
    /** (1) The values rounded towards zero. */
    CULVERT_FUNCTION_TRUNC = 71,
    /** (3) The second operand where the first is true, and the third elsewhere. */
    CULVERT_FUNCTION_WHERE = 72
};

/**
 * Builds the expression that applies a function to some operands. Each is a number or, through culvert_on_device, an
 * array or an expression, and not all are numbers. Nothing runs, unless the expression has grown too large for one
 * kernel: then a part of it is computed on the stream.
 */
CULVERT_API culvert_status culvert_kernel_apply(culvert_stream stream, culvert_function function,
                                                const culvert_scalar* arguments, size_t count,
                                                culvert_array* expression);

/** Builds the expression that converts values to a type, as culvert_array_convert does. */
CULVERT_API culvert_status culvert_kernel_cast(culvert_stream stream, culvert_array x, culvert_type type,
                                               culvert_array* expression);

/** Builds the expression that repeats values over a shape that they fit. */
CULVERT_API culvert_status culvert_kernel_broadcast_to(culvert_stream stream, culvert_array x, const int64_t* shape,
                                                       size_t rank, culvert_array* expression);

/** Builds the expression whose new last axis holds each run of so many neighbours along an axis. */
CULVERT_API culvert_status culvert_kernel_sliding_windows(culvert_stream stream, culvert_array x, int64_t length,
                                                          int32_t axis, culvert_array* expression);

/** Makes a row-major array of the values of an expression, or a copy of an array. */
CULVERT_API culvert_status culvert_kernel_evaluate(culvert_stream stream, culvert_array x, culvert_array* y);

/**
 * Writes a number, an array or an expression to an array of any type, over whose shape it repeats. It needs a temporary
 * only for an input that overlaps the array and is not the same elements.
 */
CULVERT_API culvert_status culvert_kernel_assign(culvert_stream stream, culvert_scalar value, culvert_array y);

/** The same, only where a mask of bools is true. The mask and the value both repeat over the array's shape. */
CULVERT_API culvert_status culvert_kernel_assign_where(culvert_stream stream, culvert_array mask, culvert_scalar value,
                                                       culvert_array y);

/** Gives the one element of an array or an expression, and waits. */
CULVERT_API culvert_status culvert_kernel_item(culvert_stream stream, culvert_array x, culvert_scalar* value);

/**
 * Gives the values of an array or an expression as text for people, and waits for them. Past 1,000 elements it shows
 * only the ends of each axis.
 */
CULVERT_API culvert_status culvert_kernel_format(culvert_stream stream, culvert_array x, const char** text);

/**
 * Builds the expression of one coordinate of the grid that some vectors span. With matrix indexing the vectors lie
 * along the axes in their order, and otherwise the first two are exchanged, as x and y are in a picture.
 */
CULVERT_API culvert_status culvert_kernel_meshgrid(culvert_stream stream, const culvert_array* arrays, size_t count,
                                                   int32_t which, culvert_bool matrix_indexing,
                                                   culvert_array* expression);

#endif
