#include "backends/cpu/backend.hpp"
#include "backends/cpu/onednn.hpp"

namespace culvert::cpu {
namespace {

// For each pass, what oneDNN calls x, the weights and y, and which of those it writes.
constexpr std::array<std::array<int, 3>, 3> roles{{{DNNL_ARG_SRC, DNNL_ARG_WEIGHTS, DNNL_ARG_DST},
                                                   {DNNL_ARG_DIFF_SRC, DNNL_ARG_WEIGHTS, DNNL_ARG_DIFF_DST},
                                                   {DNNL_ARG_SRC, DNNL_ARG_DIFF_WEIGHTS, DNNL_ARG_DIFF_DST}}};
constexpr std::array<size_t, 3> written{2, 0, 1};

// Groups are an axis of their own in the weights.
std::array<View, 3> plain_tensors(const dnn::Convolution& c) {
    View weights = c.format.packed(c.weights);
    if (c.groups > 1) {
        weights.shape[0] /= c.groups;
        weights.strides.insert(0, weights.shape[0] * weights.strides[0]);
        weights.shape.insert(0, c.groups);
    }
    return {c.format.packed(c.x), weights, c.format.packed(c.y)};
}

std::shared_ptr<Primitive> find_primitive(const dnn::Convolution& c, const Primitive::Filter& suits) {
    const auto [x_view, weights_view, y_view] = plain_tensors(c);
    const Arrangement x(x_view, true);
    const Arrangement weights(weights_view, true);
    const Arrangement y(y_view, true);
    const Arrangement bias(View::packed(Type::float32, {c.y[1]}));
    // oneDNN counts the gaps of a dilation.
    Shape gaps = c.windows.dilation;
    for (int axis = 0; axis < gaps.rank(); ++axis) --gaps[axis];
    const int64_t* stride = c.windows.stride.begin();
    const int64_t* padding = c.windows.padding.begin();
    const auto forward = [&](dnnl_primitive_desc_t* made, const_dnnl_primitive_attr_t attributes) {
        return DNNL(dnnl_convolution_forward_primitive_desc_create)
            .attempt(made, engine(), dnnl_forward_training, dnnl_convolution_direct, x, weights,
                     c.biased ? dnnl_memory_desc_t{bias} : nullptr, y, stride, gaps.begin(), padding, padding,
                     attributes);
    };
    if (c.pass == CULVERT_PASS_FORWARD) return Primitive::find(forward, suits);
    // The search goes on using the hint after the first description.
    Primitive::Description hint;
    return Primitive::find(
        [&](dnnl_primitive_desc_t* made, const_dnnl_primitive_attr_t attributes) {
            if (const dnnl_status_t status = forward(hint.out(), attributes); status != dnnl_success) return status;
            if (c.pass == CULVERT_PASS_BACKWARD_INPUT) {
                return DNNL(dnnl_convolution_backward_data_primitive_desc_create)
                    .attempt(made, engine(), dnnl_convolution_direct, x, weights, y, stride, gaps.begin(), padding,
                             padding, hint, attributes);
            }
            return DNNL(dnnl_convolution_backward_weights_primitive_desc_create)
                .attempt(made, engine(), dnnl_convolution_direct, x, weights, nullptr, y, stride, gaps.begin(), padding,
                         padding, hint, attributes);
        },
        suits);
}

// oneDNN is fastest in layouts of its own, so each tensor that lies otherwise is reordered on its way in or out.
class OnednnPlan final : public dnn::Plan {
public:
    OnednnPlan(const dnn::Convolution& c, std::shared_ptr<Primitive> primitive, dnn::Algorithm algorithm)
        : pass_(c.pass), primitive_(std::move(primitive)), algorithm_(std::move(algorithm)) {
        for (size_t i = 0; const View& view : plain_tensors(c)) {
            const Arrangement plain(view);
            std::array<const_dnnl_memory_desc_t, 2> ends{plain, primitive_->arrangement(roles.at(pass_)[i])};
            if (i == written.at(pass_)) std::swap(ends[0], ends[1]);
            if (onednn().function<decltype(dnnl_memory_desc_equal)>("dnnl_memory_desc_equal")(ends[0], ends[1]) == 0) {
                reorders_[i] =
                    required(Primitive::find([&](dnnl_primitive_desc_t* made, const_dnnl_primitive_attr_t attributes) {
                                 return DNNL(dnnl_reorder_primitive_desc_create)
                                     .attempt(made, ends[0], engine(), ends[1], engine(), attributes);
                             }),
                             "reordering");
            }
            ++i;
        }
    }

    const dnn::Algorithm& run(Operation& op, const View& x, const View& weights, const View* bias,
                              const View& y) override {
        const std::array given{x.data(), weights.data(), y.data()};
        const size_t result = written.at(pass_);
        std::array<Block, 3> own;
        Primitive::Arguments arguments;
        for (size_t i = 0; i < 3; ++i) {
            const int role = roles.at(pass_)[i];
            if (reorders_[i]) own[i] = op.allocate(Type::uint8, {primitive_->bytes(role)});
            if (reorders_[i] && i != result)
                reorders_[i]->run(op, {{DNNL_ARG_FROM, given[i]}, {DNNL_ARG_TO, own[i].data()}});
            arguments.emplace_back(role, reorders_[i] ? own[i].data() : given[i]);
        }
        if (bias != nullptr) arguments.emplace_back(DNNL_ARG_BIAS, bias->data());
        primitive_->run(op, std::move(arguments));
        if (reorders_[result])
            reorders_[result]->run(op, {{DNNL_ARG_FROM, own[result].data()}, {DNNL_ARG_TO, given[result]}});
        return algorithm_;
    }

private:
    culvert_pass pass_;
    std::shared_ptr<Primitive> primitive_;
    dnn::Algorithm algorithm_;
    std::array<std::shared_ptr<Primitive>, 3> reorders_;
};

}  // namespace

std::unique_ptr<dnn::Plan> plan_convolution(const dnn::Convolution& convolution) {
    const culvert_algorithm wanted = convolution.algorithm;
    if (convolution.format.type != Type::float32 || wanted == CULVERT_ALGORITHM_FFT ||
        wanted == CULVERT_ALGORITHM_WINOGRAD)
        return nullptr;
    const auto kind_of = [](const std::string& name) {
        return name.find("gemm") != std::string::npos ? CULVERT_ALGORITHM_GEMM : CULVERT_ALGORITHM_DIRECT;
    };
    const auto primitive = find_primitive(convolution, [&](const std::string& name) {
        return wanted == CULVERT_ALGORITHM_AUTO || kind_of(name) == wanted;
    });
    if (!primitive) return nullptr;
    return std::make_unique<OnednnPlan>(convolution, primitive,
                                        dnn::Algorithm{kind_of(primitive->name()), primitive->name()});
}

}  // namespace culvert::cpu
