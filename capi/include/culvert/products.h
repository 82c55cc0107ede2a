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

/**
 * Makes the sums of products over some axes of one array, and as many of another.
 * @named tensordot
 * @instance
 * @param axes the axes of the left factor to sum over
 * @param other_axes the axes of the right factor that go with them
 */
CULVERT_API culvert_status culvert_kernel_tensordot_axes(culvert_stream stream, culvert_array x, culvert_array other,
                                                         const int64_t* axes, size_t rank, const int64_t* other_axes,
                                                         size_t other_rank, culvert_options options, culvert_array* y);

/**
 * Makes the matrix of the products of each element of one vector with each of another.
 * @instance
 * @param x (any type) the left factor
 * @param other (any type) the right factor
 * @param y (any type) the product, in the type in which the factors meet
 */
CULVERT_API culvert_status culvert_kernel_outer(culvert_stream stream, culvert_array x, culvert_array other,
                                                culvert_options options, culvert_array* y);

/**
 * Makes the cross products of vectors that lie along an axis of extent 3. The other axes repeat as in a formula.
 * @instance axis=-1
 * @param x (any type) the left factor
 * @param other (any type) the right factor
 * @param y (any type) the product, in the type in which the factors meet
 */
CULVERT_API culvert_status culvert_kernel_cross(culvert_stream stream, culvert_array x, culvert_array other,
                                                int32_t axis, culvert_options options, culvert_array* y);

/**
 * Makes the sum of a diagonal of a matrix, or of each of a stack.
 * @instance offset=0
 * @param offset 0 for the main diagonal, or how far above it
 * @param x (any type) the matrices
 * @param y (any type) the sums
 */
CULVERT_API culvert_status culvert_kernel_trace(culvert_stream stream, culvert_array x, int64_t offset,
                                                culvert_options options, culvert_array* y);

/**
 * Makes sums of products in Einstein's notation. It takes the arrays two at a time, in an order that keeps the memory
 * low.
 * @param subscripts a letter for each axis of each array and of the result, as NumPy takes them
 * @param arrays (any type) the factors
 * @param y (any type) the sums, in the type in which the factors meet
 */
CULVERT_API culvert_status culvert_kernel_einsum(culvert_stream stream, const char* subscripts,
                                                 const culvert_array* arrays, size_t count, culvert_options options,
                                                 culvert_array* y);

#endif
