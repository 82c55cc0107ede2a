#include "operations/arrays/statistics.hpp"

#include "operands.hpp"
#include "operations/reduce.hpp"

using namespace culvert;
using namespace culvert::capi;

culvert_status culvert_kernel_reduce_axes(culvert_stream stream, culvert_reduction reduction, culvert_array x,
                                          const int64_t* axes, size_t rank, culvert_options options, culvert_array* y) {
    return give(library::kernel, __func__, y, [&] {
        const auto on = use(stream);
        return adopt(*on, operations::reduce(*on, reduction, operand(x, "x"), use(axes, rank, "axes"), use(options)));
    });
}

culvert_status culvert_kernel_quantile(culvert_stream stream, culvert_array x, double q, const int64_t* axes,
                                       size_t rank, culvert_options options, culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            operations::quantile(on, input(stream, x, "x"), q, use(axes, rank, "axes"), use(options), made);
        },
        y);
}

culvert_status culvert_kernel_median(culvert_stream stream, culvert_array x, const int64_t* axes, size_t rank,
                                     culvert_options options, culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            operations::quantile(on, input(stream, x, "x"), 0.5, use(axes, rank, "axes"), use(options), made);
        },
        y);
}

culvert_status culvert_kernel_bincount(culvert_stream stream, culvert_array x, culvert_array weights,
                                       int64_t least_bins, culvert_options options, culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            const Block terms = weights != nullptr ? input(stream, weights, "weights") : Block();
            operations::bincount(on, input(stream, x, "x"), weights != nullptr ? &terms : nullptr, least_bins,
                                 use(options), made);
        },
        y);
}

culvert_status culvert_kernel_histogram(culvert_stream stream, culvert_array x, int64_t bins, double low, double high,
                                        culvert_options options, culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            operations::histogram(on, input(stream, x, "x"), bins, low, high, use(options), made);
        },
        y);
}

culvert_status culvert_kernel_cov(culvert_stream stream, culvert_array x, culvert_options options, culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) { operations::cov(on, input(stream, x, "x"), use(options), made); }, y);
}
