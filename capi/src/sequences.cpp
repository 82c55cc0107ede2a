#include "operations/arrays/sequences.hpp"

#include "operands.hpp"

using namespace culvert;
using namespace culvert::capi;

culvert_status culvert_kernel_pad(culvert_stream stream, culvert_array x, const int64_t* before, size_t before_count,
                                  const int64_t* after, size_t after_count, culvert_options options, culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            operations::pad(on, input(stream, x, "x"), use(before, before_count, "before"),
                            use(after, after_count, "after"), use(options), made);
        },
        y);
}

culvert_status culvert_kernel_interp(culvert_stream stream, culvert_array x, culvert_array points, culvert_array values,
                                     culvert_options options, culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            operations::interp(on, input(stream, x, "x"), input(stream, points, "points"),
                               input(stream, values, "values"), use(options), made);
        },
        y);
}

culvert_status culvert_kernel_convolve(culvert_stream stream, culvert_array x, culvert_array weights,
                                       culvert_overlap overlap, culvert_options options, culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            operations::convolve(on, input(stream, x, "x"), input(stream, weights, "weights"), overlap, use(options),
                                 made);
        },
        y);
}
