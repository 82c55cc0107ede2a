#include "operations/indexing.hpp"

#include "operands.hpp"
#include "operations/arrays/expressions.hpp"

using namespace culvert;
using namespace culvert::capi;

culvert_status culvert_kernel_select(culvert_stream stream, culvert_array x, culvert_array mask,
                                     culvert_options options, culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            operations::select(on, input(stream, x, "x"), input(stream, mask, "mask"), use(options), made);
        },
        y);
}

culvert_status culvert_kernel_scatter(culvert_stream stream, culvert_combining combining, culvert_array values,
                                      culvert_array indices, int32_t axis, culvert_options options, culvert_array y) {
    return guard(library::kernel, __func__, [&] {
        operations::scatter(*use(stream), combining, input(stream, values, "values"), input(stream, indices, "indices"),
                            axis, use(options), *use(y, "y"));
    });
}

culvert_status culvert_kernel_take_along_axis(culvert_stream stream, culvert_array x, culvert_array indices,
                                              int32_t axis, culvert_options options, culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            operations::take_along_axis(on, input(stream, x, "x"), input(stream, indices, "indices"), axis,
                                        use(options), made);
        },
        y);
}

culvert_status culvert_kernel_assign_all(culvert_stream stream, const culvert_array* arrays, size_t count,
                                         const culvert_array* targets, size_t target_count, culvert_options options) {
    return guard(library::kernel, __func__, [&] {
        operations::assign_all(*use(stream), operands(arrays, count, "arrays"), use(targets, target_count, "targets"),
                               use(options));
    });
}
