#include "operands.hpp"
#include "operations/arrays/creation.hpp"
#include "operations/arrays/joining.hpp"

using namespace culvert;
using namespace culvert::capi;

culvert_status culvert_kernel_linspace(culvert_stream stream, culvert_type type, double start, double stop,
                                       int64_t count, culvert_options options, culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            operations::linspace(on, to_type(type, "type"), start, stop, count, use(options), made);
        },
        y);
}

culvert_status culvert_kernel_eye(culvert_stream stream, culvert_type type, int64_t rows, int64_t columns,
                                  int64_t diagonal, culvert_options options, culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            operations::eye(on, to_type(type, "type"), rows, columns, diagonal, use(options), made);
        },
        y);
}

culvert_status culvert_kernel_tril(culvert_stream stream, culvert_array x, int64_t diagonal, culvert_options options,
                                   culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            operations::triangle(on, operations::Side::lower, input(stream, x, "x"), diagonal, use(options), made);
        },
        y);
}

culvert_status culvert_kernel_triu(culvert_stream stream, culvert_array x, int64_t diagonal, culvert_options options,
                                   culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            operations::triangle(on, operations::Side::upper, input(stream, x, "x"), diagonal, use(options), made);
        },
        y);
}

culvert_status culvert_kernel_concat(culvert_stream stream, const culvert_array* arrays, size_t count, int32_t axis,
                                     culvert_options options, culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            operations::concat(on, inputs(stream, arrays, count, "arrays"), axis, use(options), made);
        },
        y);
}

culvert_status culvert_kernel_stack(culvert_stream stream, const culvert_array* arrays, size_t count, int32_t axis,
                                    culvert_options options, culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            operations::stack(on, inputs(stream, arrays, count, "arrays"), axis, use(options), made);
        },
        y);
}

culvert_status culvert_kernel_roll(culvert_stream stream, culvert_array x, int64_t shift, int32_t axis,
                                   culvert_options options, culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            operations::roll(on, input(stream, x, "x"), {shift}, {axis}, use(options), made);
        },
        y);
}

culvert_status culvert_kernel_repeat(culvert_stream stream, culvert_array x, int64_t count, int32_t axis,
                                     culvert_options options, culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            operations::repeat(on, input(stream, x, "x"), count, axis, use(options), made);
        },
        y);
}

culvert_status culvert_kernel_tile(culvert_stream stream, culvert_array x, const int64_t* repetitions, size_t rank,
                                   culvert_options options, culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            operations::tile(on, input(stream, x, "x"), use(repetitions, rank, "repetitions"), use(options), made);
        },
        y);
}

culvert_status culvert_kernel_arange_steps(culvert_stream stream, culvert_type type, double start, double stop,
                                           double step, culvert_options options, culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            operations::steps(on, to_type(type, "type"), start, stop, step, use(options), made);
        },
        y);
}

culvert_status culvert_kernel_roll_axes(culvert_stream stream, culvert_array x, const int64_t* shifts, size_t count,
                                        const int64_t* axes, size_t rank, culvert_options options, culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            operations::roll(on, input(stream, x, "x"), use(shifts, count, "shifts"), use(axes, rank, "axes"),
                             use(options), made);
        },
        y);
}

culvert_status culvert_kernel_repeat_each(culvert_stream stream, culvert_array x, culvert_array counts, int32_t axis,
                                          culvert_options options, culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            operations::repeat(on, input(stream, x, "x"), input(stream, counts, "counts"), axis, use(options), made);
        },
        y);
}
