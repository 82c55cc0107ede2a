// The loop of a Formula with a reducer.
#pragma once

#include "backends/cuda/kernels/cursor.cuh"
#include "backends/cuda/kernels/warps.cuh"
#include "compute/reduction.hpp"

namespace culvert::cuda {

/// One thread's part in a reduction. It is one of the `sharers` in its block that serve an output.
template <class Formula>
struct Sharer {
    using Rule = Reduction<Formula::reducer, typename Formula::Value>;
    using Total = typename Rule::Total;
    static_assert(sizeof(Total) <= largest_total);

    const typename Formula::Loops& loops;
    const int across_bits = __ffs(loops.across) - 1;
    const int sharers = Loops::threads >> across_bits;
    const int slot =
        loops.side_by_side ? threadIdx.x & (loops.across - 1) : (threadIdx.x << across_bits) / Loops::threads;
    const int lane = loops.side_by_side ? threadIdx.x >> across_bits : threadIdx.x&(sharers - 1);

    /// Adds its share of the terms, in this row of the grid.
    Total take_terms(Total total, const typename Formula::Cursor& start) const {
        constexpr int batch = Formula::batch;
        int64_t next = int64_t{blockIdx.y} * sharers * batch + lane;
        for (; next + (batch - 1) * sharers < loops.terms; next += gridDim.y * sharers * batch) {
            typename Formula::Held held[batch];
#pragma unroll
            for (int turn = 0; turn < batch; ++turn) held[turn] = load(start, next + turn * sharers);
            typename Rule::Part part = term(held[0], next);
#pragma unroll
            for (int turn = 1; turn < batch; ++turn) part = Rule::join(part, term(held[turn], next + turn * sharers));
            total = Rule::combine(total, Rule::total(part));
        }
        if (next >= loops.terms) return total;
        // What is left is loaded two at a time, since a short row is nothing else.
        typename Rule::Part part = term(load(start, next), next);
#pragma unroll 1
        for (next += sharers; next < loops.terms; next += 2 * sharers) {
            const bool has_two = next + sharers < loops.terms;
            const auto first = load(start, next);
            const auto second = load(start, has_two ? next + sharers : next);
            part = Rule::join(part, term(first, next));
            if (has_two) part = Rule::join(part, term(second, next + sharers));
        }
        return Rule::combine(total, Rule::total(part));
    }

    typename Formula::Held load(const typename Formula::Cursor& start, int64_t number) const {
        return Formula::load(loops, start.template moved<Formula::kept, Formula::rank>(loops, number));
    }

    typename Rule::Part term(typename Formula::Held held, int64_t number) const {
        return Rule::of(Formula::at(loops, held), number);
    }

    /// Adds its share of what the rows of a grid have left for an output.
    Total take_partials(Total total, int64_t output, int segments) const {
#pragma unroll 4
        for (int segment = lane; segment < segments; segment += sharers)
            total = Rule::combine(total, static_cast<const Total*>(loops.partials)[segment * loops.outputs + output]);
        return total;
    }

    /// Gives the first sharer the total of all.
    Total together(Total total) const {
        __shared__ Total totals[Loops::threads];
        int half = sharers / 2;
        const int distance = loops.side_by_side ? loops.across : 1;
        for (; half * distance >= 32; half /= 2) {
            totals[threadIdx.x] = total;
            __syncthreads();
            if (lane < half) total = Rule::combine(total, totals[threadIdx.x + half * distance]);
            __syncthreads();
        }
        for (; half > 0; half /= 2) {
            total = Rule::combine(
                total, by_words(total, [&](uint32_t word) { return __shfl_down_sync(~0U, word, half * distance); }));
        }
        return total;
    }

    /// Whether the other blocks of this column of the grid have all left their partials.
    bool comes_last() const {
        __threadfence();
        __syncthreads();
        const bool is_last = __syncthreads_or(threadIdx.x == 0 &&
                                              atomicInc(&loops.counters[blockIdx.x], gridDim.y - 1) == gridDim.y - 1);
        if (is_last) __threadfence();
        return is_last;
    }
};

/// A grid with several rows covers the outputs.
template <class Formula>
void reduce(const typename Formula::Loops& loops) {
    using Rule = typename Sharer<Formula>::Rule;
    using Total = typename Rule::Total;
    using Output = typename Formula::Output;
    const Sharer<Formula> own{loops};
    for (int64_t first = int64_t{blockIdx.x} * loops.across; first < loops.outputs;
         first += int64_t{gridDim.x} * loops.across) {
        const bool live = first + own.slot < loops.outputs;
        const int64_t output = live ? first + own.slot : first;
        const auto start = typename Formula::Cursor().template moved<0, Formula::kept>(loops, output);
        Total neutral{};
        if constexpr (Formula::reducer == Reducer::product) {
            neutral = convert<Total>(1);
        } else if constexpr (!adds(Formula::reducer) && !spreads(Formula::reducer)) {
            neutral = Rule::total(own.term(own.load(start, 0), 0));
        }
        Total total = neutral;
        if (loops.segments == 0) {
            total = own.together(live ? own.take_terms(neutral, start) : neutral);
            if (gridDim.y > 1) {
                if (live && own.lane == 0)
                    static_cast<Total*>(loops.partials)[blockIdx.y * loops.outputs + output] = total;
                if (loops.counters == nullptr || !own.comes_last()) return;
            }
        }
        if (loops.partials != nullptr)
            total = own.together(own.take_partials(neutral, output, loops.segments > 0 ? loops.segments : gridDim.y));
        if (live && own.lane == 0)
            start.template element<Output>(loops, 0) = convert<Output>(Rule::result(total, loops.divisor));
    }
}

}  // namespace culvert::cuda
