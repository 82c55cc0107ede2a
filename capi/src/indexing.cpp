#include "operations/indexing.hpp"

#include "guard.hpp"

using namespace culvert;
using namespace culvert::capi;

culvert_status culvert_kernel_select(culvert_stream stream, culvert_array x, culvert_array mask,
                                     culvert_options options, culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) { operations::select(on, *use(x, "x"), *use(mask, "mask"), use(options), made); },
        y);
}

culvert_status culvert_kernel_scatter(culvert_stream stream, culvert_combining combining, culvert_array values,
                                      culvert_array indices, int32_t axis, culvert_options options, culvert_array y) {
    return guard(library::kernel, __func__, [&] {
        operations::scatter(*use(stream), combining, *use(values, "values"), *use(indices, "indices"), axis,
                            use(options), *use(y, "y"));
    });
}
