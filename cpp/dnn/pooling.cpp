#include "base/enumeration.hpp"
#include "compute/job.hpp"
#include "dnn/layers.hpp"
#include "dnn/pooling_jobs.hpp"

namespace culvert::dnn {
namespace {

Windows windows_of(const Shape& x, const Shape& window, const Options& options) {
    options.allow({CULVERT_OPTION_STRIDE, CULVERT_OPTION_PADDING});
    require_spatial(x, "x");
    const Windows windows(x, window, "window", options, true);
    require(std::ranges::equal(windows.padding, windows.extent, std::less{}), "the padding is ", windows.padding,
            " but the window is ", windows.extent,
            "; the padding must be narrower, or a window would hold nothing else");
    return windows;
}

Windows declare(Operation& op, culvert_pooling kind, const Block& x, const Shape& window, const Options& options) {
    require(enumerations::pooling.has(kind), "kind is ", kind, ", which names no pooling");
    declare_input(op, x, "x");
    return windows_of(x.shape, window, options);
}

// The entry of a list for one of three spatial axes, counted so that the last ones exist.
int spatial(const Shape& list, int axes, int axis, int absent) {
    return axis < 3 - axes ? absent : static_cast<int>(list[list.rank() - 3 + axis]);
}

// `items` is the tensor that has an element for each item.
PoolingJob job_for(culvert_pooling kind, const Windows& windows, const View& x, const View& y, const View& items) {
    const int axes = windows.extent.rank();
    PoolingJob job{.items = {.channels = Divisor::of(x.shape[1]), .channels_last = Format::of(items).channels_last},
                   .counts_padding = kind == CULVERT_POOLING_AVERAGE};
    for (int axis = 0; axis < 3; ++axis) {
        job.items.spatial[axis] = Divisor::of(spatial(items.shape, axes, axis, 1));
        job.inputs[axis] = spatial(x.shape, axes, axis, 1);
        job.outputs[axis] = spatial(y.shape, axes, axis, 1);
        job.extent[axis] = spatial(windows.extent, axes, axis, 1);
        job.stride[axis] = Divisor::of(spatial(windows.stride, axes, axis, 1));
        job.padding[axis] = spatial(windows.padding, axes, axis, 0);
    }
    return job;
}

template <class T>
Tensor<T> tensor(View view) {
    while (view.rank() < 5) view = view.expand(2);
    Tensor<T> made{view.data<T>()};
    std::ranges::copy(view.strides, made.strides);
    return made;
}

bool has_long_sums(const Windows& windows) {
    double terms = 1;
    for (const int64_t extent : windows.extent) terms *= static_cast<double>(extent);
    return terms > 128;
}

}  // namespace

Shape pooling_shape(const Shape& x, const Shape& window, const Options& options) {
    return windows_of(x, window, options).output(x, x[1]);
}

void pooling(Stream& stream, culvert_pooling kind, const Block& x, const Shape& window, const Options& options,
             Result y) {
    Operation op(stream);
    const Windows windows = declare(op, kind, x, window, options);
    y.declare(op, "y", x.type, windows.output(x.shape, x.shape[1]));
    StandIns arrays(op);
    arrays.input(x);
    const View output = arrays.output(laid_out_like(op, y, x));
    const PoolingJob job = job_for(kind, windows, x, output, output);
    dispatch_real(x.type, [&]<class T>() {
        if (kind == CULVERT_POOLING_MAX)
            return run_job(op, output.size(), PoolMaxima<T>{job, tensor<T>(x), tensor<T>(output), {}});
        has_long_sums(windows) ? run_job(op, output.size(), PoolMeans<T, true>{job, tensor<T>(x), tensor<T>(output)})
                               : run_job(op, output.size(), PoolMeans<T, false>{job, tensor<T>(x), tensor<T>(output)});
    });
    arrays.finish();
}

void pooling_backward(Stream& stream, culvert_pooling kind, const Block& x, const Shape& window, const Block& dy,
                      const Options& options, Result dx) {
    Operation op(stream);
    const Windows windows = declare(op, kind, x, window, options);
    declare_input(op, dy, "dy", x.type, windows.output(x.shape, x.shape[1]));
    dx.declare(op, "dx", x.type, x.shape);
    StandIns arrays(op);
    arrays.input(dy);
    const View output = arrays.output(laid_out_like(op, dx, x));
    const bool maxima = kind == CULVERT_POOLING_MAX;
    const Block memory = maxima ? Format::of(x).with(Type::int32).allocate(op, dy.shape) : Block();
    const Tensor<int32_t> winners = maxima ? tensor<int32_t>(memory) : Tensor<int32_t>{};
    dispatch_real(x.type, [&]<class T>() {
        if (maxima)
            run_job(op, dy.size(), PoolMaxima<T>{job_for(kind, windows, x, dy, memory), tensor<T>(x), {}, winners});
        const PoolingJob job = job_for(kind, windows, x, dy, output);
        has_long_sums(windows)
            ? run_job(op, x.size(), PoolGradients<T, true>{job, tensor<T>(dy), tensor<T>(output), winners})
            : run_job(op, x.size(), PoolGradients<T, false>{job, tensor<T>(dy), tensor<T>(output), winners});
    });
    arrays.finish();
}

}  // namespace culvert::dnn
