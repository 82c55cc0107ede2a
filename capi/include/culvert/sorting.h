/*
 * Sorting, and totals by key. These run on cuda and cpu.
 *
 * A sort is stable: equal elements keep their order. The two zeros are equal, and NaN counts as the largest. Complex
 * numbers have no order.
 *
 * @methods ArrayMath
 * @param x the input
 * @param axis the axis to work along, where -1 is the last
 */
#ifndef CULVERT_SORTING_H
#define CULVERT_SORTING_H

#include "map.h"

/**
 * Makes a copy that is sorted along an axis. Equal elements keep their order, and NaN counts as the largest.
 * @instance axis=-1
 * @options MathOptions
 * @param y the sorted elements
 */
CULVERT_API culvert_status culvert_kernel_sort(culvert_stream stream, culvert_array x, int32_t axis,
                                               culvert_options options, culvert_array* y);

/** Writes the elements, sorted along an axis, to a given array, which may be `x`. */
CULVERT_API culvert_status culvert_kernel_sort_into(culvert_stream stream, culvert_array x, int32_t axis,
                                                    culvert_options options, culvert_array y);

/**
 * Makes the indices that would sort an array along an axis.
 * @instance axis=-1
 * @options MathOptions
 * @param indices (int64) the position along the axis that each sorted element came from
 */
CULVERT_API culvert_status culvert_kernel_argsort(culvert_stream stream, culvert_array x, int32_t axis,
                                                  culvert_options options, culvert_array* indices);

/** Writes the indices that would sort an array along an axis to a given array. */
CULVERT_API culvert_status culvert_kernel_argsort_into(culvert_stream stream, culvert_array x, int32_t axis,
                                                       culvert_options options, culvert_array indices);

/**
 * Reduces the values of each distinct key to their sum, mean, product, minimum or maximum. It waits, because the size
 * of the result depends on the keys.
 * @record KeyTotals The distinct keys of a reduction by key, and the result for each.
 * @param keys (key type) a vector of integers, bools or real numbers, in any order
 * @param values (any type) a vector with a value for each key
 * @param distinct (key type) the distinct keys, rising
 * @param totals (any type) the result for each, in the type that the reduction gives
 */
CULVERT_API culvert_status culvert_kernel_reduce_by_key(culvert_stream stream, culvert_reduction reduction,
                                                        culvert_array keys, culvert_array values,
                                                        culvert_options options, culvert_array* distinct,
                                                        culvert_array* totals);

/**
 * Gives each value the running sum, mean, product, minimum or maximum of those up to it that have its key.
 * @param keys (any type) a vector of integers, bools or real numbers, in any order
 * @param values (any type) a vector with a value for each key
 * @param y (any type) the running results, in the type that the reduction gives
 */
CULVERT_API culvert_status culvert_kernel_scan_by_key(culvert_stream stream, culvert_reduction reduction,
                                                      culvert_array keys, culvert_array values, culvert_options options,
                                                      culvert_array* y);

#endif
