/*
 * The dnn library: the layers of neural networks. A tensor is an array whose axes are batch, channel and then one to
 * three spatial ones, in any layout: NHWC is a view of that shape whose channels lie closest in memory. A new tensor
 * lies that way if the input does, and is row-major otherwise.
 *
 * A call's arrays are all float16, bfloat16, float32 or float64, and 16-bit ones are summed in float32. A tensor has at
 * most 2,147,483,647 elements. No layer waits, and each can be recorded in a graph.
 *
 * A backward pass takes `dy`, the gradient of a loss by the layer's output, and gives its gradient by each input.
 *
 * @methods Dnn
 * @param x the layer's input
 * @param y the layer's output
 * @param weights the layer's weights
 * @param bias the bias, with an element for each output channel
 * @param dy the gradient by the layer's output
 * @param dx the gradient by the layer's input
 * @param dweights the gradient by the weights
 * @param dbias the gradient by the bias
 * @param window the window's extent along each spatial axis, or one extent for all
 * @param axis the axis along which the softmax sums to 1
 * @param size how many channels each sum takes in
 * @param scale (channel type) the factor of each channel
 * @param shift (channel type) what is added to each channel
 * @param mean (channel type) the mean of each channel
 * @param variance (channel type) the variance of each channel
 * @nullable bias running_mean running_variance
 */
#ifndef CULVERT_DNN_H
#define CULVERT_DNN_H

#include "blas.h"
#include "types.h"

/*
 * A way to compute a convolution.
 * @named ConvolutionAlgorithm
 * @reported
 */
typedef int32_t culvert_algorithm;
enum culvert_algorithm_value {
    /** A choice among the direct and GEMM algorithms, which keep full precision and keep a NaN local. */
    CULVERT_ALGORITHM_AUTO = 0,
    /** A matrix product, explicit or implicit. */
    CULVERT_ALGORITHM_GEMM = 1,
    /** By Fourier transforms, on cuda. It needs a stride of 1 and no dilation. */
    CULVERT_ALGORITHM_FFT = 2,
    /** Winograd's, on cuda. It needs a 3×3 or 5×5 filter, a stride of 1 and no dilation. */
    CULVERT_ALGORITHM_WINOGRAD = 3,
    /** Plain sums, on the CPU. */
    CULVERT_ALGORITHM_DIRECT = 4
};

/*
 * One of the three computations of a convolution, each of which has an algorithm of its own.
 * @named ConvolutionPass
 */
typedef int32_t culvert_pass;
enum culvert_pass_value {
    /** The output. */
    CULVERT_PASS_FORWARD = 0,
    /** The gradient by the input. */
    CULVERT_PASS_BACKWARD_INPUT = 1,
    /** The gradient by the weights. */
    CULVERT_PASS_BACKWARD_WEIGHTS = 2
};

/*
 * What pooling makes of each window.
 * @named PoolingKind
 */
typedef int32_t culvert_pooling;
enum culvert_pooling_value {
    /** The largest element of each window, or NaN if it holds one. The first such element takes the gradient. */
    CULVERT_POOLING_MAX = 0,
    /** The mean of each window, in which padding counts as zeros. */
    CULVERT_POOLING_AVERAGE = 1,
    /** The mean of the part of each window that is no padding. */
    CULVERT_POOLING_AVERAGE_INSIDE = 2
};

/*
 * A function that is applied to each element.
 * @named ActivationKind
 */
typedef int32_t culvert_activation;
enum culvert_activation_value {
    /** x above 0, and otherwise 0. */
    CULVERT_ACTIVATION_RELU = 0,
    /** x above 0, and otherwise alpha x. Alpha is 0.01 by default. */
    CULVERT_ACTIVATION_LEAKY_RELU = 1,
    /** 1 / (1 + exp(-x)). */
    CULVERT_ACTIVATION_SIGMOID = 2,
    /** The hyperbolic tangent. */
    CULVERT_ACTIVATION_TANH = 3,
    /** x above 0, and otherwise alpha (exp(x) - 1). Alpha is 1 by default. */
    CULVERT_ACTIVATION_ELU = 4,
    /** x times the chance that a standard normal value is below it. */
    CULVERT_ACTIVATION_GELU = 5,
    /** The usual approximation of that by a hyperbolic tangent. */
    CULVERT_ACTIVATION_GELU_TANH = 6
};

