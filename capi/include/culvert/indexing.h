/*
 * Reading and writing the elements that a mask or indices name. These run on cuda and cpu.
 *
 * @methods ArrayMath
 * @param x the input
 * @param axis the axis to work along, where -1 is the last
 */
#ifndef CULVERT_INDEXING_H
#define CULVERT_INDEXING_H

#include "map.h"

/*
 * What a scatter does with the element that a value lands on.
 * @named Combining
 */
typedef int32_t culvert_combining;
enum culvert_combining_value {
    /** Replaces it. Of several values for one element, the last stays. */
    CULVERT_COMBINING_SET = 0,
    /** Adds to it. An integer saturates once all of its values are added. */
    CULVERT_COMBINING_ADD = 1,
    /** Keeps the least, or NaN if there is one. */
    CULVERT_COMBINING_MIN = 2,
    /** Keeps the greatest, or NaN if there is one. */
    CULVERT_COMBINING_MAX = 3
};

/**
 * Makes a list of the elements of `x` where a mask is true, in row-major order. A mask with fewer axes than `x` picks
 * whole slices. It waits, because the size of the result depends on the mask.
 * @instance
 * @param mask (any type) bools in the shape of the first axes of `x`
 * @param y the chosen elements or slices
 */
CULVERT_API culvert_status culvert_kernel_select(culvert_stream stream, culvert_array x, culvert_array mask,
                                                 culvert_options options, culvert_array* y);

/**
 * Makes, for each index, the element at that position along an axis of its own line. The indices have as many axes as
 * the array, as those of argsort do.
 * @instance axis=-1
 * @options MathOptions
 * @param indices (any type) the positions along the axis, as integers, where -1 is the last
 * @param y the elements
 */
CULVERT_API culvert_status culvert_kernel_take_along_axis(culvert_stream stream, culvert_array x, culvert_array indices,
                                                          int32_t axis, culvert_options options, culvert_array* y);

/**
 * Combines values into the slices of `y` along an axis that an integer array names. An index may be repeated, and the
 * result has the same bits on every run. By default it waits, to check the indices.
 * @options MathOptions
 * @param values what to combine, which repeats over the shape that take would give
 * @param indices (any type) the positions along the axis, as integers, where -1 is the last
 * @param y the array to change
 */
CULVERT_API culvert_status culvert_kernel_scatter(culvert_stream stream, culvert_combining combining,
                                                  culvert_array values, culvert_array indices, int32_t axis,
                                                  culvert_options options, culvert_array y);

/**
 * Writes several arrays or expressions to as many arrays, in one pass if those have one shape. Every value is computed
 * from what the arrays held before any was written.
 * @param arrays (any type) the values, each of which repeats over the shape of its target
 * @param targets (any type) the arrays to write, which may not overlap each other
 */
CULVERT_API culvert_status culvert_kernel_assign_all(culvert_stream stream, const culvert_array* arrays, size_t count,
                                                     const culvert_array* targets, size_t target_count,
                                                     culvert_options options);

#endif
