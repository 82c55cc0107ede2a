#include "dnn/layers.hpp"
#include "guard.hpp"

using namespace culvert;
using namespace culvert::capi;

culvert_status culvert_dnn_convolution(culvert_stream stream, culvert_array x, culvert_array weights,
                                       culvert_array bias, culvert_options options, culvert_array* y) {
    return produce(
        library::dnn, __func__, stream,
        [&](Stream& on, Result made) {
            dnn::convolution(on, *use(x, "x"), *use(weights, "weights"), OptionalArray(bias, "bias").get(),
                             use(options), made);
        },
        y);
}

culvert_status culvert_dnn_convolution_into(culvert_stream stream, culvert_array x, culvert_array weights,
                                            culvert_array bias, culvert_options options, culvert_array y) {
    return guard(library::dnn, __func__, [&] {
        dnn::convolution(*use(stream), *use(x, "x"), *use(weights, "weights"), OptionalArray(bias, "bias").get(),
                         use(options), *use(y, "y"));
    });
}

culvert_status culvert_dnn_convolution_backward(culvert_stream stream, culvert_array x, culvert_array weights,
                                                culvert_array dy, culvert_options options, culvert_array* dx,
                                                culvert_array* dweights, culvert_array* dbias) {
    return produce(
        library::dnn, __func__, stream,
        [&](Stream& on, auto... made) {
            dnn::convolution_backward(on, *use(x, "x"), *use(weights, "weights"), *use(dy, "dy"), use(options),
                                      made...);
        },
        dx, dweights, dbias);
}

culvert_status culvert_dnn_convolution_backward_into(culvert_stream stream, culvert_array x, culvert_array weights,
                                                     culvert_array dy, culvert_options options, culvert_array dx,
                                                     culvert_array dweights, culvert_array dbias) {
    return guard(library::dnn, __func__, [&] {
        dnn::convolution_backward(*use(stream), *use(x, "x"), *use(weights, "weights"), *use(dy, "dy"), use(options),
                                  OptionalArray(dx, "dx").result(), OptionalArray(dweights, "dweights").result(),
                                  OptionalArray(dbias, "dbias").result());
    });
}

culvert_status culvert_dnn_convolution_shape(const int64_t* shape, size_t rank, const int64_t* weight_shape,
                                             size_t weight_rank, culvert_options options, int64_t* extents,
                                             size_t room) {
    return guard(library::dnn, __func__, [&] {
        write_shape(dnn::convolution_shape(use(shape, rank, "shape"), use(weight_shape, weight_rank, "weight_shape"),
                                           use(options)),
                    extents, room);
    });
}

culvert_status culvert_dnn_last_algorithm(culvert_pass pass, culvert_algorithm* algorithm) {
    return give(library::dnn, __func__, algorithm, [&] { return dnn::last_algorithm(pass).kind; });
}

culvert_status culvert_dnn_last_algorithm_name(culvert_pass pass, const char** text) {
    return give(library::dnn, __func__, text, [&] { return lend(dnn::last_algorithm(pass).name); });
}

culvert_status culvert_dnn_pooling(culvert_stream stream, culvert_pooling kind, culvert_array x, const int64_t* window,
                                   size_t window_rank, culvert_options options, culvert_array* y) {
    return produce(
        library::dnn, __func__, stream,
        [&](Stream& on, Result made) {
            dnn::pooling(on, kind, *use(x, "x"), use(window, window_rank, "window"), use(options), made);
        },
        y);
}

culvert_status culvert_dnn_pooling_into(culvert_stream stream, culvert_pooling kind, culvert_array x,
                                        const int64_t* window, size_t window_rank, culvert_options options,
                                        culvert_array y) {
    return guard(library::dnn, __func__, [&] {
        dnn::pooling(*use(stream), kind, *use(x, "x"), use(window, window_rank, "window"), use(options), *use(y, "y"));
    });
}

culvert_status culvert_dnn_pooling_backward(culvert_stream stream, culvert_pooling kind, culvert_array x,
                                            const int64_t* window, size_t window_rank, culvert_array dy,
                                            culvert_options options, culvert_array* dx) {
    return produce(
        library::dnn, __func__, stream,
        [&](Stream& on, Result made) {
            dnn::pooling_backward(on, kind, *use(x, "x"), use(window, window_rank, "window"), *use(dy, "dy"),
                                  use(options), made);
        },
        dx);
}

culvert_status culvert_dnn_pooling_backward_into(culvert_stream stream, culvert_pooling kind, culvert_array x,
                                                 const int64_t* window, size_t window_rank, culvert_array dy,
                                                 culvert_options options, culvert_array dx) {
    return guard(library::dnn, __func__, [&] {
        dnn::pooling_backward(*use(stream), kind, *use(x, "x"), use(window, window_rank, "window"), *use(dy, "dy"),
                              use(options), *use(dx, "dx"));
    });
}

