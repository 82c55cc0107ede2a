#include "operations/sorting.hpp"

#include "operands.hpp"
#include "operations/by_key.hpp"

using namespace culvert;
using namespace culvert::capi;

culvert_status culvert_kernel_sort(culvert_stream stream, culvert_array x, int32_t axis, culvert_options options,
                                   culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) { operations::sort(on, input(stream, x, "x"), axis, use(options), made); }, y);
}

culvert_status culvert_kernel_sort_into(culvert_stream stream, culvert_array x, int32_t axis, culvert_options options,
                                        culvert_array y) {
    return guard(library::kernel, __func__,
                 [&] { operations::sort(*use(stream), input(stream, x, "x"), axis, use(options), *use(y, "y")); });
}

culvert_status culvert_kernel_argsort(culvert_stream stream, culvert_array x, int32_t axis, culvert_options options,
                                      culvert_array* indices) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) { operations::argsort(on, input(stream, x, "x"), axis, use(options), made); },
        indices);
}

culvert_status culvert_kernel_argsort_into(culvert_stream stream, culvert_array x, int32_t axis,
                                           culvert_options options, culvert_array indices) {
    return guard(library::kernel, __func__, [&] {
        operations::argsort(*use(stream), input(stream, x, "x"), axis, use(options), *use(indices, "indices"));
    });
}

culvert_status culvert_kernel_reduce_by_key(culvert_stream stream, culvert_reduction reduction, culvert_array keys,
                                            culvert_array values, culvert_options options, culvert_array* distinct,
                                            culvert_array* totals) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, auto... made) {
            operations::reduce_by_key(on, reduction, input(stream, keys, "keys"), input(stream, values, "values"),
                                      use(options), made...);
        },
        distinct, totals);
}

culvert_status culvert_kernel_scan_by_key(culvert_stream stream, culvert_reduction reduction, culvert_array keys,
                                          culvert_array values, culvert_options options, culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            operations::scan_by_key(on, reduction, input(stream, keys, "keys"), input(stream, values, "values"),
                                    use(options), made);
        },
        y);
}