/* The comments after these keys say which layer takes which. */
enum culvert_dnn_option {
    /**
     * (axes) For each spatial axis, the step between windows. By default it is 1 for convolution, and the window for
     * pooling.
     */
    CULVERT_OPTION_STRIDE = 500,
    /**
     * (axes) For each spatial axis, the padding on either side, by default 0. For pooling it is less than the window.
     */
    CULVERT_OPTION_PADDING = 501,
    /** (axes) For each spatial axis, the step between a filter's elements, by default 1. */
    CULVERT_OPTION_DILATION = 502,
    /** (int32) Into how many separate groups a convolution's channels fall, by default 1. */
    CULVERT_OPTION_GROUPS = 503,
    /**
     * (culvert_algorithm) A convolution's algorithm, which is automatic by default. One that does not fit the shape or
     * the device is CULVERT_UNSUPPORTED.
     */
    CULVERT_OPTION_ALGORITHM = 504,
    /**
     * (bool) Whether a convolution may use only algorithms that give the same bits on every run. It is off by default.
     * The other layers always give the same bits.
     */
    CULVERT_OPTION_DETERMINISTIC = 505,
    /**
     * (real) The alpha of leaky ReLU, by default 0.01, of ELU, by default 1, or of response normalisation, by default
     * 0.0001.
     */
    CULVERT_OPTION_ALPHA = 506,
    /** (real) The exponent of response normalisation, by default 0.75. */
    CULVERT_OPTION_BETA = 507,
    /** (real) The constant k of response normalisation, above 0, by default 1. */
    CULVERT_OPTION_K = 508,
    /** (real) What batch or layer normalisation adds to the variance, by default 0.00001. */
    CULVERT_OPTION_EPSILON = 509,
    /** (real) For the training of batch normalisation: a batch's share in the running statistics, by default 0.1. */
    CULVERT_OPTION_MOMENTUM = 510,
    /**
     * (bool) For batch normalisation's backward pass: whether the statistics were constants, as in inference. By
     * default they were not.
     */
    CULVERT_OPTION_FIXED_STATISTICS = 511
};

/*
 * The modes of a convolution. A list has a value for each spatial axis, or one for all.
 * @named ConvolutionOptions
 * @keys STRIDE PADDING DILATION GROUPS ALGORITHM DETERMINISTIC TF32
 */

/*
 * The modes of a pooling. A list has a value for each spatial axis, or one for all.
 * @named PoolingOptions
 * @keys STRIDE PADDING
 */

/*
 * The modes of a linear layer.
 * @named LinearOptions
 * @keys TF32
 */

/*
 * The modes of an activation, which refuses any that it lacks.
 * @named ActivationOptions
 * @keys ALPHA
 */

/*
 * The constants of a local response normalisation.
 * @named LrnOptions
 * @keys ALPHA BETA K
 */

/*
 * The modes of a batch normalisation, each of whose calls refuses any that it lacks.
 * @named BatchNormOptions
 * @keys EPSILON MOMENTUM FIXED_STATISTICS
 */

/*
 * The modes of a layer normalisation.
 * @named LayerNormOptions
 * @keys EPSILON
 */

/**
 * Makes the cross-correlation of `x` with `weights`, plus a bias for each output channel unless `bias` is null. The
 * axes of the weights are output channel, input channel within the group, and the spatial ones.
 * @options ConvolutionOptions
 */
CULVERT_API culvert_status culvert_dnn_convolution(culvert_stream stream, culvert_array x, culvert_array weights,
                                                   culvert_array bias, culvert_options options, culvert_array* y);

/** Writes a convolution to a given array. */
CULVERT_API culvert_status culvert_dnn_convolution_into(culvert_stream stream, culvert_array x, culvert_array weights,
                                                        culvert_array bias, culvert_options options, culvert_array y);

/**
 * Makes the gradients of a convolution by its input, its weights and its bias.
 * @record LayerGradients The gradients of a loss by a convolution's or a linear layer's inputs.
 */
CULVERT_API culvert_status culvert_dnn_convolution_backward(culvert_stream stream, culvert_array x,
                                                            culvert_array weights, culvert_array dy,
                                                            culvert_options options, culvert_array* dx,
                                                            culvert_array* dweights, culvert_array* dbias);

/**
 * Writes the gradients of a convolution to given arrays. Any may be null, and is then not computed.
 * @nullable dx dweights dbias
 */