culvert_status culvert_dnn_pooling_shape(const int64_t* shape, size_t rank, const int64_t* window, size_t window_rank,
                                         culvert_options options, int64_t* extents, size_t room) {
    return guard(library::dnn, __func__, [&] {
        write_shape(dnn::pooling_shape(use(shape, rank, "shape"), use(window, window_rank, "window"), use(options)),
                    extents, room);
    });
}

culvert_status culvert_dnn_linear(culvert_stream stream, culvert_array x, culvert_array weights, culvert_array bias,
                                  culvert_options options, culvert_array* y) {
    return produce(
        library::dnn, __func__, stream,
        [&](Stream& on, Result made) {
            dnn::linear(on, *use(x, "x"), *use(weights, "weights"), OptionalArray(bias, "bias").get(), use(options),
                        made);
        },
        y);
}

culvert_status culvert_dnn_linear_into(culvert_stream stream, culvert_array x, culvert_array weights,
                                       culvert_array bias, culvert_options options, culvert_array y) {
    return guard(library::dnn, __func__, [&] {
        dnn::linear(*use(stream), *use(x, "x"), *use(weights, "weights"), OptionalArray(bias, "bias").get(),
                    use(options), *use(y, "y"));
    });
}

culvert_status culvert_dnn_linear_backward(culvert_stream stream, culvert_array x, culvert_array weights,
                                           culvert_array dy, culvert_options options, culvert_array* dx,
                                           culvert_array* dweights, culvert_array* dbias) {
    return produce(
        library::dnn, __func__, stream,
        [&](Stream& on, auto... made) {
            dnn::linear_backward(on, *use(x, "x"), *use(weights, "weights"), *use(dy, "dy"), use(options), made...);
        },
        dx, dweights, dbias);
}

culvert_status culvert_dnn_linear_backward_into(culvert_stream stream, culvert_array x, culvert_array weights,
                                                culvert_array dy, culvert_options options, culvert_array dx,
                                                culvert_array dweights, culvert_array dbias) {
    return guard(library::dnn, __func__, [&] {
        dnn::linear_backward(*use(stream), *use(x, "x"), *use(weights, "weights"), *use(dy, "dy"), use(options),
                             OptionalArray(dx, "dx").result(), OptionalArray(dweights, "dweights").result(),
                             OptionalArray(dbias, "dbias").result());
    });
}

culvert_status culvert_dnn_linear_shape(const int64_t* shape, size_t rank, const int64_t* weight_shape,
                                        size_t weight_rank, int64_t* extents, size_t room) {
    return guard(library::dnn, __func__, [&] {
        write_shape(dnn::linear_shape(use(shape, rank, "shape"), use(weight_shape, weight_rank, "weight_shape")),
                    extents, room);
    });
}

culvert_status culvert_dnn_activation(culvert_stream stream, culvert_activation kind, culvert_array x,
                                      culvert_options options, culvert_array* y) {
    return produce(
        library::dnn, __func__, stream,
        [&](Stream& on, Result made) { dnn::activation(on, kind, *use(x, "x"), use(options), made); }, y);
}

culvert_status culvert_dnn_activation_into(culvert_stream stream, culvert_activation kind, culvert_array x,
                                           culvert_options options, culvert_array y) {
    return guard(library::dnn, __func__,
                 [&] { dnn::activation(*use(stream), kind, *use(x, "x"), use(options), *use(y, "y")); });
}

culvert_status culvert_dnn_activation_backward(culvert_stream stream, culvert_activation kind, culvert_array x,
                                               culvert_array dy, culvert_options options, culvert_array* dx) {
    return produce(
        library::dnn, __func__, stream,
        [&](Stream& on, Result made) {
            dnn::activation_backward(on, kind, *use(x, "x"), *use(dy, "dy"), use(options), made);
        },
        dx);
}

culvert_status culvert_dnn_activation_backward_into(culvert_stream stream, culvert_activation kind, culvert_array x,
                                                    culvert_array dy, culvert_options options, culvert_array dx) {
    return guard(library::dnn, __func__, [&] {
        dnn::activation_backward(*use(stream), kind, *use(x, "x"), *use(dy, "dy"), use(options), *use(dx, "dx"));
    });
}

culvert_status culvert_dnn_softmax(culvert_stream stream, culvert_array x, int32_t axis, culvert_array* y) {
    return produce(
        library::dnn, __func__, stream,
        [&](Stream& on, Result made) { dnn::softmax(on, false, *use(x, "x"), axis, made); }, y);
}

