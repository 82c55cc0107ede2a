// Calls into cuDNN. Its older interface is deprecated, but only that offers FFT, and none of it is seen outside the
// back end.
#pragma once

#include <cudnn.h>

#include "backends/cuda/device/queue.hpp"
#include "dnn/backend.hpp"

namespace culvert::cuda {

struct Cudnn {
    static VendorLibrary& library(cudnnStatus_t status);
    [[noreturn]] static void raise(cudnnStatus_t status, const char* routine);
};

#define CUDNN(name) (::culvert::Routine<::culvert::cuda::Cudnn, #name, decltype(::name)>{})

/// Whether a call succeeded. Any failure but cuDNN's lack of something is an error.
bool is_supported(cudnnStatus_t status, const char* routine);

cudnnDataType_t cudnn_type(Type type);

/// 0 or 1, as cuDNN takes a factor for tensors of a type.
inline Element factor(Type type, double value) { return Element::of(sum_type(type), value); }

struct TensorDescriptor : Owned<cudnnTensorDescriptor_t, CUDNN(cudnnDestroyTensorDescriptor)> {
    /// The shape has four or five axes.
    TensorDescriptor(dnn::Format format, const Shape& shape);
};

/// A list in cuDNN's integers.
inline std::vector<int> integers(const Shape& list) { return {list.begin(), list.end()}; }

inline cudnnTensorFormat_t tensor_format(dnn::Format format) {
    return format.channels_last ? CUDNN_TENSOR_NHWC : CUDNN_TENSOR_NCHW;
}

/// A queue's cuDNN handle, on its stream.
cudnnHandle_t cudnn_handle(Operation& op);

std::unique_ptr<dnn::Plan> plan_convolution(Operation& op, const dnn::Convolution& convolution);

/// The engines of cuDNN's graph interface that keep full precision, from the one that it expects to be fastest.
std::vector<std::unique_ptr<dnn::Plan>> plan_engines(Operation& op, const dnn::Convolution& convolution);

/// Null unless Culvert's own kernel can do it, and is the faster.
std::unique_ptr<dnn::Plan> plan_thin_convolution(Operation& op, const dnn::Convolution& convolution);

}  // namespace culvert::cuda
