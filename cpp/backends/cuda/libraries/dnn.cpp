#include "backends/cuda/libraries/cudnn.hpp"
#include "backends/cuda/libraries/libraries.hpp"
#include "backends/cuda/toolkit/install.hpp"
#include "dnn/reductions.hpp"

namespace culvert::cuda {
namespace {

TensorDescriptor folded(const View& x) { return {{false, x.type}, {x.shape[0], x.shape[1], x.shape[2], 1}}; }

// With nothing after the channels, the batch is best described as the height of one picture.
TensorDescriptor batch_of(const View& x) {
    return x.shape[2] > 1 ? folded(x) : TensorDescriptor({true, x.type}, {1, x.shape[1], x.shape[0], 1});
}

TensorDescriptor per_channel(const View& vector) { return {{false, vector.type}, {1, vector.size(), 1, 1}}; }

cudnnSoftmaxAlgorithm_t softmax_kind(bool logarithm) { return logarithm ? CUDNN_SOFTMAX_LOG : CUDNN_SOFTMAX_ACCURATE; }

// cuDNN gives a line of neighbours to a block, and any other line to one thread.
bool has_long_lines(const View& x) { return x.shape[1] > (x.shape[2] == 1 ? 65536 : 512); }

// Each of its threads adds a value from every item of the batch, or hundreds from each large picture.
bool has_long_channels(const View& x) { return x.shape[0] * x.shape[2] > int64_t{1} << 20 || x.shape[0] > 16384; }

class CudaDnn final : public dnn::Routines {
public:
    explicit CudaDnn(CudaQueue& queue) : binding_(queue) {
        // cuDNN's builds for each CUDA have the same file names, and one aborts if its own cuBLAS is absent.
        const size_t built_for = cudnn().function<size_t()>("cudnnGetCudartVersion")() / 1000;
        if (built_for != CUDA_VERSION / 1000) {
            fail(CULVERT_UNAVAILABLE, cudnn().path(), " is cuDNN for CUDA ", built_for, "; install cuDNN 9 for CUDA ",
                 CUDA_VERSION / 1000);
        }
        CUDNN(cudnnCreate)(handle_.out());
    }

    cudnnHandle_t handle() {
        binding_.refresh([&](CUstream stream) { CUDNN(cudnnSetStream)(handle_, stream); });
        return handle_;
    }

    std::unique_ptr<dnn::Plan> plan(Operation& op, const dnn::Convolution& convolution) override {
        auto own = plan_thin_convolution(op, convolution);
        return own ? std::move(own) : plan_convolution(op, convolution);
    }

    // The passes to the output and to the input add in order. That to the weights often shares a sum among blocks. A
    // 16-bit result has fewer digits to lose.
    [[nodiscard]] int64_t reach(const dnn::Convolution& convolution) const override {
        const int64_t terms = convolution.pass == CULVERT_PASS_BACKWARD_WEIGHTS ? 65536 : 8192;
        return is_half(convolution.format.type) || convolution.tf32 ? 4 * terms : terms;
    }

    [[nodiscard]] Type working_type(Type type) const override { return type == Type::bfloat16 ? Type::float32 : type; }

    void softmax(Operation& op, bool logarithm, const View& x, const View& y) override {
        if (has_long_lines(x)) return dnn::by_reductions::softmax(op, logarithm, x, y);
        const TensorDescriptor tensor = folded(x);
        CUDNN(cudnnSoftmaxForward)(handle(), softmax_kind(logarithm), CUDNN_SOFTMAX_MODE_CHANNEL,
                                   factor(x.type, 1).data(), tensor, x.data(), factor(x.type, 0).data(), tensor,
                                   y.data());
    }

    void softmax_backward(Operation& op, bool logarithm, const View& y, const View& dy, const View& dx) override {
        if (has_long_lines(y)) return dnn::by_reductions::softmax_backward(op, logarithm, y, dy, dx);
        const TensorDescriptor tensor = folded(y);
        CUDNN(cudnnSoftmaxBackward)(handle(), softmax_kind(logarithm), CUDNN_SOFTMAX_MODE_CHANNEL,
                                    factor(y.type, 1).data(), tensor, y.data(), tensor, dy.data(),
                                    factor(y.type, 0).data(), tensor, dx.data());
    }

