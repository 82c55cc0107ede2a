// Pooling, in any layout. oneDNN's maximum drops NaN, and the two vendors break ties differently.
#pragma once

#include "blas/sum_jobs.hpp"
#include "dnn/indexing_jobs.hpp"

namespace culvert::dnn {

// NOLINTBEGIN(modernize-avoid-c-arrays): NVRTC has no std::array.
/// Three spatial axes, of which the first ones may be only one long.
struct PoolingJob {
    static constexpr const char* header = "dnn/pooling_jobs.hpp";

    /// Along one axis, from `begin` to just before `end`.
    struct Span {
        int begin;
        int end;
    };

    struct Box {
        Span along[3];

        [[nodiscard]] int volume() const {
            return (along[0].end - along[0].begin) * (along[1].end - along[1].begin) * (along[2].end - along[2].begin);
        }

        /// Calls visit(place) for each position, in row-major order.
        template <class F>
        void for_each(Place place, F visit) const {
            int* at = place.spatial;
            for (at[0] = along[0].begin; at[0] < along[0].end; ++at[0]) {
                for (at[1] = along[1].begin; at[1] < along[1].end; ++at[1]) {
                    for (at[2] = along[2].begin; at[2] < along[2].end; ++at[2]) visit(place);
                }
            }
        }

        /// The sum of term(place) over them. Only a long one is worth the registers of a wide sum.
        template <class S, bool Long, class F>
        [[nodiscard]] S sum(const Place& place, F term) const {
            if constexpr (Long) {
                blas::Sum<S> sum;
                for_each(place, [&](const Place& at) { sum.add(term(at)); });
                return static_cast<S>(sum.value());
            } else {
                S sum = 0;
                for_each(place, [&](const Place& at) { sum += term(at); });
                return sum;
            }
        }
    };

    Places items;
    int inputs[3];
    int outputs[3];
    int extent[3];
    Divisor stride[3];
    int padding[3];
    bool counts_padding;

    /// The inputs in an output's window.
    [[nodiscard]] Box window(const Place& output) const {
        Box box;
        for (int axis = 0; axis < 3; ++axis) {
            const int begin = output.spatial[axis] * stride[axis].value - padding[axis];
            box.along[axis] = {begin > 0 ? begin : 0,
                               begin + extent[axis] < inputs[axis] ? begin + extent[axis] : inputs[axis]};
        }
        return box;
    }

    /// The outputs whose windows hold an input.
    [[nodiscard]] Box holders(const Place& input) const {
        Box box;
        for (int axis = 0; axis < 3; ++axis) {
            const int at = input.spatial[axis] + padding[axis];
            const int end = stride[axis].into(at) + 1;
            box.along[axis] = {at < extent[axis] ? 0 : stride[axis].into(at - extent[axis]) + 1,
                               end < outputs[axis] ? end : outputs[axis]};
        }
        return box;
    }

    template <class S>
    [[nodiscard]] S divisor(const Box& box) const {
        return counts_padding ? static_cast<S>(extent[0]) * static_cast<S>(extent[1]) * static_cast<S>(extent[2])
                              : static_cast<S>(box.volume());
    }

    [[nodiscard]] int number(const Place& input) const {
        return (input.spatial[0] * inputs[1] + input.spatial[1]) * inputs[2] + input.spatial[2];
    }
};
// NOLINTEND(modernize-avoid-c-arrays)

/// An item is an output. It gives the maximum or, if `winners` is set, the number of the input that holds it.
template <class T>
struct PoolMaxima : PoolingJob {
    Tensor<T> x;
    Tensor<T> y;
    Tensor<int32_t> winners;

    void operator()(int64_t item) const {
        const Place output = items[item];
        SumOf<T> best = 0;
        int winner = -1;
        window(output).for_each(output, [&](const Place& input) {
            const auto value = convert<SumOf<T>>(x[input]);
            if (winner >= 0 && (value <= best || best != best)) return;
            best = value;
            winner = number(input);
        });
        winners.data != nullptr ? void(winners[output] = winner) : void(y[output] = convert<T>(best));
    }
};

/// An item is an output.
template <class T, bool Long>
struct PoolMeans : PoolingJob {
    Tensor<T> x;
    Tensor<T> y;

    void operator()(int64_t item) const {
        const Place output = items[item];
        const Box box = window(output);
        const auto sum =
            box.sum<SumOf<T>, Long>(output, [&](const Place& input) { return convert<SumOf<T>>(x[input]); });
        y[output] = convert<T>(sum / divisor<SumOf<T>>(box));
    }
};

/// An item is an input, which gathers from its windows, so that no two items write one element.
template <class T, bool Long>
struct PoolGradients : PoolingJob {
    Tensor<T> dy;
    Tensor<T> dx;
    Tensor<int32_t> winners;  // Null for means.

    void operator()(int64_t item) const {
        const Place input = items[item];
        using S = SumOf<T>;
        const Box box = holders(input);
        const S sum = box.sum<S, Long>(input, [&](const Place& output) {
            if (winners.data == nullptr) return convert<S>(dy[output]) / divisor<S>(window(output));
            return winners[output] == number(input) ? convert<S>(dy[output]) : S{};
        });
        dx[input] = convert<T>(sum);
    }
};

}  // namespace culvert::dnn
