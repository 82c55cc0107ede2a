#include "backends/cuda/libraries/cudnn.hpp"

namespace culvert::cuda {
namespace {

struct Known {
    const char* name;
    culvert_algorithm kind;
    bool deterministic = true;
};

// For each pass, in the order of cuDNN's numbers.
const std::vector<Known>& known_algorithms(culvert_pass pass) {
    constexpr auto gemm = CULVERT_ALGORITHM_GEMM;
    constexpr Known fft{"FFT", CULVERT_ALGORITHM_FFT};
    constexpr Known tiling{"FFT_TILING", CULVERT_ALGORITHM_FFT};
    constexpr Known fused{"WINOGRAD", CULVERT_ALGORITHM_WINOGRAD};
    constexpr Known nonfused{"WINOGRAD_NONFUSED", CULVERT_ALGORITHM_WINOGRAD};
    static const auto& all = *new std::array<std::vector<Known>, 3>{{
        {{"IMPLICIT_GEMM", gemm},
         {"IMPLICIT_PRECOMP_GEMM", gemm},
         {"GEMM", gemm},
         {"DIRECT", CULVERT_ALGORITHM_DIRECT},
         fft,
         tiling,
         fused,
         nonfused},
        {{"ALGO_0", gemm, false}, {"ALGO_1", gemm}, fft, tiling, fused, nonfused},
        {{"ALGO_0", gemm, false}, {"ALGO_1", gemm}, fft, {"ALGO_3", gemm, false}, fused, nonfused, tiling},
    }};
    return all.at(pass);
}

// An enumeration that becomes that of whichever pass a routine belongs to.
struct AlgorithmNumber {
    template <class T>
    operator T() const {  // NOLINT(google-explicit-constructor)
        return static_cast<T>(value);
    }

    int value;
};

class CudnnPlan final : public dnn::Plan {
public:
    CudnnPlan(Operation& op, const dnn::Convolution& c) : pass_(c.pass), x_(c.format, c.x), y_(c.format, c.y) {
        const Type type = c.format.type;
        CUDNN(cudnnCreateFilterDescriptor)(weights_.out());
        CUDNN(cudnnSetFilterNdDescriptor)(weights_, cudnn_type(type), tensor_format(c.format), c.weights.rank(),
                                          integers(c.weights).data());
        CUDNN(cudnnCreateConvolutionDescriptor)(convolution_.out());
        CUDNN(cudnnSetConvolutionNdDescriptor)(convolution_, c.x.rank() - 2, integers(c.windows.padding).data(),
                                               integers(c.windows.stride).data(), integers(c.windows.dilation).data(),
                                               CUDNN_CROSS_CORRELATION, cudnn_type(sum_type(type)));
        CUDNN(cudnnSetConvolutionGroupCount)(convolution_, static_cast<int>(c.groups));
        // cuDNN's default math allows TF32.
        const cudnnMathType_t for_floats = c.tf32 || type == Type::float64 ? CUDNN_DEFAULT_MATH : CUDNN_FMA_MATH;
        CUDNN(cudnnSetConvolutionMathType)(convolution_, is_half(type) ? CUDNN_TENSOR_OP_MATH : for_floats);
        find_candidates(op, c);
    }

    [[nodiscard]] bool fits() const { return !candidates_.empty(); }

    const dnn::Algorithm& run(Operation& op, const View& x, const View& weights, const View* bias,
                              const View& y) override {
        for (const Candidate& candidate : candidates_) {
            try {
                op.budget().require(static_cast<double>(candidate.workspace), "the workspace of the algorithm ",
                                    candidate.algorithm.name);
                launch(op, candidate, op.allocate(Type::uint8, {candidate.workspace}), x, weights, y);
            } catch (const Error& error) {
                const bool another_may_do = error.status == CULVERT_OVER_BUDGET ||
                                            error.status == CULVERT_OUT_OF_MEMORY ||
                                            error.status == CULVERT_UNSUPPORTED;
                if (another_may_do && &candidate != &candidates_.back()) continue;
                throw;
            }
            if (bias != nullptr) evaluate(op, Expression(y) + dnn::along_channels(*bias, y.rank()), y);
            return candidate.algorithm;
        }
        fail(CULVERT_INTERNAL_ERROR, "a plan has no algorithm");
    }

private:
    struct Candidate {
        AlgorithmNumber number;
        int64_t workspace;
        dnn::Algorithm algorithm;
    };

    // Calls one of three routines with the handle and the descriptors in the order of the pass, and then the rest.
    cudnnStatus_t for_pass(Operation& op, auto forward, auto by_input, auto by_weights, auto... rest) const {
        if (pass_ == CULVERT_PASS_FORWARD)
            return forward.attempt(cudnn_handle(op), x_, weights_, convolution_, y_, rest...);
        if (pass_ == CULVERT_PASS_BACKWARD_INPUT)
            return by_input.attempt(cudnn_handle(op), weights_, y_, convolution_, x_, rest...);
        return by_weights.attempt(cudnn_handle(op), x_, y_, convolution_, weights_, rest...);
    }

