// Convolutions through cuDNN's graph interface, which has kernels that the older one does not choose.
#include "backends/cuda/libraries/cudnn.hpp"

namespace culvert::cuda {
namespace {

constexpr int64_t most_engines = 8;
constexpr int64_t most_suggestions = 64;

// Those of x, the weights and y.
constexpr std::array<int64_t, 3> tensor_ids{1, 2, 3};

struct Descriptor : Owned<cudnnBackendDescriptor_t, CUDNN(cudnnBackendDestroyDescriptor)> {
    explicit Descriptor(cudnnBackendDescriptorType_t kind) { CUDNN(cudnnBackendCreateDescriptor)(kind, out()); }

    template <class T>
    void set(cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type, const T& value,
             int64_t count = 1) const {
        CUDNN(cudnnBackendSetAttribute)(*this, name, type, count, static_cast<const void*>(&value));
    }

    void set(cudnnBackendAttributeName_t name, const Shape& list) const {
        set(name, CUDNN_TYPE_INT64, *list.begin(), list.rank());
    }

    void set(cudnnBackendAttributeName_t name, const Descriptor& other) const {
        set(name, CUDNN_TYPE_BACKEND_DESCRIPTOR, cudnnBackendDescriptor_t{other});
    }

    /// Gives the number of elements that it wrote.
    template <class T>
    int64_t get(cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type, T& value, int64_t room = 1) const {
        int64_t count = 0;
        CUDNN(cudnnBackendGetAttribute)(*this, name, type, room, &count, static_cast<void*>(&value));
        return std::min(count, room);
    }

