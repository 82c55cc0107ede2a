#include "operations/arrays/products.hpp"

#include "operands.hpp"
#include "operations/algebra/einsum.hpp"
#include "operations/reduce.hpp"

using namespace culvert;
using namespace culvert::capi;

culvert_status culvert_kernel_matmul(culvert_stream stream, culvert_array x, culvert_array other,
                                     culvert_options options, culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            operations::matmul(on, input(stream, x, "x"), input(stream, other, "other"), use(options), made);
        },
        y);
}

culvert_status culvert_kernel_tensordot(culvert_stream stream, culvert_array x, culvert_array other, int32_t count,
                                        culvert_options options, culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            operations::tensordot(on, input(stream, x, "x"), input(stream, other, "other"), count, use(options), made);
        },
        y);
}

culvert_status culvert_kernel_vecdot(culvert_stream stream, culvert_array x, culvert_array other, int32_t axis,
                                     culvert_options options, culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            operations::vecdot(on, input(stream, x, "x"), input(stream, other, "other"), axis, use(options), made);
        },
        y);
}

culvert_status culvert_kernel_tensordot_axes(culvert_stream stream, culvert_array x, culvert_array other,
                                             const int64_t* axes, size_t rank, const int64_t* other_axes,
                                             size_t other_rank, culvert_options options, culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            operations::tensordot(on, input(stream, x, "x"), input(stream, other, "other"), use(axes, rank, "axes"),
                                  use(other_axes, other_rank, "other_axes"), use(options), made);
        },
        y);
}

culvert_status culvert_kernel_outer(culvert_stream stream, culvert_array x, culvert_array other,
                                    culvert_options options, culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            operations::outer(on, input(stream, x, "x"), input(stream, other, "other"), use(options), made);
        },
        y);
}

culvert_status culvert_kernel_cross(culvert_stream stream, culvert_array x, culvert_array other, int32_t axis,
                                    culvert_options options, culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            operations::cross(on, input(stream, x, "x"), input(stream, other, "other"), axis, use(options), made);
        },
        y);
}

culvert_status culvert_kernel_trace(culvert_stream stream, culvert_array x, int64_t offset, culvert_options options,
                                    culvert_array* y) {
    return give(library::kernel, __func__, y, [&] {
        const auto on = use(stream);
        const Block all = input(stream, x, "x");
        return adopt(*on, operations::reduce(*on, CULVERT_REDUCTION_SUM,
                                             operations::Operand(all.as(all.diagonal(offset))), {-1}, use(options)));
    });
}

culvert_status culvert_kernel_einsum(culvert_stream stream, const char* subscripts, const culvert_array* arrays,
                                     size_t count, culvert_options options, culvert_array* y) {
    return give(library::kernel, __func__, y, [&] {
        const auto on = use(stream);
        return adopt(*on, operations::einsum(*on, use(subscripts, "subscripts"),
                                             inputs(stream, arrays, count, "arrays"), use(options)));
    });
}
