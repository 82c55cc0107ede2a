/*
 * Arrays that are made from numbers, or by joining and repeating others.
 *
 * @methods ArrayMath
 * @param x the input
 * @param axis the axis to work along, where -1 is the last
 */
#ifndef CULVERT_CONSTRUCTION_H
#define CULVERT_CONSTRUCTION_H

#include "map.h"

/**
 * Makes a vector of evenly spaced numbers, with both ends included.
 * @options MathOptions
 * @param start the first number
 * @param stop the last number
 * @param count the number of elements
 * @param y the numbers
 */
CULVERT_API culvert_status culvert_kernel_linspace(culvert_stream stream, culvert_type type, double start, double stop,
                                                   int64_t count, culvert_options options, culvert_array* y);

/**
 * Makes a matrix with ones on one diagonal and zeros elsewhere.
 * @param rows the number of rows
 * @param columns the number of columns
 * @param diagonal 0 for the main diagonal, or how far above it
 * @param y the matrix
 */
CULVERT_API culvert_status culvert_kernel_eye(culvert_stream stream, culvert_type type, int64_t rows, int64_t columns,
                                              int64_t diagonal, culvert_options options, culvert_array* y);

/**
 * Makes a copy of a matrix, or of a stack of them, with zeros above a diagonal.
 * @instance diagonal=0
 * @param diagonal 0 for the main diagonal, or how far above it
 * @param y the lower triangle
 */
CULVERT_API culvert_status culvert_kernel_tril(culvert_stream stream, culvert_array x, int64_t diagonal,
                                               culvert_options options, culvert_array* y);

/**
 * Makes a copy of a matrix, or of a stack of them, with zeros below a diagonal.
 * @instance diagonal=0
 * @param diagonal 0 for the main diagonal, or how far above it
 * @param y the upper triangle
 */
CULVERT_API culvert_status culvert_kernel_triu(culvert_stream stream, culvert_array x, int64_t diagonal,
                                               culvert_options options, culvert_array* y);

/**
 * Joins arrays end to end along an axis, in the type in which they meet.
 * @param arrays (any type) the arrays, whose other axes must match
 * @param y (any type) the joined array
 */
CULVERT_API culvert_status culvert_kernel_concat(culvert_stream stream, const culvert_array* arrays, size_t count,
                                                 int32_t axis, culvert_options options, culvert_array* y);

/**
 * Joins arrays of one shape along a new axis, in the type in which they meet.
 * @param arrays (any type) the arrays
 * @param axis the number of the new axis
 * @param y (any type) the joined array
 */
CULVERT_API culvert_status culvert_kernel_stack(culvert_stream stream, const culvert_array* arrays, size_t count,
                                                int32_t axis, culvert_options options, culvert_array* y);

/**
 * Makes a copy whose elements have moved along an axis. Those that leave one end come in at the other.
 * @instance
 * @param shift how far they move, towards the end
 * @param y the moved elements
 */
CULVERT_API culvert_status culvert_kernel_roll(culvert_stream stream, culvert_array x, int64_t shift, int32_t axis,
                                               culvert_options options, culvert_array* y);

/**
 * Makes a copy in which each slice along an axis comes several times running.
 * @instance
 * @param count how many times each slice comes
 * @param y the repeated slices
 */
CULVERT_API culvert_status culvert_kernel_repeat(culvert_stream stream, culvert_array x, int64_t count, int32_t axis,
                                                 culvert_options options, culvert_array* y);

/**
 * Makes an array of copies of the whole, side by side.
 * @instance
 * @param repetitions how many copies lie along each of the last axes
 * @param y the copies
 */
CULVERT_API culvert_status culvert_kernel_tile(culvert_stream stream, culvert_array x, const int64_t* repetitions,
                                               size_t rank, culvert_options options, culvert_array* y);

/**
 * Makes the vector of a start and each step from it that lies before a stop. For an integer type they must be whole
 * numbers that fit it, of at most 53 bits.
 * @named arange
 * @param start the first number
 * @param stop the bound, which is left out
 * @param step the difference of neighbours, which may be negative
 * @param y the numbers
 */
CULVERT_API culvert_status culvert_kernel_arange_steps(culvert_stream stream, culvert_type type, double start,
                                                       double stop, double step, culvert_options options,
                                                       culvert_array* y);

/**
 * Makes a copy whose elements have moved along several axes, or with none given, in row-major order.
 * @named roll
 * @instance
 * @param shifts how far they move along each axis, or one distance for all
 * @param axes the axes to move along
 */
CULVERT_API culvert_status culvert_kernel_roll_axes(culvert_stream stream, culvert_array x, const int64_t* shifts,
                                                    size_t count, const int64_t* axes, size_t rank,
                                                    culvert_options options, culvert_array* y);

/**
 * Makes a copy in which each slice along an axis comes its own number of times. It waits, because the size of the
 * result depends on those.
 * @named repeat
 * @instance
 * @param counts (any type) how many times each slice comes, as integers
 */
CULVERT_API culvert_status culvert_kernel_repeat_each(culvert_stream stream, culvert_array x, culvert_array counts,
                                                      int32_t axis, culvert_options options, culvert_array* y);

#endif
