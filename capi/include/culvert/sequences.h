/*
 * Extending, interpolating and convolving sequences. These run on cuda and cpu.
 *
 * @methods ArrayMath
 * @param x the input
 * @param axis the axis to work along, where -1 is the last
 */
#ifndef CULVERT_SEQUENCES_H
#define CULVERT_SEQUENCES_H

#include "map.h"

/*
 * What lies beyond the ends of an axis.
 * @named PadMode
 */
typedef int32_t culvert_padding;
enum culvert_padding_value {
    /** One value. This is the default. */
    CULVERT_PADDING_CONSTANT = 0,
    /** The element at the end. */
    CULVERT_PADDING_EDGE = 1,
    /** The elements mirrored about the last one, which is not repeated. */
    CULVERT_PADDING_REFLECT = 2,
    /** The elements mirrored, from the last one on. */
    CULVERT_PADDING_SYMMETRIC = 3,
    /** The elements from the other end. */
    CULVERT_PADDING_WRAP = 4
};

/*
 * How to pad an array.
 * @named PadOptions
 */
enum culvert_pad_option {
    /** (culvert_padding) What lies beyond the ends. */
    CULVERT_OPTION_MODE = 630,
    /** (real) The constant, which is 0 by default. It must fit the array's type. */
    CULVERT_OPTION_VALUE = 631
};

/*
 * Which results a convolution keeps, of sequences with n and k elements, where n is the larger.
 * @named Overlap
 * @default CULVERT_OVERLAP_FULL
 */
typedef int32_t culvert_overlap;
enum culvert_overlap_value {
    /** All n + k - 1 in which the two overlap at all. */
    CULVERT_OVERLAP_FULL = 0,
    /** The middle n. */
    CULVERT_OVERLAP_SAME = 1,
    /** The n - k + 1 in which they overlap wholly. */
    CULVERT_OVERLAP_VALID = 2
};

/**
 * Makes a copy with more elements at the ends of its axes.
 * @instance
 * @options PadOptions
 * @param before how many come before each axis, or one width for all
 * @param after how many come after each axis, or one width for all
 * @param y the padded array
 */
CULVERT_API culvert_status culvert_kernel_pad(culvert_stream stream, culvert_array x, const int64_t* before,
                                              size_t before_count, const int64_t* after, size_t after_count,
                                              culvert_options options, culvert_array* y);

/**
 * Makes the value at each element of the function that goes straight between some points, and is level beyond them. It
 * waits, to check the points.
 * @instance
 * @param x (any type) where the function is wanted
 * @param points (any type) a vector that rises
 * @param values (any type) the function at each point
 * @param y (any type) the function at each element
 */
CULVERT_API culvert_status culvert_kernel_interp(culvert_stream stream, culvert_array x, culvert_array points,
                                                 culvert_array values, culvert_options options, culvert_array* y);

/**
 * Makes the convolution of each line along the last axis with a vector. Its time grows with the product of their
 * lengths.
 * @instance
 * @param x (any type) the sequences
 * @param weights (any type) the vector
 * @param y (any type) the convolutions, in the type in which the two meet
 */
CULVERT_API culvert_status culvert_kernel_convolve(culvert_stream stream, culvert_array x, culvert_array weights,
                                                   culvert_overlap overlap, culvert_options options, culvert_array* y);

#endif