    /// Returns false if cuDNN lacks what it describes.
    [[nodiscard]] bool finish() const {
        return is_supported(CUDNN(cudnnBackendFinalize).attempt(*this), "cudnnBackendFinalize");
    }
};

// The names that each pass has for the same things.
struct PassNames {
    cudnnBackendDescriptorType_t kind;
    std::array<cudnnBackendAttributeName_t, 3> tensors;
    cudnnBackendAttributeName_t convolution;
    cudnnBackendAttributeName_t alpha;
    cudnnBackendAttributeName_t beta;
};

#define CULVERT_PASS_NAMES(kind, pass, x, weights, y)                                                             \
    PassNames {                                                                                                   \
        CUDNN_BACKEND_OPERATION_CONVOLUTION_##kind##_DESCRIPTOR,                                                  \
            {CUDNN_ATTR_OPERATION_CONVOLUTION_##pass##_##x, CUDNN_ATTR_OPERATION_CONVOLUTION_##pass##_##weights,  \
             CUDNN_ATTR_OPERATION_CONVOLUTION_##pass##_##y},                                                      \
            CUDNN_ATTR_OPERATION_CONVOLUTION_##pass##_CONV_DESC, CUDNN_ATTR_OPERATION_CONVOLUTION_##pass##_ALPHA, \
            CUDNN_ATTR_OPERATION_CONVOLUTION_##pass##_BETA                                                        \
    }
constexpr std::array pass_names{CULVERT_PASS_NAMES(FORWARD, FORWARD, X, W, Y),
                                CULVERT_PASS_NAMES(BACKWARD_DATA, BWD_DATA, DX, W, DY),
                                CULVERT_PASS_NAMES(BACKWARD_FILTER, BWD_FILTER, X, DW, DY)};
#undef CULVERT_PASS_NAMES

// A graph of one operation.
class OperationGraph {
public:
    OperationGraph(Operation& op, const dnn::Convolution& c) : operation_(pass_names.at(c.pass).kind) {
        const PassNames& names = pass_names.at(c.pass);
        const Type sums = sum_type(c.format.type);
        for (size_t i = 0; const Shape* shape : {&c.x, &c.weights, &c.y}) {
            const Descriptor& tensor = tensors_.at(i);
            tensor.set(CUDNN_ATTR_TENSOR_DATA_TYPE, CUDNN_TYPE_DATA_TYPE, cudnn_type(c.format.type));
            tensor.set(CUDNN_ATTR_TENSOR_DIMENSIONS, *shape);
            tensor.set(CUDNN_ATTR_TENSOR_STRIDES, c.format.packed(*shape).strides);
            tensor.set(CUDNN_ATTR_TENSOR_UNIQUE_ID, {tensor_ids.at(i)});
            tensor.set(CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, {16});
            if (!tensor.finish()) return;
            operation_.set(names.tensors.at(i++), tensor);
        }
        convolution_.set(CUDNN_ATTR_CONVOLUTION_COMP_TYPE, CUDNN_TYPE_DATA_TYPE, cudnn_type(sums));
        convolution_.set(CUDNN_ATTR_CONVOLUTION_CONV_MODE, CUDNN_TYPE_CONVOLUTION_MODE, CUDNN_CROSS_CORRELATION);
        convolution_.set(CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS, {c.x.rank() - 2});
        convolution_.set(CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS, c.windows.padding);
        convolution_.set(CUDNN_ATTR_CONVOLUTION_POST_PADDINGS, c.windows.padding);
        convolution_.set(CUDNN_ATTR_CONVOLUTION_DILATIONS, c.windows.dilation);
        convolution_.set(CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES, c.windows.stride);
        if (!convolution_.finish()) return;
        const cudnnBackendAttributeType_t factors = sums == Type::float64 ? CUDNN_TYPE_DOUBLE : CUDNN_TYPE_FLOAT;
        operation_.set(names.convolution, convolution_);
        operation_.set(names.alpha, factors, factor(sums, 1));
        operation_.set(names.beta, factors, factor(sums, 0));
        if (!operation_.finish()) return;
        graph.set(CUDNN_ATTR_OPERATIONGRAPH_HANDLE, CUDNN_TYPE_HANDLE, cudnn_handle(op));
        graph.set(CUDNN_ATTR_OPERATIONGRAPH_OPS, operation_);
        is_whole = graph.finish();
    }

private:
    std::array<Descriptor, 3> tensors_{Descriptor(CUDNN_BACKEND_TENSOR_DESCRIPTOR),
                                       Descriptor(CUDNN_BACKEND_TENSOR_DESCRIPTOR),
                                       Descriptor(CUDNN_BACKEND_TENSOR_DESCRIPTOR)};
    Descriptor convolution_{CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR};
    Descriptor operation_;

public:
    Descriptor graph{CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR};
    bool is_whole = false;
};

// Gives the engine's number, unless it would lose precision, or be compiled first.
std::optional<int64_t> sound_engine(const Descriptor& configuration, const dnn::Convolution& c) {
    const Descriptor engine(CUDNN_BACKEND_ENGINE_DESCRIPTOR);
    cudnnBackendDescriptor_t filled = engine;
    configuration.get(CUDNN_ATTR_ENGINECFG_ENGINE, CUDNN_TYPE_BACKEND_DESCRIPTOR, filled);
    std::array<cudnnBackendNumericalNote_t, 32> notes{};
    const auto is_harmless = [&](cudnnBackendNumericalNote_t note) {
        if (note == CUDNN_NUMERICAL_NOTE_TENSOR_CORE) return c.tf32 || c.format.type != Type::float32;
        return note == CUDNN_NUMERICAL_NOTE_NONDETERMINISTIC || note == CUDNN_NUMERICAL_NOTE_STRICT_NAN_PROP;
    };
    const int64_t noted =
        engine.get(CUDNN_ATTR_ENGINE_NUMERICAL_NOTE, CUDNN_TYPE_NUMERICAL_NOTE, notes, std::ssize(notes));
    std::array<cudnnBackendBehaviorNote_t, 32> habits{};
    const int64_t count =
        engine.get(CUDNN_ATTR_ENGINE_BEHAVIOR_NOTE, CUDNN_TYPE_BEHAVIOR_NOTE, habits, std::ssize(habits));
    if (!std::all_of(notes.begin(), notes.begin() + noted, is_harmless) ||
        std::count(habits.begin(), habits.begin() + count, CUDNN_BEHAVIOR_NOTE_RUNTIME_COMPILATION) > 0)
        return std::nullopt;
    int64_t number = 0;
    engine.get(CUDNN_ATTR_ENGINE_GLOBAL_INDEX, CUDNN_TYPE_INT64, number);
    return number;
}

class EnginePlan final : public dnn::Plan {
public:
    EnginePlan(std::shared_ptr<const OperationGraph> graph, std::unique_ptr<Descriptor> configuration, int64_t number)
        : graph_(std::move(graph)),
          configuration_(std::move(configuration)),
          algorithm_{CULVERT_ALGORITHM_GEMM, text("ENGINE_", number)} {}

    bool prepare(Operation& op) {
        plan_.set(CUDNN_ATTR_EXECUTION_PLAN_HANDLE, CUDNN_TYPE_HANDLE, cudnn_handle(op));
        plan_.set(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, *configuration_);
        // An engine that was suggested may still refuse, with almost any status.
        if (CUDNN(cudnnBackendFinalize).attempt(plan_) != CUDNN_STATUS_SUCCESS) return false;
        plan_.get(CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE, CUDNN_TYPE_INT64, workspace_bytes_);
        return workspace_bytes_ <= op.device().integer(CULVERT_DEVICE_FREE_MEMORY) / 4;
    }

    const dnn::Algorithm& run(Operation& op, const View& x, const View& weights, const View* bias,
                              const View& y) override {
        op.budget().require(static_cast<double>(workspace_bytes_), "the workspace of the algorithm ", algorithm_.name);
        const Block workspace = op.allocate(Type::uint8, {workspace_bytes_});
        const Descriptor arguments(CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR);
        arguments.set(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, CUDNN_TYPE_INT64, tensor_ids, 3);
        arguments.set(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, CUDNN_TYPE_VOID_PTR,
                      std::array{x.data(), weights.data(), y.data()}, 3);
        arguments.set(CUDNN_ATTR_VARIANT_PACK_WORKSPACE, CUDNN_TYPE_VOID_PTR, workspace.data());
        CUDNN(cudnnBackendFinalize)(arguments);
        CUDNN(cudnnBackendExecute)(cudnn_handle(op), plan_, arguments);
        if (bias != nullptr) evaluate(op, Expression(y) + dnn::along_channels(*bias, y.rank()), y);
        return algorithm_;
    }

private:
    std::shared_ptr<const OperationGraph> graph_;
    std::unique_ptr<Descriptor> configuration_;
    Descriptor plan_{CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR};
    int64_t workspace_bytes_ = 0;
    dnn::Algorithm algorithm_;
};

}  // namespace

std::vector<std::unique_ptr<dnn::Plan>> plan_engines(Operation& op, const dnn::Convolution& convolution) {
    std::vector<std::unique_ptr<dnn::Plan>> plans;
    const auto graph = std::make_shared<const OperationGraph>(op, convolution);
    if (!graph->is_whole) return plans;
    const Descriptor heuristics(CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR);
    heuristics.set(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH, graph->graph);
    heuristics.set(CUDNN_ATTR_ENGINEHEUR_MODE, CUDNN_TYPE_HEUR_MODE, CUDNN_HEUR_MODE_A);
    if (!heuristics.finish()) return plans;
    std::array<std::unique_ptr<Descriptor>, most_suggestions> configurations;
    std::array<cudnnBackendDescriptor_t, most_suggestions> filled{};
    for (size_t i = 0; i < filled.size(); ++i)
        filled.at(i) = *(configurations.at(i) = std::make_unique<Descriptor>(CUDNN_BACKEND_ENGINECFG_DESCRIPTOR));
    const int64_t count =
        heuristics.get(CUDNN_ATTR_ENGINEHEUR_RESULTS, CUDNN_TYPE_BACKEND_DESCRIPTOR, filled, most_suggestions);
    for (int64_t i = 0; i < count && std::ssize(plans) < most_engines; ++i) {
        const std::optional<int64_t> number = sound_engine(*configurations.at(i), convolution);
        if (!number) continue;
        auto plan = std::make_unique<EnginePlan>(graph, std::move(configurations.at(i)), *number);
        if (plan->prepare(op)) plans.push_back(std::move(plan));
    }
    return plans;
}

}  // namespace culvert::cuda
