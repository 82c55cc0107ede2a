#include "operations/arrays/products.hpp"

#include "operands.hpp"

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