CULVERT_API culvert_status culvert_dnn_convolution_backward_into(culvert_stream stream, culvert_array x,
                                                                 culvert_array weights, culvert_array dy,
                                                                 culvert_options options, culvert_array dx,
                                                                 culvert_array dweights, culvert_array dbias);

/** Gives the shape of a convolution's output, which has `rank` extents. */
CULVERT_API culvert_status culvert_dnn_convolution_shape(const int64_t* shape, size_t rank, const int64_t* weight_shape,
                                                         size_t weight_rank, culvert_options options, int64_t* extents,
                                                         size_t room);

/** Gives the kind of algorithm that this thread's last convolution of a pass ran, or the automatic one if none has run.
 */
CULVERT_API culvert_status culvert_dnn_last_algorithm(culvert_pass pass, culvert_algorithm* algorithm);

/** Gives the vendor's name for that algorithm, or an empty text if none has run. */
CULVERT_API culvert_status culvert_dnn_last_algorithm_name(culvert_pass pass, const char** text);

/**
 * Makes the maximum or the mean of each window of `x`. The window has an extent for each spatial axis, or one for all.
 * Its options are the stride and the padding.
 * @options PoolingOptions
 */
CULVERT_API culvert_status culvert_dnn_pooling(culvert_stream stream, culvert_pooling kind, culvert_array x,
                                               const int64_t* window, size_t window_rank, culvert_options options,
                                               culvert_array* y);

/** Writes a pooling to a given array. */
CULVERT_API culvert_status culvert_dnn_pooling_into(culvert_stream stream, culvert_pooling kind, culvert_array x,
                                                    const int64_t* window, size_t window_rank, culvert_options options,
                                                    culvert_array y);

/** Makes the gradient of a pooling by its input. */
CULVERT_API culvert_status culvert_dnn_pooling_backward(culvert_stream stream, culvert_pooling kind, culvert_array x,
                                                        const int64_t* window, size_t window_rank, culvert_array dy,
                                                        culvert_options options, culvert_array* dx);

/** Writes the gradient of a pooling to a given array. */
CULVERT_API culvert_status culvert_dnn_pooling_backward_into(culvert_stream stream, culvert_pooling kind,
                                                             culvert_array x, const int64_t* window, size_t window_rank,
                                                             culvert_array dy, culvert_options options,
                                                             culvert_array dx);

/** Gives the shape of a pooling's output, which has `rank` extents. A window that would not fit whole is left out. */
CULVERT_API culvert_status culvert_dnn_pooling_shape(const int64_t* shape, size_t rank, const int64_t* window,
                                                     size_t window_rank, culvert_options options, int64_t* extents,
                                                     size_t room);

/**
 * Makes x weightsᵀ + bias, the fully connected layer. `x` is a batch along its first axis, whose other axes are
 * flattened in row-major order. `weights` is outputs×inputs, and `bias` may be null.
 * @options LinearOptions
 */
CULVERT_API culvert_status culvert_dnn_linear(culvert_stream stream, culvert_array x, culvert_array weights,
                                              culvert_array bias, culvert_options options, culvert_array* y);

/** Writes a linear layer to a given array. */
CULVERT_API culvert_status culvert_dnn_linear_into(culvert_stream stream, culvert_array x, culvert_array weights,
                                                   culvert_array bias, culvert_options options, culvert_array y);

/**
 * Makes the gradients of a linear layer by its input, its weights and its bias.
 * @record LayerGradients
 */
CULVERT_API culvert_status culvert_dnn_linear_backward(culvert_stream stream, culvert_array x, culvert_array weights,
                                                       culvert_array dy, culvert_options options, culvert_array* dx,
                                                       culvert_array* dweights, culvert_array* dbias);

/**
 * Writes the gradients of a linear layer to given arrays. Any may be null, and is then not computed.
 * @nullable dx dweights dbias
 */
CULVERT_API culvert_status culvert_dnn_linear_backward_into(culvert_stream stream, culvert_array x,
                                                            culvert_array weights, culvert_array dy,
                                                            culvert_options options, culvert_array dx,
                                                            culvert_array dweights, culvert_array dbias);

/** Gives the shape of a linear layer's output, which has two extents. The layers below keep their input's shape. */
CULVERT_API culvert_status culvert_dnn_linear_shape(const int64_t* shape, size_t rank, const int64_t* weight_shape,
                                                    size_t weight_rank, int64_t* extents, size_t room);

/**
 * Makes a function of each element of an array of any shape. NaN stays NaN.
 * @options ActivationOptions
 */
