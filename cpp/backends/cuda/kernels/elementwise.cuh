// The loops around a generated Formula, which gives the types, the numbers of axes and operands, at() and combine().
#pragma once

#include "backends/cuda/kernels/loops.hpp"
#include "core/steps.hpp"

namespace culvert::cuda {

/// Each operand's offset, in elements.
template <int Operands>
struct Cursor {
    int64_t offsets[Operands] = {};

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
#pragma unroll
            for (int i = 0; i < Operands; ++i) result.offsets[i] += position * loops.strides[i][axis];
        }
        return result;
    }

    template <class T>
    T& element(const Loops& loops, int operand) const {
        return static_cast<T*>(loops.data[operand])[offsets[operand]];
    }
};

template <class Formula>
void map(const Loops& loops) {
    using Output = typename Formula::Output;
    const int64_t step = int64_t{gridDim.x} * Loops::threads;
    for (int64_t i = int64_t{blockIdx.x} * Loops::threads + threadIdx.x; i < loops.outputs; i += step) {
        const auto at = Cursor<Formula::operands>().template moved<0, Formula::kept>(loops, i);
        at.template element<Output>(loops, 0) = convert<Output>(Formula::at(loops, at));
    }
}

/// A block takes a square of the last two axes at a time, so that the cache serves operands that lie either way.
template <class Formula>
void map_tiles(const Loops& loops) {
    using Output = typename Formula::Output;
    constexpr int side = 32;
    constexpr int passes = side * side / Loops::threads;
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
        const auto start = Cursor<Formula::operands>()
                               .template moved<0, last - 1>(loops, plane)
                               .template moved<last - 1, last>(loops, row);
        const auto at = [&](int pass) { return start.template moved<last, last + 1>(loops, column + 8 * pass); };
        Output values[passes];
#pragma unroll
        for (int pass = 0; pass < passes; ++pass) {
            if (column + 8 * pass < columns) values[pass] = convert<Output>(Formula::at(loops, at(pass)));
        }
#pragma unroll
        for (int pass = 0; pass < passes; ++pass) {
            if (column + 8 * pass < columns) at(pass).template element<Output>(loops, 0) = values[pass];
        }
    }
}

template <class Formula>
void reduce(const Loops& loops) {
    using T = typename Formula::Value;
    using Output = typename Formula::Output;
    __shared__ T totals[Loops::threads];
    const int thread = threadIdx.x;
    const int sharers = Loops::threads / loops.across;
    const int64_t step = int64_t{gridDim.x} * loops.across;
    for (int64_t first = int64_t{blockIdx.x} * loops.across; first < loops.outputs; first += step) {
        const int64_t output = first + thread % loops.across;
        const bool live = output < loops.outputs;
        const auto start = Cursor<Formula::operands>().template moved<0, Formula::kept>(loops, live ? output : 0);
        // A maximum can start from any of its terms.
        T total = Formula::sums ? T{} : Formula::at(loops, start);
        for (int64_t term = blockIdx.y * sharers + thread / loops.across; live && term < loops.terms;
             term += gridDim.y * sharers) {
            const auto at = start.template moved<Formula::kept, Formula::rank>(loops, term);
            total = Formula::combine(total, Formula::at(loops, at));
        }
        totals[thread] = total;
        for (int half = Loops::threads / 2; half >= loops.across; half /= 2) {
            __syncthreads();
            if (thread < half) totals[thread] = total = Formula::combine(total, totals[thread + half]);
        }
        if (live && thread < loops.across) {
            if (loops.partials != nullptr) {
                static_cast<T*>(loops.partials)[blockIdx.y * loops.outputs + output] = total;
            } else {
                start.template element<Output>(loops, 0) = convert<Output>(total);
            }
        }
        __syncthreads();
    }
}

}  // namespace culvert::cuda
