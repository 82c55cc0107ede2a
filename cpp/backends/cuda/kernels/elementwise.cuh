// The loops around a generated Formula, which gives the types, the numbers of axes, constants and operands, and at().
// That leaves any further results in a More, which store() writes.
#pragma once

#include "backends/cuda/kernels/loops.hpp"
#include "backends/cuda/kernels/warps.cuh"
#include "compute/reduction.hpp"
#include "expression/complex_functions.hpp"
#include "runtime/fault.hpp"

namespace culvert::cuda {

/// Each operand's offset, in elements.
template <int Rank, int Constants, int Operands>
struct Cursor {
    using Loops = SizedLoops<2 * Constants + Operands * (1 + Rank)>;

    static constexpr int first_word(int operand) { return 2 * Constants + operand * (1 + Rank); }

    /// Moved by a row-major index over the axes from First up to End.
    template <int First, int End>
    Cursor moved(const Loops& loops, uint64_t index) const {
        Cursor result = *this;
#pragma unroll
        for (int axis = End - 1; axis >= First; --axis) {
            uint64_t position = index;
            if (axis > First) {
                const uint64_t extent = loops.shape[axis];
                index = (index | extent) >> 32 == 0 ? uint32_t(index) / uint32_t(extent) : index / extent;
                position -= index * extent;
            }
            result.step(loops, axis, position);
        }
        return result;
    }

    /// The same from the start, over all axes, with no division and no branch.
    static Cursor at_short(const Loops& loops, int index) {
        Cursor result;
#pragma unroll
        for (int axis = Rank - 1; axis > 0; --axis)
            result.step(loops, axis, uint32_t(loops.divisors[axis].take(index)));
        result.step(loops, 0, uint32_t(index));
        return result;
    }

    void step(const Loops& loops, int axis, uint64_t count) {
#pragma unroll
        for (int i = 0; i < Operands; ++i) offsets[i] += count * loops.words[first_word(i) + 1 + axis];
    }

    template <class T>
    T& element(const Loops& loops, int operand) const {
        T* data = reinterpret_cast<T*>(loops.words[first_word(operand)]);
        __builtin_assume(__isGlobal(data));
        return data[offsets[operand]];
    }

    template <class T>
    static T constant(const Loops& loops, int index) {
        return same_bits<T>(Complex<int64_t>{loops.words[2 * index], loops.words[2 * index + 1]});
    }

