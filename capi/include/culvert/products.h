/*
 * Products of vectors, matrices and stacks of matrices, of any types.
 *
 * @methods ArrayMath
 * @param x the input
 * @param axis the axis to work along, where -1 is the last
 */
#ifndef CULVERT_PRODUCTS_H
#define CULVERT_PRODUCTS_H

#include "map.h"

/**
 * Makes the matrix product. A vector counts as a row on the left and as a column on the right. Any axes before the
 * last two form a stack of matrices, and repeat as in a formula.
 * @instance
 * @param x (any type) the left factor
 * @param other (any type) the right factor
 * @param y (any type) the product, in the type in which the factors meet
 */
CULVERT_API culvert_status culvert_kernel_matmul(culvert_stream stream, culvert_array x, culvert_array other,
                                                 culvert_options options, culvert_array* y);

/**
 * Makes the sums of products over the last axes of one array and the first axes of another. Over no axes it is the
 * outer product.
 * @instance count=2
 * @param count how many axes are summed over
 * @param x (any type) the left factor
 * @param other (any type) the right factor
 * @param y (any type) the product, in the type in which the factors meet
 */
CULVERT_API culvert_status culvert_kernel_tensordot(culvert_stream stream, culvert_array x, culvert_array other,
                                                    int32_t count, culvert_options options, culvert_array* y);

/**
 * Makes the dot products along an axis, with the left factor conjugated. The other axes repeat as in a formula.
 * @instance axis=-1
 * @param x (any type) the left factor
 * @param other (any type) the right factor
 * @param y (any type) the product, in the type in which the factors meet
 */
CULVERT_API culvert_status culvert_kernel_vecdot(culvert_stream stream, culvert_array x, culvert_array other,
                                                 int32_t axis, culvert_options options, culvert_array* y);

#endif