CULVERT_API culvert_status culvert_dnn_activation(culvert_stream stream, culvert_activation kind, culvert_array x,
                                                  culvert_options options, culvert_array* y);

/** Writes an activation to a given array. */
CULVERT_API culvert_status culvert_dnn_activation_into(culvert_stream stream, culvert_activation kind, culvert_array x,
                                                       culvert_options options, culvert_array y);

/** Makes the gradient of an activation, from its input `x`. */
CULVERT_API culvert_status culvert_dnn_activation_backward(culvert_stream stream, culvert_activation kind,
                                                           culvert_array x, culvert_array dy, culvert_options options,
                                                           culvert_array* dx);

/** Writes the gradient of an activation to a given array. */
CULVERT_API culvert_status culvert_dnn_activation_backward_into(culvert_stream stream, culvert_activation kind,
                                                                culvert_array x, culvert_array dy,
                                                                culvert_options options, culvert_array dx);

/** Makes exp(x) over its sum along an axis, for an array of any shape. */
CULVERT_API culvert_status culvert_dnn_softmax(culvert_stream stream, culvert_array x, int32_t axis, culvert_array* y);

/** Writes a softmax to a given array. */
CULVERT_API culvert_status culvert_dnn_softmax_into(culvert_stream stream, culvert_array x, int32_t axis,
                                                    culvert_array y);

/** Makes the gradient of a softmax, from its output `y`. */
CULVERT_API culvert_status culvert_dnn_softmax_backward(culvert_stream stream, culvert_array y, int32_t axis,
                                                        culvert_array dy, culvert_array* dx);

/** Writes the gradient of a softmax to a given array. */
CULVERT_API culvert_status culvert_dnn_softmax_backward_into(culvert_stream stream, culvert_array y, int32_t axis,
                                                             culvert_array dy, culvert_array dx);

/** Makes the logarithm of the softmax, which keeps its precision where that is tiny. */
CULVERT_API culvert_status culvert_dnn_log_softmax(culvert_stream stream, culvert_array x, int32_t axis,
                                                   culvert_array* y);

/** Writes a log-softmax to a given array. */
CULVERT_API culvert_status culvert_dnn_log_softmax_into(culvert_stream stream, culvert_array x, int32_t axis,
                                                        culvert_array y);

/** Makes the gradient of a log-softmax, from its output `y`. */
CULVERT_API culvert_status culvert_dnn_log_softmax_backward(culvert_stream stream, culvert_array y, int32_t axis,
                                                            culvert_array dy, culvert_array* dx);

/** Writes the gradient of a log-softmax to a given array. */
CULVERT_API culvert_status culvert_dnn_log_softmax_backward_into(culvert_stream stream, culvert_array y, int32_t axis,
                                                                 culvert_array dy, culvert_array dx);

/**
 * Makes the local response normalisation x / (k + alpha / size · S)^beta, where S sums the squares of the `size`
 * nearest channels. An even size reaches one channel further up than down. `x` needs no spatial axis.
 * @options LrnOptions
 */
CULVERT_API culvert_status culvert_dnn_lrn(culvert_stream stream, culvert_array x, int32_t size,
                                           culvert_options options, culvert_array* y);

/** Writes a response normalisation to a given array. */
CULVERT_API culvert_status culvert_dnn_lrn_into(culvert_stream stream, culvert_array x, int32_t size,
                                                culvert_options options, culvert_array y);

/** Makes the gradient of a response normalisation, from its input `x`. */
CULVERT_API culvert_status culvert_dnn_lrn_backward(culvert_stream stream, culvert_array x, int32_t size,
                                                    culvert_array dy, culvert_options options, culvert_array* dx);

/** Writes the gradient of a response normalisation to a given array. */
CULVERT_API culvert_status culvert_dnn_lrn_backward_into(culvert_stream stream, culvert_array x, int32_t size,
                                                         culvert_array dy, culvert_options options, culvert_array dx);

/**
 * Makes (x - mean) / sqrt(variance + epsilon) · scale + shift from given statistics, as in inference. `x` needs no
 * spatial axis. The four vectors have an element for each channel, and for a 16-bit `x` they are float32.
 * @options BatchNormOptions
 */
CULVERT_API culvert_status culvert_dnn_batch_norm(culvert_stream stream, culvert_array x, culvert_array scale,
                                                  culvert_array shift, culvert_array mean, culvert_array variance,
                                                  culvert_options options, culvert_array* y);