    int64_t offsets[Operands] = {};
};

/// Computes a batch of elements and then stores them. is_live(turn) says whether there is one, and at(turn) where.
template <class Formula, class Live, class At>
void map_batch(const typename Formula::Loops& loops, Live is_live, At at) {
    using Output = typename Formula::Output;
    Output values[Loops::batch];
    Output* targets[Loops::batch];
    typename Formula::More more[Loops::batch];
    const auto compute = [&](int turn) {
        const auto cursor = at(turn);
        targets[turn] = &cursor.template element<Output>(loops, 0);
        values[turn] = convert<Output>(Formula::at(loops, cursor, more[turn]));
    };
    if (is_live(Loops::batch - 1)) {
#pragma unroll
        for (int turn = 0; turn < Loops::batch; ++turn) compute(turn);
#pragma unroll
        for (int turn = 0; turn < Loops::batch; ++turn) {
            *targets[turn] = values[turn];
            Formula::store(loops, at(turn), more[turn]);
        }
        return;
    }
#pragma unroll 1
    for (int turn = 0; is_live(turn); ++turn) {
        at(turn).template element<Output>(loops, 0) = convert<Output>(Formula::at(loops, at(turn), more[0]));
        Formula::store(loops, at(turn), more[0]);
    }
}

template <class Formula>
void map(const typename Formula::Loops& loops) {
    constexpr int64_t per_block = Loops::threads * Loops::batch;
    for (int64_t first = blockIdx.x * per_block + threadIdx.x; first < loops.outputs; first += gridDim.x * per_block) {
        map_batch<Formula>(
            loops, [&](int turn) { return first + turn * Loops::threads < loops.outputs; },
            [&](int turn) {
                return
                    typename Formula::Cursor().template moved<0, Formula::kept>(loops, first + turn * Loops::threads);
            });
    }
}

/// For fewer than 2³¹ outputs, and a grid that covers them.
template <class Formula>
void map_short(const typename Formula::Loops& loops) {
    const uint32_t first = blockIdx.x * Loops::threads * Loops::batch + threadIdx.x;
    map_batch<Formula>(
        loops, [&](int turn) { return first + turn * Loops::threads < uint32_t(loops.outputs); },
        [&](int turn) { return Formula::Cursor::at_short(loops, first + turn * Loops::threads); });
}

/// A block takes a square of the last two axes at a time, so that the cache serves operands that lie either way.
template <class Formula>
void map_tiles(const typename Formula::Loops& loops) {
    constexpr int side = 32;
    static_assert(side * side == Loops::threads * Loops::batch);
    constexpr int last = Formula::kept - 1;
    const int64_t rows = loops.shape[last - 1];
    const int64_t columns = loops.shape[last];
    const int64_t across = divide_up(columns, side);
    const int64_t per_plane = across * divide_up(rows, side);
    const int64_t tiles = per_plane * (last > 1 ? loops.outputs / (rows * columns) : 1);
    for (int64_t tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
        const int64_t plane = last > 1 ? tile / per_plane : 0;
        const int64_t down = (tile - plane * per_plane) / across;
        // A warp covers 4 rows of 8 columns, and moves along those rows.
        const int64_t row = down * side + threadIdx.x / 8;
        const int64_t column = (tile - plane * per_plane - down * across) * side + threadIdx.x % 8;
        if (row >= rows) continue;
        const auto start = typename Formula::Cursor()
                               .template moved<0, last - 1>(loops, plane)
                               .template moved<last - 1, last>(loops, row);
        map_batch<Formula>(
            loops, [&](int turn) { return column + 8 * turn < columns; },
            [&](int turn) { return start.template moved<last, last + 1>(loops, column + 8 * turn); });
    }
}

template <class Formula>
void reduce(const typename Formula::Loops& loops) {
    using Rule = Reduction<Formula::reducer, typename Formula::Value>;
    using Total = typename Rule::Total;
    using Output = typename Formula::Output;
    static_assert(sizeof(Total) <= largest_total);
    __shared__ Total totals[Loops::threads];
    auto* partials = static_cast<Total*>(loops.partials);
    const int thread = threadIdx.x;
    const int across_bits = __ffs(loops.across) - 1;
    const int sharers = Loops::threads >> across_bits;
    const int slot = loops.side_by_side ? thread & (loops.across - 1) : (thread << across_bits) / Loops::threads;
    const int lane = loops.side_by_side ? thread >> across_bits : thread & (sharers - 1);
    for (int64_t first = int64_t{blockIdx.x} * loops.across; first < loops.outputs;
         first += int64_t{gridDim.x} * loops.across) {
        const bool live = first + slot < loops.outputs;
        const int64_t output = live ? first + slot : first;
        const auto start = typename Formula::Cursor().template moved<0, Formula::kept>(loops, output);
        const auto term = [&](int64_t number) {
            typename Formula::More none;
            return Rule::of(Formula::at(loops, start.template moved<Formula::kept, Formula::rank>(loops, number), none),
                            number);
        };
        Total total{};
        if constexpr (Formula::reducer == Reducer::product) {
            total = convert<Total>(1);
        } else if constexpr (!adds(Formula::reducer)) {
            total = Rule::total(term(0));
        }
        if (loops.segments > 0) {
            for (int64_t segment = lane; segment < loops.segments; segment += sharers)
                total = Rule::combine(total, partials[segment * loops.outputs + output]);
        } else if (live) {
            int64_t next = int64_t{blockIdx.y} * sharers * Loops::batch + lane;
            for (; next + (Loops::batch - 1) * sharers < loops.terms; next += gridDim.y * sharers * Loops::batch) {
                typename Rule::Part part = term(next);
#pragma unroll
                for (int turn = 1; turn < Loops::batch; ++turn) part = Rule::join(part, term(next + turn * sharers));
                total = Rule::combine(total, Rule::total(part));
            }
#pragma unroll 1
            for (; next < loops.terms; next += sharers) total = Rule::combine(total, Rule::total(term(next)));
        }
        if (!loops.side_by_side && sharers <= 32) {
            for (int half = sharers / 2; half > 0; half /= 2) {
                total = Rule::combine(
                    total, by_words(total, [&](uint32_t word) { return __shfl_down_sync(~0U, word, half); }));
            }
        } else {
            totals[thread] = total;
            for (int half = sharers / 2; half > 0; half /= 2) {
                __syncthreads();
                if (lane < half)
                    totals[thread] = total =
                        Rule::combine(total, totals[thread + half * (loops.side_by_side ? loops.across : 1)]);
            }
            __syncthreads();
        }
        if (live && lane == 0) {
            if (gridDim.y > 1) {
                partials[blockIdx.y * loops.outputs + output] = total;
            } else {
                start.template element<Output>(loops, 0) = convert<Output>(Rule::result(total, loops.terms));
            }
        }
    }
}

}  // namespace culvert::cuda
