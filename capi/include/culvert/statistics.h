/*
 * Reductions over any axes, quantiles and counts.
 *
 * @methods ArrayMath
 * @param x the input
 * @param axis the axis to work along, where -1 is the last
 */
#ifndef CULVERT_STATISTICS_H
#define CULVERT_STATISTICS_H

#include "map.h"

/**
 * Makes a reduction of an array or an expression over some axes, or with none given, over all. An expression is
 * computed in the same pass. Its options are the type, keeping the dimensions, and the correction of a variance.
 */
CULVERT_API culvert_status culvert_kernel_reduce_axes(culvert_stream stream, culvert_reduction reduction,
                                                      culvert_array x, const int64_t* axes, size_t rank,
                                                      culvert_options options, culvert_array* y);

/**
 * Makes the value below which a share of the elements lie, going linearly between the two nearest. It is NaN if an
 * element is, and float64 for integers.
 * @instance
 * @options MathOptions
 * @param q the share, from 0 to 1
 * @param axes the axes to reduce, or none for all
 * @param x (any type) the input
 * @param y (any type) the quantiles
 */
CULVERT_API culvert_status culvert_kernel_quantile(culvert_stream stream, culvert_array x, double q,
                                                   const int64_t* axes, size_t rank, culvert_options options,
                                                   culvert_array* y);

/**
 * Makes the middle value, which is the quantile at one half.
 * @instance
 * @options MathOptions
 * @param axes the axes to reduce, or none for all
 * @param x (any type) the input
 * @param y (any type) the medians
 */
CULVERT_API culvert_status culvert_kernel_median(culvert_stream stream, culvert_array x, const int64_t* axes,
                                                 size_t rank, culvert_options options, culvert_array* y);

/**
 * Counts how often each whole number from 0 up occurs, or adds the weights of its occurrences. It waits, because the
 * size of the result depends on the largest.
 * @instance weights=null least_bins=0
 * @nullable weights
 * @param x (any type) integers, none of them negative
 * @param weights (any type) a weight for each element
 * @param least_bins the least length of the result
 * @param y (any type) the int64 counts, or the sums of the weights
 */
CULVERT_API culvert_status culvert_kernel_bincount(culvert_stream stream, culvert_array x, culvert_array weights,
                                                   int64_t least_bins, culvert_options options, culvert_array* y);

/**
 * Counts the elements in bins of equal width. Each bin includes its lower edge, and the last its upper edge too.
 * Elements outside the range, and NaN, are left out.
 * @instance
 * @param bins the number of bins
 * @param low the lower edge of the first bin
 * @param high the upper edge of the last bin
 * @param y (int64) the counts
 */
CULVERT_API culvert_status culvert_kernel_histogram(culvert_stream stream, culvert_array x, int64_t bins, double low,
                                                    double high, culvert_options options, culvert_array* y);

/**
 * Makes the covariance of each pair of variables. A variable is a row of observations, and any axes before those form a
 * stack. A vector is one variable, and gives a result with no axes.
 * @instance
 * @options MathOptions
 * @param x (any type) the observations
 * @param y (any type) the covariances
 */
CULVERT_API culvert_status culvert_kernel_cov(culvert_stream stream, culvert_array x, culvert_options options,
                                              culvert_array* y);

#endif