    // cuDNN gives the variance itself only as a running statistic, which is unbiased and is blended with what was
    // there.
    void batch_norm(Operation& op, const View& x, const dnn::Statistics& found, const View& shift,
                    const View& y) override {
        if (has_long_channels(x)) return dnn::by_reductions::batch_norm(op, x, found, shift, y);
        const TensorDescriptor tensor = batch_of(x);
        clear(op, found.mean);
        clear(op, found.variance);
        CUDNN(cudnnBatchNormalizationForwardTraining)(
            handle(), CUDNN_BATCHNORM_SPATIAL, factor(x.type, 1).data(), factor(x.type, 0).data(), tensor, x.data(),
            tensor, y.data(), per_channel(shift), found.scale.data(), shift.data(), 1, found.mean.data(),
            found.variance.data(), found.epsilon, nullptr, nullptr);
        const auto count = static_cast<double>(x.shape[0] * x.shape[2]);
        evaluate(op, Expression(found.variance) * ((count - 1) / count), found.variance);
    }

    void batch_norm_backward(Operation& op, const View& x, const dnn::Statistics& used, const View& dy, const View& dx,
                             const View& dscale, const View& dshift) override {
        if (has_long_channels(x)) return dnn::by_reductions::batch_norm_backward(op, x, used, dy, dx, dscale, dshift);
        const TensorDescriptor tensor = batch_of(x);
        const Element one = factor(x.type, 1);
        const Element zero = factor(x.type, 0);
        const Block inverses = dnn::inverse_deviations(op, used.variance, used.epsilon);
        CUDNN(cudnnBatchNormalizationBackward)(handle(), CUDNN_BATCHNORM_SPATIAL, one.data(), zero.data(), one.data(),
                                               zero.data(), tensor, x.data(), tensor, dy.data(), tensor, dx.data(),
                                               per_channel(dscale), used.scale.data(), dscale.data(), dshift.data(),
                                               used.epsilon, used.mean.data(), inverses.data());
    }

private:
    Binding binding_;
    Owned<cudnnHandle_t, CUDNN(cudnnDestroy)> handle_;
};

}  // namespace

VendorLibrary& cudnn() {
    static auto* const library = new VendorLibrary({
        .name = "cuDNN",
        .files = {"libcudnn.so.9"},
        .version = [] { return version_from(CUDNN(cudnnGetProperty)); },
        .remedy = "install all of cuDNN 9 for CUDA 13, or add its folder to CULVERT_LIBRARY_PATH",
        .needs = {&library_of(cublasStatus_t{}), &library_of(nvrtcResult{})},
        .built_with = text(CUDNN_MAJOR, ".", CUDNN_MINOR, ".", CUDNN_PATCHLEVEL),
        .parts = {"libcudnn_graph.so.9", "libcudnn_ops.so.9", "libcudnn_cnn.so.9", "libcudnn_heuristic.so.9",
                  "libcudnn_engines_precompiled.so.9", "libcudnn_engines_runtime_compiled.so.9"},
        .locate = search_beside_toolkit,
    });
    return *library;
}

VendorLibrary& Cudnn::library(cudnnStatus_t /*status*/) { return cudnn(); }

void Cudnn::raise(cudnnStatus_t status, const char* routine) {
    const bool out_of_memory = status == CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED ||
                               status == CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED;
    Error error = vendor_error(status, cudnn().function<const char*(cudnnStatus_t)>("cudnnGetErrorString")(status),
                               routine, out_of_memory);
    if (CUDNN_STATUS_CATEGORY(status) == CUDNN_STATUS_NOT_SUPPORTED) error.status = CULVERT_UNSUPPORTED;
    if (status == CUDNN_STATUS_SUBLIBRARY_VERSION_MISMATCH || status == CUDNN_STATUS_SUBLIBRARY_LOADING_FAILED)
        error.status = CULVERT_UNAVAILABLE;
    std::array<char, 256> detail{};
    cudnn().function<void(char*, size_t)>("cudnnGetLastErrorString")(detail.data(), detail.size() - 1);
    if (detail[0] != '\0') error.message += text(": ", detail.data());
    raise_from_library(std::move(error), routine);
}

cudnnDataType_t cudnn_type(Type type) {
    if (is_half(type)) return type == Type::float16 ? CUDNN_DATA_HALF : CUDNN_DATA_BFLOAT16;
    return type == Type::float32 ? CUDNN_DATA_FLOAT : CUDNN_DATA_DOUBLE;
}

TensorDescriptor::TensorDescriptor(dnn::Format format, const Shape& shape) {
    CUDNN(cudnnCreateTensorDescriptor)(out());
    CUDNN(cudnnSetTensorNdDescriptor)(*this, cudnn_type(format.type), shape.rank(), integers(shape).data(),
                                      integers(format.packed(shape).strides).data());
}

cudnnHandle_t cudnn_handle(Operation& op) { return static_cast<CudaDnn&>(op.backend<dnn::Routines>()).handle(); }

std::unique_ptr<Extension> make_dnn(Queue& queue) { return std::make_unique<CudaDnn>(static_cast<CudaQueue&>(queue)); }

}  // namespace culvert::cuda
