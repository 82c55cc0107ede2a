// The layers as their definitions state them, in long double.
#pragma once

#include <cmath>
#include <functional>
#include <numeric>

#include "harness.hpp"

struct Tensor {
    explicit Tensor(Extents extents)
        : shape(std::move(extents)), values(std::reduce(shape.begin(), shape.end(), int64_t{1}, std::multiplies{})) {}

    [[nodiscard]] bool holds(const Extents& at) const {
        return std::ranges::equal(at, shape, [](int64_t i, int64_t extent) { return i >= 0 && i < extent; });
    }

    [[nodiscard]] long double operator[](const Extents& at) const {
        int64_t index = 0;
        for (size_t axis = 0; axis < shape.size(); ++axis) index = index * shape[axis] + at[axis];
        return values[index];
    }

    /// Calls visit(position) in row-major order.
    static void for_each(const Extents& shape, const std::function<void(const Extents&)>& visit) {
        Extents at(shape.size());
        for (bool more = std::ranges::count(shape, 0) == 0; more;) {
            visit(at);
            more = false;
            for (size_t axis = shape.size(); !more && axis-- > 0;)
                more = (at[axis] = (at[axis] + 1) % shape[axis]) != 0;
        }
    }

    static Tensor of(const Extents& shape, const std::function<long double(const Extents&)>& value) {
        Tensor made(shape);
        auto next = made.values.begin();
        for_each(shape, [&](const Extents& at) { *next++ = value(at); });
        return made;
    }

    [[nodiscard]] Numbers numbers() const { return {values.begin(), values.end()}; }

    Extents shape;
    std::vector<long double> values;
};

struct Geometry {
    [[nodiscard]] Extents output(Extents shape, int64_t channels) const {
        shape[1] = channels;
        for (size_t i = 0; i < window.size(); ++i) {
            int64_t count = 0;
            while (count * stride[i] + (window[i] - 1) * dilation[i] < shape[i + 2] + 2 * padding[i]) ++count;
            shape[i + 2] = count;
        }
        return shape;
    }

    /// The input under one element of an output's window.
    [[nodiscard]] Extents input(Extents at, int64_t channel, const Extents& within) const {
        at[1] = channel;
        for (size_t i = 0; i < window.size(); ++i)
            at[i + 2] = at[i + 2] * stride[i] + within[i] * dilation[i] - padding[i];
        return at;
    }

    Extents window;
    Extents stride;
    Extents padding;
    Extents dilation;
};

namespace reference {

inline Tensor convolution(const Tensor& x, const Tensor& w, const Tensor& bias, const Geometry& geometry,
                          int64_t groups) {
    return Tensor::of(geometry.output(x.shape, w.shape[0]), [&](const Extents& at) {
        long double sum = bias.values[at[1]];
        Tensor::for_each(geometry.window, [&](const Extents& within) {
            for (int64_t c = 0; c < w.shape[1]; ++c) {
                const Extents from = geometry.input(at, at[1] / (w.shape[0] / groups) * w.shape[1] + c, within);
                Extents weight{at[1], c};
                weight.insert(weight.end(), within.begin(), within.end());
                if (x.holds(from)) sum += x[from] * w[weight];
            }
        });
        return sum;
    });
}

inline Tensor pooling(culvert_pooling kind, const Tensor& x, const Geometry& geometry) {
    return Tensor::of(geometry.output(x.shape, x.shape[1]), [&](const Extents& at) {
        long double sum = 0;
        long double largest = -INFINITY;
        long double count = 0;
        Tensor::for_each(geometry.window, [&](const Extents& within) {
            const Extents from = geometry.input(at, at[1], within);
            if (x.holds(from) || kind == CULVERT_POOLING_AVERAGE) ++count;
            if (!x.holds(from)) return;
            sum += x[from];
            largest = std::max(largest, x[from]);
        });
        return kind == CULVERT_POOLING_MAX && !std::isnan(sum) ? largest : sum / count;
    });
}

inline Tensor linear(const Tensor& x, const Tensor& w, const Tensor& bias) {
    const int64_t inputs = w.shape[1];
    return Tensor::of({x.shape[0], w.shape[0]}, [&](const Extents& at) {
        const auto item = x.values.begin() + at[0] * inputs;
        return std::inner_product(item, item + inputs, w.values.begin() + at[1] * inputs, bias.values[at[1]]);
    });
}

inline Tensor activation(culvert_activation kind, Tensor x, long double alpha) {
    for (long double& v : x.values) {
        const std::array<long double, 5> each{v < 0 ? 0 : v, v < 0 ? alpha * v : v, 1 / (1 + std::exp(-v)),
                                              std::tanh(v), v < 0 ? alpha * (std::exp(v) - 1) : v};
        v = each.at(kind);
    }
    return x;
}

inline Tensor softmax(bool logarithm, const Tensor& x, int32_t axis) {
    return Tensor::of(x.shape, [&](const Extents& at) {
        long double sum = 0;
        for (Extents other = at; other[axis] < at[axis] + x.shape[axis]; ++other[axis]) {
            Extents wrapped = other;
            wrapped[axis] %= x.shape[axis];
            sum += std::exp(x[wrapped]);
        }
        return logarithm ? x[at] - std::log(sum) : std::exp(x[at]) / sum;
    });
}

inline Tensor lrn(const Tensor& x, int32_t size, long double alpha, long double beta, long double k) {
    return Tensor::of(x.shape, [&](const Extents& at) {
        long double squares = 0;
        Extents other = at;
        other[1] -= (size - 1) / 2;
        for (int32_t i = 0; i < size; ++i, ++other[1]) squares += x.holds(other) ? x[other] * x[other] : 0;
        return x[at] / std::pow(k + alpha / size * squares, beta);
    });
}

/// Each channel's mean, and its variance.
inline std::pair<Tensor, Tensor> statistics(const Tensor& x) {
    Tensor mean({x.shape[1]});
    Tensor variance({x.shape[1]});
    const long double share = static_cast<long double>(x.shape[1]) / x.values.size();
    Tensor::for_each(x.shape, [&](const Extents& at) { mean.values[at[1]] += share * x[at]; });
    Tensor::for_each(
        x.shape, [&](const Extents& at) { variance.values[at[1]] += share * std::pow(x[at] - mean.values[at[1]], 2); });
    return {mean, variance};
}

inline Tensor batch_norm(const Tensor& x, const Tensor& scale, const Tensor& shift,
                         const std::pair<Tensor, Tensor>& given, long double epsilon) {
    return Tensor::of(x.shape, [&](const Extents& at) {
        const int64_t c = at[1];
        return (x[at] - given.first.values[c]) / std::sqrt(given.second.values[c] + epsilon) * scale.values[c] +
               shift.values[c];
    });
}

}  // namespace reference
