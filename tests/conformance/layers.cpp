#include "layers.hpp"

namespace {

using SharedOptions = std::shared_ptr<const Options>;

SharedOptions new_options() {
    return std::make_shared<const Options>(std::initializer_list<std::pair<culvert_option, int64_t>>{});
}

}  // namespace

// One output, into a given array or a new one.
#define ONE(name, output, ...)                                                    \
    ((output) != nullptr ? culvert_dnn_##name##_into(stream, __VA_ARGS__, output) \
                         : culvert_dnn_##name(stream, __VA_ARGS__, &(output)))
#define THREE(name, outputs, ...)                                                                   \
    ((outputs)[0] != nullptr || (outputs)[1] != nullptr                                             \
         ? culvert_dnn_##name##_into(stream, __VA_ARGS__, (outputs)[0], (outputs)[1], (outputs)[2]) \
         : culvert_dnn_##name(stream, __VA_ARGS__, &(outputs)[0], &(outputs)[1], &(outputs)[2]))

Tensor Layers::tensor(const Extents& shape) {
    Tensor made(shape);
    const auto count = std::ssize(made.values);
    for (int64_t i = 0; i < count; ++i)
        made.values[i] = (2 * i - count + 0.5L) / std::bit_ceil(static_cast<uint64_t>(count));
    std::ranges::shuffle(made.values, generator);
    return made;
}

culvert_array Layers::put(culvert_type type, const Tensor& tensor) {
    const auto rank = std::ssize(tensor.shape);
    const bool half = type == CULVERT_FLOAT16 || type == CULVERT_BFLOAT16;
    const int choice = below(half ? 4 : 5);
    if (choice == 4) return place(type, tensor.shape, tensor.numbers(), any_placement());
    Extents stored = tensor.shape;
    Extents axes(rank);
    std::iota(axes.begin(), axes.end(), 0);
    if (choice >= 2 && rank > 2) {
        std::rotate(stored.begin() + 1, stored.begin() + 2, stored.end());
        std::rotate(axes.begin() + 1, axes.end() - 1, axes.end());
    }
    culvert_array memory = half ? create(type, stored) : place(type, stored, Numbers(tensor.values.size()));
    culvert_array view = get(culvert_array_transpose, memory, axes.data(), axes.size());
    ok(culvert_array_convert_into(stream, place(half ? CULVERT_FLOAT32 : type, tensor.shape, tensor.numbers()), view));
    return view;
}

Arrays Layers::put_inputs(culvert_type type, const Layer& layer) {
    Arrays arrays;
    for (const Tensor& input : layer.inputs)
        arrays.push_back(put(
            layer.float32_vectors && !arrays.empty() ? std::max<culvert_type>(type, CULVERT_FLOAT32) : type, input));
    return arrays;
}

Extents Layers::any_shape(int least_spatial) {
    Extents shape{1 + below(3), std::array{1, 2, 3, 8, 17}[below(5)]};
    const int axes = least_spatial + below(4 - least_spatial);
    for (int axis = 0; axis < axes; ++axis) shape.push_back(1 + below(axes == 3 ? 4 : 7));
    return shape;
}

Geometry Layers::any_geometry(Extents& shape, bool pooling, const Options& options) {
    Geometry g;
    for (size_t axis = 2; axis < shape.size(); ++axis) {
        g.window.push_back(1 + below(3));
        g.stride.push_back(1 + below(3));
        g.padding.push_back(below(pooling ? static_cast<int32_t>(g.window.back()) : 3));
        g.dilation.push_back(pooling ? 1 : 1 + below(2));
        shape[axis] = std::max(shape[axis], (g.window.back() - 1) * g.dilation.back() + 1 - 2 * g.padding.back());
    }
    ok(culvert_options_set_integers(options, CULVERT_OPTION_STRIDE, g.stride.data(), g.stride.size()));
    ok(culvert_options_set_integers(options, CULVERT_OPTION_PADDING, g.padding.data(), g.padding.size()));
    if (!pooling)
        ok(culvert_options_set_integers(options, CULVERT_OPTION_DILATION, g.dilation.data(), g.dilation.size()));
    return g;
}

Layer Layers::any_convolution() {
    const SharedOptions o = new_options();
    Extents shape = any_shape(1);
    const Geometry g = any_geometry(shape, false, *o);
    const int64_t groups = std::array<int64_t, 4>{1, 1, 2, 8}[below(4)];
    Extents filter{groups * (1 + below(3)), groups > 2 ? 1 : shape[1]};
    shape[1] = filter[1] * groups;
    filter.insert(filter.end(), g.window.begin(), g.window.end());
    ok(culvert_options_set_integer(*o, CULVERT_OPTION_GROUPS, groups));
    ok(culvert_options_set_integer(*o, CULVERT_OPTION_DETERMINISTIC, below(2)));
    Extents predicted(shape.size());
    ok(culvert_dnn_convolution_shape(shape.data(), shape.size(), filter.data(), filter.size(), *o, predicted.data(),
                                     predicted.size()));
    EXPECT_EQ(predicted, g.output(shape, filter[0]));
    return {{tensor(shape), tensor(filter), tensor({filter[0]})},
            [=](const Tensors& in) { return reference::convolution(in[0], in[1], in[2], g, groups); },
            [=, this](const Arrays& in, culvert_array& y) { return ONE(convolution, y, in[0], in[1], in[2], *o); },
            [=, this](const Arrays& in, culvert_array, culvert_array dy, Arrays& out) {
                return THREE(convolution_backward, out, in[0], in[1], dy, *o);
            }};
}

Layer Layers::any_batch_norm(bool training) {
    Extents shape = any_shape(0);
    ++shape[0];
    const long double epsilon = 1 / 64.0L;
    const SharedOptions o = new_options();
    const SharedOptions backward = new_options();
    for (const auto& options : {o, backward}) ok(culvert_options_set_real(*options, CULVERT_OPTION_EPSILON, epsilon));
    ok(culvert_options_set_integer(*backward, CULVERT_OPTION_FIXED_STATISTICS, training ? 0 : 1));
    std::pair given{tensor({shape[1]}), tensor({shape[1]})};
    for (long double& variance : given.second.values) variance += 1;
    const auto used = std::make_shared<std::array<culvert_array, 2>>();
    const auto forward = [=, this](const Arrays& in, culvert_array& y) {
        auto& [mean, variance] = *used;
        const auto type = static_cast<culvert_type>(get(culvert_array_integer, in[1], CULVERT_ARRAY_TYPE));
        mean = put(type, given.first);
        variance = put(type, given.second);
        if (!training) return ONE(batch_norm, y, in[0], in[1], in[2], mean, variance, *o);
        if (y != nullptr)
            return culvert_dnn_batch_norm_training_into(stream, in[0], in[1], in[2], *o, nullptr, nullptr, y, mean,
                                                        variance);
        return culvert_dnn_batch_norm_training(stream, in[0], in[1], in[2], *o, nullptr, nullptr, &y, &mean, &variance);
    };
    return {{tensor(shape), tensor({shape[1]}), tensor({shape[1]})},
            [=](const Tensors& in) {
                return reference::batch_norm(in[0], in[1], in[2], training ? reference::statistics(in[0]) : given,
                                             epsilon);
            },
            forward,
            [=, this](const Arrays& in, culvert_array, culvert_array dy, Arrays& out) {
                return THREE(batch_norm_backward, out, in[0], in[1], (*used)[0], (*used)[1], dy, *backward);
            },
            true};
}

Layer Layers::any_layer(int kind) {
    if (kind == 0) return any_convolution();
    if (kind >= 6) return any_batch_norm(kind == 6);
    const SharedOptions o = new_options();
    Extents shape = any_shape(kind == 1 ? 1 : 0);
    if (kind == 1) {
        const culvert_pooling how = below(3);
        const Geometry g = any_geometry(shape, true, *o);
        Extents predicted(shape.size());
        ok(culvert_dnn_pooling_shape(shape.data(), shape.size(), g.window.data(), g.window.size(), *o, predicted.data(),
                                     predicted.size()));
        EXPECT_EQ(predicted, g.output(shape, shape[1]));
        return {{tensor(shape)},
                [=](const Tensors& in) { return reference::pooling(how, in[0], g); },
                [=, this](const Arrays& in, culvert_array& y) {
                    return ONE(pooling, y, how, in[0], g.window.data(), g.window.size(), *o);
                },
                [=, this](const Arrays& in, culvert_array, culvert_array dy, Arrays& out) {
                    return ONE(pooling_backward, out[0], how, in[0], g.window.data(), g.window.size(), dy, *o);
                }};
    }
    if (kind == 2) {
        const Tensor x = tensor(shape);
        const int64_t outputs = 1 + below(9);
        return {{x, tensor({outputs, std::ssize(x.values) / shape[0]}), tensor({outputs})},
                [](const Tensors& in) { return reference::linear(in[0], in[1], in[2]); },
                [this](const Arrays& in, culvert_array& y) { return ONE(linear, y, in[0], in[1], in[2], nullptr); },
                [this](const Arrays& in, culvert_array, culvert_array dy, Arrays& out) {
                    return THREE(linear_backward, out, in[0], in[1], dy, nullptr);
                }};
    }
    if (kind == 3) {
        const culvert_activation how = below(5);
        long double alpha = how == CULVERT_ACTIVATION_ELU ? 1 : 0.01;
        if ((how == CULVERT_ACTIVATION_ELU || how == CULVERT_ACTIVATION_LEAKY_RELU) && below(2) == 0)
            ok(culvert_options_set_real(*o, CULVERT_OPTION_ALPHA, static_cast<double>(alpha = -0.25)));
        return {{tensor(shape)},
                [=](const Tensors& in) { return reference::activation(how, in[0], alpha); },
                [=, this](const Arrays& in, culvert_array& y) { return ONE(activation, y, how, in[0], *o); },
                [=, this](const Arrays& in, culvert_array, culvert_array dy, Arrays& out) {
                    return ONE(activation_backward, out[0], how, in[0], dy, *o);
                }};
    }
    if (kind == 4) {
        const bool logarithm = below(2) == 0;
        const int32_t axis = below(static_cast<int32_t>(shape.size()));
        return {{tensor(shape)},
                [=](const Tensors& in) { return reference::softmax(logarithm, in[0], axis); },
                [=, this](const Arrays& in, culvert_array& y) {
                    return logarithm ? ONE(log_softmax, y, in[0], axis) : ONE(softmax, y, in[0], axis);
                },
                [=, this](const Arrays&, culvert_array y, culvert_array dy, Arrays& out) {
                    return logarithm ? ONE(log_softmax_backward, out[0], y, axis, dy)
                                     : ONE(softmax_backward, out[0], y, axis, dy);
                }};
    }
    const int32_t size = 1 + below(6);
    for (const auto& [key, value] :
         {std::pair{CULVERT_OPTION_ALPHA, 1.5}, {CULVERT_OPTION_BETA, 0.625}, {CULVERT_OPTION_K, 2.0}})
        ok(culvert_options_set_real(*o, key, value));
    return {{tensor(shape)},
            [=](const Tensors& in) { return reference::lrn(in[0], size, 1.5, 0.625, 2); },
            [=, this](const Arrays& in, culvert_array& y) { return ONE(lrn, y, in[0], size, *o); },
            [=, this](const Arrays& in, culvert_array, culvert_array dy, Arrays& out) {
                return ONE(lrn_backward, out[0], in[0], size, dy, *o);
            }};
}