    // cuDNN's numbers, from the one that it expects to be fastest.
    std::vector<int> ranking(Operation& op) const {
        // The three passes' records differ only in the type of their first field.
        std::array<cudnnConvolutionFwdAlgoPerf_t, 16> records{};
        static_assert(sizeof records[0] == sizeof(cudnnConvolutionBwdDataAlgoPerf_t) &&
                      sizeof records[0] == sizeof(cudnnConvolutionBwdFilterAlgoPerf_t));
        int count = 0;
        const cudnnStatus_t status = for_pass(op, CUDNN(cudnnGetConvolutionForwardAlgorithm_v7),
                                              CUDNN(cudnnGetConvolutionBackwardDataAlgorithm_v7),
                                              CUDNN(cudnnGetConvolutionBackwardFilterAlgorithm_v7),
                                              static_cast<int>(records.size()), &count, Address(records.data()));
        std::vector<int> numbers;
        const auto add = [&](int number) {
            if (number < std::ssize(known_algorithms(pass_)) && std::ranges::count(numbers, number) == 0)
                numbers.push_back(number);
        };
        for (int i = 0; is_supported(status, "cuDNN's ranking of algorithms") && i < count; ++i)
            add(records.at(i).algo);
        for (int number = 0; number < std::ssize(known_algorithms(pass_)); ++number) add(number);
        return numbers;
    }

    void find_candidates(Operation& op, const dnn::Convolution& c) {
        const culvert_algorithm wanted = c.algorithm == CULVERT_ALGORITHM_AUTO ? CULVERT_ALGORITHM_GEMM : c.algorithm;
        for (const int number : ranking(op)) {
            const Known& known = known_algorithms(pass_)[number];
            if (known.kind != wanted || (c.deterministic && !known.deterministic)) continue;
            size_t bytes = 0;
            const cudnnStatus_t status = for_pass(
                op, CUDNN(cudnnGetConvolutionForwardWorkspaceSize), CUDNN(cudnnGetConvolutionBackwardDataWorkspaceSize),
                CUDNN(cudnnGetConvolutionBackwardFilterWorkspaceSize), AlgorithmNumber{number}, &bytes);
            if (is_supported(status, "cuDNN's measure of a workspace"))
                candidates_.push_back({{number}, static_cast<int64_t>(bytes), {known.kind, known.name}});
        }
        // What would crowd the device is a last resort. The choice of a deterministic one must not depend on the
        // moment.
        const int64_t room =
            op.device().integer(c.deterministic ? CULVERT_DEVICE_TOTAL_MEMORY : CULVERT_DEVICE_FREE_MEMORY) / 4;
        std::ranges::stable_partition(candidates_,
                                      [&](const Candidate& candidate) { return candidate.workspace <= room; });
    }

    void launch(Operation& op, const Candidate& candidate, const View& workspace, const View& x, const View& weights,
                const View& y) const {
        const auto call = [&](auto routine, const auto& first, const View& a, const auto& second, const View& b,
                              const auto& written, const View& result) {
            routine(cudnn_handle(op), factor(x.type, 1).data(), first, a.data(), second, b.data(), convolution_,
                    candidate.number, workspace.data(), workspace.bytes(), factor(x.type, 0).data(), written,
                    result.data());
        };
        if (pass_ == CULVERT_PASS_FORWARD) return call(CUDNN(cudnnConvolutionForward), x_, x, weights_, weights, y_, y);
        if (pass_ == CULVERT_PASS_BACKWARD_INPUT)
            return call(CUDNN(cudnnConvolutionBackwardData), weights_, weights, y_, y, x_, x);
        call(CUDNN(cudnnConvolutionBackwardFilter), x_, x, y_, y, weights_, weights);
    }

    culvert_pass pass_;
    TensorDescriptor x_;
    TensorDescriptor y_;
    Owned<cudnnFilterDescriptor_t, CUDNN(cudnnDestroyFilterDescriptor)> weights_;
    Owned<cudnnConvolutionDescriptor_t, CUDNN(cudnnDestroyConvolutionDescriptor)> convolution_;
    std::vector<Candidate> candidates_;
};

}  // namespace

std::unique_ptr<dnn::Plan> plan_convolution(Operation& op, const dnn::Convolution& convolution) {
    auto plan = std::make_unique<CudnnPlan>(op, convolution);
    return plan->fits() ? std::move(plan) : nullptr;
}

}  // namespace culvert::cuda
