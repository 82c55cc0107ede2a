#pragma once

#include "expression/scalar_functions.hpp"
#include "operations/axis_jobs.hpp"

namespace culvert::operations {

/// An item is a piece of a line. With `totals` it leaves the piece's sum there. Otherwise it writes the running sums,
/// from those of the earlier pieces in `carried`, which is null if there is only one.
template <class T, class Sum>
struct Accumulate {
    static constexpr const char* header = "operations/cumsum_jobs.hpp";
    static constexpr int64_t piece = 32;
    const T* x;
    T* y;
    Sum* totals;
    const Sum* carried;
    int64_t extent;
    int64_t inner;

    void operator()(int64_t item) const {
        const Folded place(item, divide_up(extent, piece), inner);
        const int64_t first = place.position * piece;
        Sum sum = carried != nullptr && first > 0 ? carried[item - inner] : Sum{};
        for (int64_t i = first; i < first + piece && i < extent; ++i) {
            sum = scalar::add(sum, convert<Sum>(x[place.at(extent, i)]));
            if (totals == nullptr) y[place.at(extent, i)] = convert<T>(sum);
        }
        if (totals != nullptr) totals[item] = sum;
    }
};

}  // namespace culvert::operations