culvert_status culvert_dnn_softmax_into(culvert_stream stream, culvert_array x, int32_t axis, culvert_array y) {
    return guard(library::dnn, __func__, [&] { dnn::softmax(*use(stream), false, *use(x, "x"), axis, *use(y, "y")); });
}

culvert_status culvert_dnn_softmax_backward(culvert_stream stream, culvert_array y, int32_t axis, culvert_array dy,
                                            culvert_array* dx) {
    return produce(
        library::dnn, __func__, stream,
        [&](Stream& on, Result made) { dnn::softmax_backward(on, false, *use(y, "y"), axis, *use(dy, "dy"), made); },
        dx);
}

culvert_status culvert_dnn_softmax_backward_into(culvert_stream stream, culvert_array y, int32_t axis, culvert_array dy,
                                                 culvert_array dx) {
    return guard(library::dnn, __func__, [&] {
        dnn::softmax_backward(*use(stream), false, *use(y, "y"), axis, *use(dy, "dy"), *use(dx, "dx"));
    });
}

culvert_status culvert_dnn_log_softmax(culvert_stream stream, culvert_array x, int32_t axis, culvert_array* y) {
    return produce(
        library::dnn, __func__, stream,
        [&](Stream& on, Result made) { dnn::softmax(on, true, *use(x, "x"), axis, made); }, y);
}

culvert_status culvert_dnn_log_softmax_into(culvert_stream stream, culvert_array x, int32_t axis, culvert_array y) {
    return guard(library::dnn, __func__, [&] { dnn::softmax(*use(stream), true, *use(x, "x"), axis, *use(y, "y")); });
}

culvert_status culvert_dnn_log_softmax_backward(culvert_stream stream, culvert_array y, int32_t axis, culvert_array dy,
                                                culvert_array* dx) {
    return produce(
        library::dnn, __func__, stream,
        [&](Stream& on, Result made) { dnn::softmax_backward(on, true, *use(y, "y"), axis, *use(dy, "dy"), made); },
        dx);
}

culvert_status culvert_dnn_log_softmax_backward_into(culvert_stream stream, culvert_array y, int32_t axis,
                                                     culvert_array dy, culvert_array dx) {
    return guard(library::dnn, __func__, [&] {
        dnn::softmax_backward(*use(stream), true, *use(y, "y"), axis, *use(dy, "dy"), *use(dx, "dx"));
    });
}

culvert_status culvert_dnn_lrn(culvert_stream stream, culvert_array x, int32_t size, culvert_options options,
                               culvert_array* y) {
    return produce(
        library::dnn, __func__, stream,
        [&](Stream& on, Result made) { dnn::lrn(on, *use(x, "x"), size, use(options), made); }, y);
}

culvert_status culvert_dnn_lrn_into(culvert_stream stream, culvert_array x, int32_t size, culvert_options options,
                                    culvert_array y) {
    return guard(library::dnn, __func__,
                 [&] { dnn::lrn(*use(stream), *use(x, "x"), size, use(options), *use(y, "y")); });
}

culvert_status culvert_dnn_lrn_backward(culvert_stream stream, culvert_array x, int32_t size, culvert_array dy,
                                        culvert_options options, culvert_array* dx) {
    return produce(
        library::dnn, __func__, stream,
        [&](Stream& on, Result made) { dnn::lrn_backward(on, *use(x, "x"), size, *use(dy, "dy"), use(options), made); },
        dx);
}

culvert_status culvert_dnn_lrn_backward_into(culvert_stream stream, culvert_array x, int32_t size, culvert_array dy,
                                             culvert_options options, culvert_array dx) {
    return guard(library::dnn, __func__, [&] {
        dnn::lrn_backward(*use(stream), *use(x, "x"), size, *use(dy, "dy"), use(options), *use(dx, "dx"));
    });
}

culvert_status culvert_dnn_batch_norm(culvert_stream stream, culvert_array x, culvert_array scale, culvert_array shift,
                                      culvert_array mean, culvert_array variance, culvert_options options,
                                      culvert_array* y) {
    return produce(
        library::dnn, __func__, stream,
        [&](Stream& on, Result made) {
            dnn::batch_norm(on, *use(x, "x"), *use(scale, "scale"), *use(shift, "shift"), *use(mean, "mean"),
                            *use(variance, "variance"), use(options), made);
        },
        y);
}

culvert_status culvert_dnn_batch_norm_into(culvert_stream stream, culvert_array x, culvert_array scale,
                                           culvert_array shift, culvert_array mean, culvert_array variance,
                                           culvert_options options, culvert_array y) {
    return guard(library::dnn, __func__, [&] {
        dnn::batch_norm(*use(stream), *use(x, "x"), *use(scale, "scale"), *use(shift, "shift"), *use(mean, "mean"),
                        *use(variance, "variance"), use(options), *use(y, "y"));
    });
}