/** Writes a batch normalisation to a given array. */
CULVERT_API culvert_status culvert_dnn_batch_norm_into(culvert_stream stream, culvert_array x, culvert_array scale,
                                                       culvert_array shift, culvert_array mean, culvert_array variance,
                                                       culvert_options options, culvert_array y);

/**
 * Normalises a batch by its own mean and variance, which it also gives, for the backward pass. Unless they are null, it
 * moves `running_mean` and `running_variance` towards them by the momentum, the second towards the unbiased variance.
 * @record BatchNormResult A normalised batch, and the statistics that its backward pass needs.
 * @param running_mean (channel type) the running mean, which is updated
 * @param running_variance (channel type) the running variance, which is updated
 * @param mean (channel type) the batch's mean in each channel
 * @param variance (channel type) the batch's biased variance in each channel
 */
CULVERT_API culvert_status culvert_dnn_batch_norm_training(culvert_stream stream, culvert_array x, culvert_array scale,
                                                           culvert_array shift, culvert_options options,
                                                           culvert_array running_mean, culvert_array running_variance,
                                                           culvert_array* y, culvert_array* mean,
                                                           culvert_array* variance);

/** Writes a batch normalisation and its statistics to given arrays. */
CULVERT_API culvert_status culvert_dnn_batch_norm_training_into(culvert_stream stream, culvert_array x,
                                                                culvert_array scale, culvert_array shift,
                                                                culvert_options options, culvert_array running_mean,
                                                                culvert_array running_variance, culvert_array y,
                                                                culvert_array mean, culvert_array variance);

/**
 * Makes the gradients of a batch normalisation by its input, its scale and its shift, from the statistics that it used.
 * @record BatchNormGradients The gradients of a loss by a batch normalisation's inputs.
 * @param dscale (channel type) the gradient by the scale
 * @param dshift (channel type) the gradient by the shift
 */
CULVERT_API culvert_status culvert_dnn_batch_norm_backward(culvert_stream stream, culvert_array x, culvert_array scale,
                                                           culvert_array mean, culvert_array variance, culvert_array dy,
                                                           culvert_options options, culvert_array* dx,
                                                           culvert_array* dscale, culvert_array* dshift);

/**
 * Writes the gradients of a batch normalisation to given arrays. Any may be null, and is then not computed.
 * @nullable dx dscale dshift
 */
CULVERT_API culvert_status culvert_dnn_batch_norm_backward_into(culvert_stream stream, culvert_array x,
                                                                culvert_array scale, culvert_array mean,
                                                                culvert_array variance, culvert_array dy,
                                                                culvert_options options, culvert_array dx,
                                                                culvert_array dscale, culvert_array dshift);

/**
 * Brings each group of elements along the last axes to a mean of 0 and a variance of 1, and then scales and shifts
 * them.
 * @options LayerNormOptions
 * @param scale the factor of each element of a group, in the shape of those axes
 * @param shift what is added to each element of a group
 */
CULVERT_API culvert_status culvert_dnn_layer_norm(culvert_stream stream, culvert_array x, culvert_array scale,
                                                  culvert_array shift, culvert_options options, culvert_array* y);

/** Writes a layer normalisation to a given array. */
CULVERT_API culvert_status culvert_dnn_layer_norm_into(culvert_stream stream, culvert_array x, culvert_array scale,
                                                       culvert_array shift, culvert_options options, culvert_array y);

/**
 * Makes the gradients of a layer normalisation by its input, its scale and its shift.
 * @record LayerNormGradients The gradients of a loss by a layer normalisation's inputs.
 * @param dscale the gradient by the scale
 * @param dshift the gradient by the shift
 */
CULVERT_API culvert_status culvert_dnn_layer_norm_backward(culvert_stream stream, culvert_array x, culvert_array scale,
                                                           culvert_array dy, culvert_options options, culvert_array* dx,
                                                           culvert_array* dscale, culvert_array* dshift);

/**
 * Writes the gradients of a layer normalisation to given arrays. Any may be null, and is then not computed.
 * @nullable dx dscale dshift
 */
CULVERT_API culvert_status culvert_dnn_layer_norm_backward_into(culvert_stream stream, culvert_array x,
                                                                culvert_array scale, culvert_array dy,
                                                                culvert_options options, culvert_array dx,
                                                                culvert_array dscale, culvert_array dshift);

#endif
