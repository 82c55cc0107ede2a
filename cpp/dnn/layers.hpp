// The dnn library's operations. A bias or a running statistic may be null.
#pragma once

#include "dnn/backend.hpp"

namespace culvert::dnn {

Shape convolution_shape(const Shape& x, const Shape& weights, const Options& options);
void convolution(Stream& stream, const Block& x, const Block& weights, const Block* bias, const Options& options,
                 Result y);
void convolution_backward(Stream& stream, const Block& x, const Block& weights, const Block& dy, const Options& options,
                          Result dx, Result dweights, Result dbias);

/// What this thread's last convolution of a pass ran.
Algorithm& last_algorithm(culvert_pass pass);

Shape pooling_shape(const Shape& x, const Shape& window, const Options& options);
void pooling(Stream& stream, culvert_pooling kind, const Block& x, const Shape& window, const Options& options,
             Result y);
void pooling_backward(Stream& stream, culvert_pooling kind, const Block& x, const Shape& window, const Block& dy,
                      const Options& options, Result dx);

Shape linear_shape(const Shape& x, const Shape& weights);
void linear(Stream& stream, const Block& x, const Block& weights, const Block* bias, const Options& options, Result y);
void linear_backward(Stream& stream, const Block& x, const Block& weights, const Block& dy, const Options& options,
                     Result dx, Result dweights, Result dbias);

void activation(Stream& stream, culvert_activation kind, const Block& x, const Options& options, Result y);
void activation_backward(Stream& stream, culvert_activation kind, const Block& x, const Block& dy,
                         const Options& options, Result dx);

void softmax(Stream& stream, bool logarithm, const Block& x, int axis, Result y);
void softmax_backward(Stream& stream, bool logarithm, const Block& y, int axis, const Block& dy, Result dx);

void lrn(Stream& stream, const Block& x, int32_t size, const Options& options, Result y);
void lrn_backward(Stream& stream, const Block& x, int32_t size, const Block& dy, const Options& options, Result dx);

void batch_norm(Stream& stream, const Block& x, const Block& scale, const Block& shift, const Block& mean,
                const Block& variance, const Options& options, Result y);
void batch_norm_training(Stream& stream, const Block& x, const Block& scale, const Block& shift, const Options& options,
                         const Block* running_mean, const Block* running_variance, Result y, Result mean,
                         Result variance);
void batch_norm_backward(Stream& stream, const Block& x, const Block& scale, const Block& mean, const Block& variance,
                         const Block& dy, const Options& options, Result dx, Result dscale, Result dshift);

void layer_norm(Stream& stream, const Block& x, const Block& scale, const Block& shift, const Options& options,
                Result y);
void layer_norm_backward(Stream& stream, const Block& x, const Block& scale, const Block& dy, const Options& options,
                         Result dx, Result dscale, Result dshift);

}  // namespace culvert::dnn