culvert_status culvert_dnn_batch_norm_training(culvert_stream stream, culvert_array x, culvert_array scale,
                                               culvert_array shift, culvert_options options, culvert_array running_mean,
                                               culvert_array running_variance, culvert_array* y, culvert_array* mean,
                                               culvert_array* variance) {
    return produce(
        library::dnn, __func__, stream,
        [&](Stream& on, auto... made) {
            dnn::batch_norm_training(on, *use(x, "x"), *use(scale, "scale"), *use(shift, "shift"), use(options),
                                     OptionalArray(running_mean, "running_mean").get(),
                                     OptionalArray(running_variance, "running_variance").get(), made...);
        },
        y, mean, variance);
}

culvert_status culvert_dnn_batch_norm_training_into(culvert_stream stream, culvert_array x, culvert_array scale,
                                                    culvert_array shift, culvert_options options,
                                                    culvert_array running_mean, culvert_array running_variance,
                                                    culvert_array y, culvert_array mean, culvert_array variance) {
    return guard(library::dnn, __func__, [&] {
        dnn::batch_norm_training(*use(stream), *use(x, "x"), *use(scale, "scale"), *use(shift, "shift"), use(options),
                                 OptionalArray(running_mean, "running_mean").get(),
                                 OptionalArray(running_variance, "running_variance").get(), *use(y, "y"),
                                 *use(mean, "mean"), *use(variance, "variance"));
    });
}

culvert_status culvert_dnn_batch_norm_backward(culvert_stream stream, culvert_array x, culvert_array scale,
                                               culvert_array mean, culvert_array variance, culvert_array dy,
                                               culvert_options options, culvert_array* dx, culvert_array* dscale,
                                               culvert_array* dshift) {
    return produce(
        library::dnn, __func__, stream,
        [&](Stream& on, auto... made) {
            dnn::batch_norm_backward(on, *use(x, "x"), *use(scale, "scale"), *use(mean, "mean"),
                                     *use(variance, "variance"), *use(dy, "dy"), use(options), made...);
        },
        dx, dscale, dshift);
}

culvert_status culvert_dnn_batch_norm_backward_into(culvert_stream stream, culvert_array x, culvert_array scale,
                                                    culvert_array mean, culvert_array variance, culvert_array dy,
                                                    culvert_options options, culvert_array dx, culvert_array dscale,
                                                    culvert_array dshift) {
    return guard(library::dnn, __func__, [&] {
        dnn::batch_norm_backward(*use(stream), *use(x, "x"), *use(scale, "scale"), *use(mean, "mean"),
                                 *use(variance, "variance"), *use(dy, "dy"), use(options),
                                 OptionalArray(dx, "dx").result(), OptionalArray(dscale, "dscale").result(),
                                 OptionalArray(dshift, "dshift").result());
    });
}

culvert_status culvert_dnn_layer_norm(culvert_stream stream, culvert_array x, culvert_array scale, culvert_array shift,
                                      culvert_options options, culvert_array* y) {
    return produce(
        library::dnn, __func__, stream,
        [&](Stream& on, Result made) {
            dnn::layer_norm(on, *use(x, "x"), *use(scale, "scale"), *use(shift, "shift"), use(options), made);
        },
        y);
}

culvert_status culvert_dnn_layer_norm_into(culvert_stream stream, culvert_array x, culvert_array scale,
                                           culvert_array shift, culvert_options options, culvert_array y) {
    return guard(library::dnn, __func__, [&] {
        dnn::layer_norm(*use(stream), *use(x, "x"), *use(scale, "scale"), *use(shift, "shift"), use(options),
                        *use(y, "y"));
    });
}

culvert_status culvert_dnn_layer_norm_backward(culvert_stream stream, culvert_array x, culvert_array scale,
                                               culvert_array dy, culvert_options options, culvert_array* dx,
                                               culvert_array* dscale, culvert_array* dshift) {
    return produce(
        library::dnn, __func__, stream,
        [&](Stream& on, auto... made) {
            dnn::layer_norm_backward(on, *use(x, "x"), *use(scale, "scale"), *use(dy, "dy"), use(options), made...);
        },
        dx, dscale, dshift);
}

culvert_status culvert_dnn_layer_norm_backward_into(culvert_stream stream, culvert_array x, culvert_array scale,
                                                    culvert_array dy, culvert_options options, culvert_array dx,
                                                    culvert_array dscale, culvert_array dshift) {
    return guard(library::dnn, __func__, [&] {
        dnn::layer_norm_backward(*use(stream), *use(x, "x"), *use(scale, "scale"), *use(dy, "dy"), use(options),
                                 OptionalArray(dx, "dx").result(), OptionalArray(dscale, "dscale").result(),
                                 OptionalArray(dshift, "dshift").result());
    });
}
