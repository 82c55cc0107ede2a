/*
 * The kernel library's formulas, and its operations along an axis.
 *
 * A formula such as "a * x + sin(y)" runs in one pass on every back end. `names` lists its names with commas between
 * them, and `arguments` gives each a number or, through culvert_on_device, an array in any layout, or an expression,
 * which is computed first. Shapes are aligned at their last axes, and an extent of 1 repeats. The manual gives the
 * grammar and the types.
 *
 * A value that has no right answer, such as an integer's remainder by 0, gives CULVERT_INVALID_ARGUMENT: from the call
 * on the CPU, and elsewhere no later than the stream's next wait.
 *
 * @methods ArrayMath
 * @param x the input
 * @param axis the axis to work along, where -1 is the last
 */
#ifndef CULVERT_MAP_H
#define CULVERT_MAP_H

#include "types.h"

/*
 * A way to reduce a formula's values.
 * @named Reduction
 */
typedef int32_t culvert_reduction;
enum culvert_reduction_value {
    /** The sum, which is 0 of no elements. */
    CULVERT_REDUCTION_SUM = 0,
    /** The mean, which is NaN of no elements. */
    CULVERT_REDUCTION_MEAN = 1,
    /** The least, or NaN if there is one. */
    CULVERT_REDUCTION_MIN = 2,
    /** The greatest, or NaN if there is one. */
    CULVERT_REDUCTION_MAX = 3,
    /**
     * The int64 index of the first least element, or of the first NaN. Over everything, it counts in row-major order.
     */
    CULVERT_REDUCTION_ARGMIN = 4,
    /**
     * The int64 index of the first greatest element, or of the first NaN. Over everything, it counts in row-major
     * order.
     */
    CULVERT_REDUCTION_ARGMAX = 5,
    /** The product, which has a sum's type, and is 1 of no elements. */
    CULVERT_REDUCTION_PROD = 6,
    /** The variance: the mean of the squared distances from the mean. */
    CULVERT_REDUCTION_VAR = 7,
    /** The standard deviation: the square root of the variance. */
    CULVERT_REDUCTION_STD = 8,
    /** Whether no element is zero. */
    CULVERT_REDUCTION_ALL = 9,
    /** Whether any element is not zero. */
    CULVERT_REDUCTION_ANY = 10,
    /** The int64 count of the elements that are not zero. */
    CULVERT_REDUCTION_COUNT_NONZERO = 11,
    /** The sum of the elements that are not NaN. */
    CULVERT_REDUCTION_NANSUM = 12,
    /** The mean of the elements that are not NaN. */
    CULVERT_REDUCTION_NANMEAN = 13,
    /** The least of the elements that are not NaN, or NaN if all are. */
    CULVERT_REDUCTION_NANMIN = 14,
    /** The greatest of the elements that are not NaN, or NaN if all are. */
    CULVERT_REDUCTION_NANMAX = 15
};

/*
 * The modes of a reduction or of an operation along an axis, which refuses any that it lacks.
 * @named MathOptions
 */
enum culvert_map_option {
    /** (culvert_type) For a new result of a formula: its type, in place of the one that follows from the arrays. */
    CULVERT_OPTION_TYPE = 610,
    /**
     * (int32) For a reduction to an array: the axis to reduce, which the result lacks. By default it reduces every
     * axis.
     */
    CULVERT_OPTION_AXIS = 611,
    /**
     * (bool) For take and scatter: whether to wait and refuse an index outside the axis, as by default. Without that
     * the call can be recorded in a graph, and such an index is an error at the stream's next wait.
     */
    CULVERT_OPTION_CHECK_INDICES = 612,
    /** (bool) For top-k: whether to take the smallest, rising. By default it takes the largest, falling. */
    CULVERT_OPTION_SMALLEST = 613,
    /** (bool) For a sort: whether the largest comes first. */
    CULVERT_OPTION_DESCENDING = 614,
    /** (bool) For a reduction to an array: whether each reduced axis stays, with an extent of 1. */
    CULVERT_OPTION_KEEP_DIMS = 615,
    /**
     * (real) For a variance, a standard deviation or a covariance: what is taken from the number of elements before
     * dividing by it. 1 gives the estimate from a sample. The default is 0, but for a covariance 1.
     */
    CULVERT_OPTION_CORRECTION = 616,
    /** (bool) For searchsorted: whether a value goes after any equal elements. */
    CULVERT_OPTION_RIGHT = 617,
    /** (bool) For linspace: whether the last number is the stop, as by default, or one step short of it. */
    CULVERT_OPTION_ENDPOINT = 618,
    /** (bool) For running sums and products: whether each line starts with that of no elements, and so is one longer.
     */
    CULVERT_OPTION_INCLUDE_INITIAL = 619
};

/** Makes the values of a formula. */
CULVERT_API culvert_status culvert_kernel_map(culvert_stream stream, const char* formula, const char* names,
                                              const culvert_scalar* arguments, size_t count, culvert_options options,
                                              culvert_array* result);

/** Writes the values of a formula to an array of any type, over whose shape they repeat. */
CULVERT_API culvert_status culvert_kernel_map_into(culvert_stream stream, const char* formula, const char* names,
                                                   const culvert_scalar* arguments, size_t count,
                                                   culvert_options options, culvert_array result);

