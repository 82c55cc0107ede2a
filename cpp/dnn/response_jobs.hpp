// Response normalisation, in which an item is one element of packed tensors.
#pragma once

#include "blas/sum_jobs.hpp"
#include "dnn/indexing_jobs.hpp"

namespace culvert::dnn {

/// Response normalisation of a folded tensor. With an element for each item, a single long vector of channels is as
/// parallel as a picture.
template <class T>
struct ResponseJob {
    static constexpr const char* header = "dnn/response_jobs.hpp";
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

}  // namespace culvert::dnn
