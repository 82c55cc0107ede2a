// The layers in which an item is one element of packed tensors. oneDNN's ReLU turns NaN into 0, and cuDNN's plain
// interface has no leaky ReLU.
#pragma once

#include "blas/sum_jobs.hpp"
#include "dnn/indexing_jobs.hpp"

namespace culvert::dnn {

inline constexpr const char* element_jobs = "dnn/element_jobs.hpp";

/// In the order of culvert_activation.
enum class Activation : int32_t { relu, leaky_relu, sigmoid, tanh, elu, gelu, gelu_tanh };

/// With `dy`, the gradient in place of the value.
template <class T>
struct Activate {
    static constexpr const char* header = element_jobs;
    using S = SumOf<T>;
    Activation kind;
    S alpha;
    const T* x;
    const T* dy;
    T* result;

    void operator()(int64_t i) const {
        const S input = convert<S>(x[i]);
        result[i] = convert<T>(dy == nullptr ? value(input) : gradient(input, convert<S>(dy[i])));
    }

    // A GELU is its input times a gate that rises from 0 to 1. The approximate gate is a sigmoid of a cubic.
    static constexpr auto linear = static_cast<S>(1.5957691216057307);
    static constexpr auto cubic = static_cast<S>(1.5957691216057307 * 0.044715);

    [[nodiscard]] S gate(S input) const {
        if (kind == Activation::gelu) return erfc(input * static_cast<S>(-0.7071067811865476)) / 2;
        return 1 / (1 + exp(-input * (linear + cubic * input * input)));
    }

    [[nodiscard]] S gate_slope(S input) const {
        if (kind == Activation::gelu) return exp(-input * input / 2) * static_cast<S>(0.3989422804014327);
        return gate(input) * gate(-input) * (linear + 3 * cubic * input * input);
    }

    [[nodiscard]] S value(S input) const {
        if (kind >= Activation::gelu) return input < -40 ? 0 : input * gate(input);
        if (kind == Activation::relu) return input <= 0 ? 0 : input;
        if (kind == Activation::leaky_relu) return input <= 0 ? alpha * input : input;
        if (kind == Activation::elu) return input <= 0 ? alpha * expm1(input) : input;
        return kind == Activation::tanh ? tanh(input) : 1 / (1 + exp(-input));
    }

    [[nodiscard]] S gradient(S input, S above) const {
        if (kind >= Activation::gelu) return above * (gate(input) + (fabs(input) > 40 ? 0 : input * gate_slope(input)));
        if (kind == Activation::sigmoid || kind == Activation::tanh) {
            // In this form a saturated unit keeps its small slope.
            const S scale = kind == Activation::tanh ? 2 : 1;
            const S small = exp(-scale * fabs(input));
            return above * scale * scale * small / ((1 + small) * (1 + small));
        }
        if (!(input <= 0)) return input > 0 ? above : input;
        if (kind == Activation::relu) return 0;
        return above * alpha * (kind == Activation::elu ? exp(input) : 1);
    }
};

/// Response normalisation of a folded tensor. With an element for each item, a single long vector of channels is as
/// parallel as a picture.
template <class T>
struct ResponseJob {
    static constexpr const char* header = element_jobs;
    using S = SumOf<T>;
    Divisor channels;
    Divisor inner;
    int below;
    int above;
    S weight;  // Alpha over the size.
    S beta;
    S k;
    const T* x;

    /// The sum of term(j) over the elements from `down` channels below an element to `up` above it.
    template <class F>
    S around(int64_t i, int down, int up, F term) const {
        int rest = inner.into(static_cast<int>(i));
        const int channel = channels.take(rest);
        const int last = up < channels.value - 1 - channel ? up : channels.value - 1 - channel;
        return blas::sum_of<S>(down < channel ? -down : -channel, last + 1,
                               [&](int step) { return term(i + step * inner.value); });
    }

    [[nodiscard]] S at(int64_t i) const { return convert<S>(x[i]); }

    [[nodiscard]] S base(int64_t i) const {
        return k + weight * around(i, below, above, [&](int64_t j) { return at(j) * at(j); });
    }
};

template <class T>
struct Respond : ResponseJob<T> {
    T* y;

    void operator()(int64_t i) const { y[i] = convert<T>(this->at(i) * pow(this->base(i), -this->beta)); }
};

/// It runs twice: with no `dx`, for what each output passes back to the inputs of its window, and then to gather that.
template <class T>
struct RespondBackward : ResponseJob<T> {
    using S = SumOf<T>;
    const T* dy;
    S* shares;
    T* dx;

    void operator()(int64_t i) const {
        const S base = this->base(i);
        const S direct = convert<S>(dy[i]) * pow(base, -this->beta);
        if (dx == nullptr) {
            shares[i] = direct * this->at(i) / base;
        } else {
            const S shared = this->around(i, this->above, this->below, [&](int64_t j) { return shares[j]; });
            dx[i] = convert<T>(direct - 2 * this->weight * this->beta * this->at(i) * shared);
        }
    }
};

template <class S>
struct InvertDeviations {
    static constexpr const char* header = element_jobs;
    Strided<S> variance;
    S epsilon;
    S* result;

    void operator()(int64_t i) const { result[i] = 1 / sqrt(variance[i] + epsilon); }
};

}  // namespace culvert::dnn
