#include "operations/arrays/searching.hpp"

#include "operands.hpp"

using namespace culvert;
using namespace culvert::capi;

culvert_status culvert_kernel_searchsorted(culvert_stream stream, culvert_array x, culvert_array values,
                                           culvert_options options, culvert_array* places) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            operations::searchsorted(on, input(stream, x, "x"), input(stream, values, "values"), use(options), made);
        },
        places);
}

culvert_status culvert_kernel_isin(culvert_stream stream, culvert_array x, culvert_array members,
                                   culvert_options options, culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            operations::isin(on, input(stream, x, "x"), input(stream, members, "members"), use(options), made);
        },
        y);
}

culvert_status culvert_kernel_nonzero(culvert_stream stream, culvert_array x, culvert_options options,
                                      culvert_array* indices) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) { operations::nonzero(on, input(stream, x, "x"), use(options), made); }, indices);
}

culvert_status culvert_kernel_unique_values(culvert_stream stream, culvert_array x, culvert_options options,
                                            culvert_array* values) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            operations::unique(on, input(stream, x, "x"), use(options), made, Result(nullptr), Result(nullptr),
                               Result(nullptr));
        },
        values);
}

culvert_status culvert_kernel_unique_all(culvert_stream stream, culvert_array x, culvert_options options,
                                         culvert_array* values, culvert_array* indices, culvert_array* inverse,
                                         culvert_array* counts) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, auto... made) { operations::unique(on, input(stream, x, "x"), use(options), made...); }, values,
        indices, inverse, counts);
}

culvert_status culvert_kernel_unique_counts(culvert_stream stream, culvert_array x, culvert_options options,
                                            culvert_array* values, culvert_array* counts) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result distinct, Result numbers) {
            operations::unique(on, input(stream, x, "x"), use(options), distinct, Result(nullptr), Result(nullptr),
                               numbers);
        },
        values, counts);
}

culvert_status culvert_kernel_unique_inverse(culvert_stream stream, culvert_array x, culvert_options options,
                                             culvert_array* values, culvert_array* inverse) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result distinct, Result places) {
            operations::unique(on, input(stream, x, "x"), use(options), distinct, Result(nullptr), places,
                               Result(nullptr));
        },
        values, inverse);
}