/** Makes a reduction of a formula's values, over everything or along one axis, and does not wait. */
CULVERT_API culvert_status culvert_kernel_reduce(culvert_stream stream, culvert_reduction reduction,
                                                 const char* formula, const char* names,
                                                 const culvert_scalar* arguments, size_t count, culvert_options options,
                                                 culvert_array* result);

/** Writes such a reduction to an array of any type. Over everything, any array of one element will do. */
CULVERT_API culvert_status culvert_kernel_reduce_into(culvert_stream stream, culvert_reduction reduction,
                                                      const char* formula, const char* names,
                                                      const culvert_scalar* arguments, size_t count,
                                                      culvert_options options, culvert_array result);

/**
 * Gives a reduction over everything, and waits. An index, and any reduction of integers or bools but the mean, comes in
 * the scalar's integer field, as its kind says.
 */
CULVERT_API culvert_status culvert_kernel_total(culvert_stream stream, culvert_reduction reduction, const char* formula,
                                                const char* names, const culvert_scalar* arguments, size_t count,
                                                culvert_options options, culvert_scalar* result);

/** Passes a reduction over everything to a callback, and does not wait. */
CULVERT_API culvert_status culvert_kernel_total_async(culvert_stream stream, culvert_reduction reduction,
                                                      const char* formula, const char* names,
                                                      const culvert_scalar* arguments, size_t count,
                                                      culvert_options options, culvert_result_callback callback,
                                                      void* user, culvert_release release);

/**
 * Makes the slices of `x` along an axis that an integer array of any shape names. That shape takes the axis's place. It
 * runs on cuda and cpu, as arange, cumsum and top-k do. By default it waits, to check the indices.
 * @instance axis=0
 * @options MathOptions
 * @param indices (any type) the positions along the axis, as integers, where -1 is the last
 * @param y the slices
 */
CULVERT_API culvert_status culvert_kernel_take(culvert_stream stream, culvert_array x, culvert_array indices,
                                               int32_t axis, culvert_options options, culvert_array* y);

/** Writes the slices of `x` that `indices` names along an axis to a given array. */
CULVERT_API culvert_status culvert_kernel_take_into(culvert_stream stream, culvert_array x, culvert_array indices,
                                                    int32_t axis, culvert_options options, culvert_array y);

/**
 * Makes the vector 0, 1, 2 and so on, of `count` elements. They round to a floating-point type, but must all fit.
 * @param count the number of elements
 * @param y the numbered array
 */
CULVERT_API culvert_status culvert_kernel_arange(culvert_stream stream, culvert_type type, int64_t count,
                                                 culvert_options options, culvert_array* y);

/** Numbers the elements of a given array of any shape 0, 1, 2 and so on, in row-major order. */
CULVERT_API culvert_status culvert_kernel_arange_into(culvert_stream stream, culvert_options options, culvert_array y);

/**
 * Makes the running sums along an axis. Their type is a sum's: 64 bits for integers and bools, and float32 for 16-bit
 * floats.
 * @instance axis=-1
 * @options MathOptions
 * @param x (any type) the terms
 * @param y the running sums
 */
CULVERT_API culvert_status culvert_kernel_cumsum(culvert_stream stream, culvert_array x, int32_t axis,
                                                 culvert_options options, culvert_array* y);

/** Writes the running sums along an axis to a given array, whose type is a sum's. */
CULVERT_API culvert_status culvert_kernel_cumsum_into(culvert_stream stream, culvert_array x, int32_t axis,
                                                      culvert_options options, culvert_array y);

/**
 * Makes the running products along an axis. Their type is a sum's, and integers wrap around past 64 bits.
 * @instance axis=-1
 * @options MathOptions
 * @param x (any type) the factors
 * @param y the running products
 */
CULVERT_API culvert_status culvert_kernel_cumprod(culvert_stream stream, culvert_array x, int32_t axis,
                                                  culvert_options options, culvert_array* y);

/**
 * Makes the differences of neighbours along an axis, which is one shorter for each order.
 * @instance order=1 axis=-1
 * @param order how many times to take differences
 * @param y the differences
 */
CULVERT_API culvert_status culvert_kernel_diff(culvert_stream stream, culvert_array x, int32_t order, int32_t axis,
                                               culvert_options options, culvert_array* y);

/**
 * Makes the `k` largest real elements along an axis, in order, and their int64 indices. Of equal ones the first comes
 * first, and NaN counts as the largest.
 * @instance axis=-1
 * @options MathOptions
 * @record TopK The largest or smallest elements along an axis.
 * @param k how many elements to take
 * @param values the elements, in order
 * @param indices (int64) their places along the axis
 */
CULVERT_API culvert_status culvert_kernel_top_k(culvert_stream stream, culvert_array x, int64_t k, int32_t axis,
                                                culvert_options options, culvert_array* values, culvert_array* indices);

/** Writes the `k` largest real elements along an axis, and their indices, to given arrays. */
CULVERT_API culvert_status culvert_kernel_top_k_into(culvert_stream stream, culvert_array x, int64_t k, int32_t axis,
                                                     culvert_options options, culvert_array values,
                                                     culvert_array indices);

#endif
