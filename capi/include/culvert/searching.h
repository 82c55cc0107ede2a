/*
 * Finding elements, and the distinct ones. These run on cuda and cpu.
 *
 * @methods ArrayMath
 * @param x the input
 * @param axis the axis to work along, where -1 is the last
 */
#ifndef CULVERT_SEARCHING_H
#define CULVERT_SEARCHING_H

#include "map.h"

/**
 * Makes the place in a sorted vector at which each value would go, before any equal elements.
 * @instance
 * @options MathOptions
 * @param x a vector that rises
 * @param values (any type) the values to place
 * @param places (int64) the places
 */
CULVERT_API culvert_status culvert_kernel_searchsorted(culvert_stream stream, culvert_array x, culvert_array values,
                                                       culvert_options options, culvert_array* places);

/**
 * Tests whether each element equals any of some others.
 * @instance
 * @param members (any type) the elements to look among
 * @param y (bool) the answers
 */
CULVERT_API culvert_status culvert_kernel_isin(culvert_stream stream, culvert_array x, culvert_array members,
                                               culvert_options options, culvert_array* y);

/**
 * Makes the indices of the elements that are not zero, in row-major order. It waits, because the size of the result
 * depends on the elements.
 * @instance
 * @param indices (int64) a matrix with a row for each axis, and a column for each element found
 */
CULVERT_API culvert_status culvert_kernel_nonzero(culvert_stream stream, culvert_array x, culvert_options options,
                                                  culvert_array* indices);

/**
 * Makes the distinct elements, rising. Each NaN is distinct. It waits, because the size of the result depends on them.
 * @instance
 * @param values the distinct elements
 */
CULVERT_API culvert_status culvert_kernel_unique_values(culvert_stream stream, culvert_array x, culvert_options options,
                                                        culvert_array* values);

/**
 * Makes the distinct elements, rising, with where and how often each occurs. It waits.
 * @instance
 * @record UniqueElements The distinct elements of an array, and their occurrences.
 * @param values the distinct elements
 * @param indices (int64) the row-major position at which each first occurs
 * @param inverse (int64) for each element of the array, its place among the distinct ones
 * @param counts (int64) how often each occurs
 */
CULVERT_API culvert_status culvert_kernel_unique_all(culvert_stream stream, culvert_array x, culvert_options options,
                                                     culvert_array* values, culvert_array* indices,
                                                     culvert_array* inverse, culvert_array* counts);

/**
 * Makes the distinct elements, rising, with how often each occurs. It waits.
 * @instance
 * @record UniqueCounts The distinct elements of an array, and their counts.
 * @param values the distinct elements
 * @param counts (int64) how often each occurs
 */
CULVERT_API culvert_status culvert_kernel_unique_counts(culvert_stream stream, culvert_array x, culvert_options options,
                                                        culvert_array* values, culvert_array* counts);

/**
 * Makes the distinct elements, rising, with the place of each element among them. It waits.
 * @instance
 * @record UniqueInverse The distinct elements of an array, and the indices that rebuild it from them.
 * @param values the distinct elements
 * @param inverse (int64) for each element of the array, its place among the distinct ones
 */
CULVERT_API culvert_status culvert_kernel_unique_inverse(culvert_stream stream, culvert_array x,
                                                         culvert_options options, culvert_array* values,
                                                         culvert_array* inverse);

#endif
