// The sums of a scatter on the CPU. A few threads each add a fixed piece of the terms in order, so one pass gives the
// same bits on every run.
#pragma once

#include <vector>

#include "compute/reduction.hpp"
#include "primitives/folded.hpp"
#include "threads/parallel.hpp"

namespace culvert::primitives {

/// Writes each slot's sum to `words`: an integer, or the bits of a double.
template <class T>
void sum_on_host(const T* x, int64_t step, int64_t terms, const Pointing& to, int64_t slots, uint64_t* words) {
    using Rule = Reduction<Reducer::sum, std::conditional_t<is_float_v<T>, T, uint64_t>>;
    const int64_t pieces = std::clamp<int64_t>(terms / std::max<int64_t>(4 * slots, 65536), 1, 16);
    std::vector<std::vector<typename Rule::Total>> totals(pieces);
    parallel_for(pieces, [&](int64_t piece) {
        totals[piece].resize(slots);
        auto* own = totals[piece].data();
        const int64_t length = divide_up(terms, pieces);
        const int64_t end = std::min(terms, (piece + 1) * length);
        const auto add_each = [=](auto slot_of) {
            for (int64_t i = piece * length; i < end; ++i) {
                const int64_t slot = slot_of(i);
                if (slot >= 0) own[slot] = Rule::combine(own[slot], Rule::total(x[i * step]));
            }
        };
        if (to.inner != 1 || terms != to.count) return add_each(to);
        add_each([to](int64_t i) {
            const int64_t index = to.indices.given(i);
            return index >= 0 && index < to.indices.extent ? index : to(i);
        });
    });
    parallel_ranges(slots, 65536, [&](int64_t begin, int64_t end) {
        for (int64_t slot = begin; slot < end; ++slot) {
            auto total = totals[0][slot];
            for (int64_t piece = 1; piece < pieces; ++piece) total = Rule::combine(total, totals[piece][slot]);
            words[slot] = same_bits<uint64_t>(Rule::result(total, terms));
        }
    });
}

}  // namespace culvert::primitives
