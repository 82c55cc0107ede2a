// The loops of a Formula with no reducer. Its at() leaves any further results in the Held, which store() writes.
#pragma once

#include "backends/cuda/kernels/cursor.cuh"

namespace culvert::cuda {

/// Does a batch of elements. is_live(turn) says whether there is one, and at(turn) where.
template <class Formula, class Live, class At>
void map_batch(const typename Formula::Loops& loops, Live is_live, At at) {
    using Output = typename Formula::Output;
    const auto finish = [&](int turn, typename Formula::Held& held) {
        at(turn).template element<Output>(loops, 0) = convert<Output>(Formula::at(loops, held));
        Formula::store(loops, at(turn), held);
    };
    typename Formula::Held held[Formula::batch];
    if (is_live(Formula::batch - 1)) {
#pragma unroll
        for (int turn = 0; turn < Formula::batch; ++turn) held[turn] = Formula::load(loops, at(turn));
#pragma unroll
        for (int turn = 0; turn < Formula::batch; ++turn) finish(turn, held[turn]);
        return;
    }
#pragma unroll 1
    for (int turn = 0; is_live(turn); ++turn) finish(turn, held[0] = Formula::load(loops, at(turn)));
}

/// The grid covers the outputs.
template <class Formula>
void map(const typename Formula::Loops& loops) {
    const auto run = [&](auto first) {
        using Index = decltype(first);
        map_batch<Formula>(
            loops, [&](int turn) { return first + turn * Loops::threads < Index(loops.outputs); },
            [&](int turn) {
                return
                    typename Formula::Cursor().template moved<0, Formula::kept>(loops, first + turn * Loops::threads);
            });
    };
    if constexpr (Formula::Cursor::is_short) {
        run(blockIdx.x * (Loops::threads * Formula::batch) + threadIdx.x);
    } else {
        run(int64_t{blockIdx.x} * (Loops::threads * Formula::batch) + threadIdx.x);
    }
}

/// Neighbours in memory, which one instruction moves. Where there are fewer, the last stands for the rest.
template <class T, int Length>
struct Pack {
    static constexpr int bytes = sizeof(T) * Length;
    struct alignas(bytes < 16 ? bytes : 16) Words {
        uint32_t at[bytes / 4];
    };

    void load(const T& first, int count) {
        if (count == Length) return void(words = reinterpret_cast<const Words&>(first));
        Elements elements;
#pragma unroll
        for (int i = 0; i < Length; ++i) elements.at[i] = (&first)[i < count ? i : count - 1];
        words = same_bits<Words>(elements);
    }

    T operator[](int i) const {
        if constexpr (sizeof(T) < 4) {
            return same_bits<T>(words.at[i * sizeof(T) / 4] >> i * sizeof(T) % 4 * 8);
        } else {
            return same_bits<Elements>(words).at[i];
        }
    }

    struct Elements {
        T at[Length];

        void store(T& first, int count) const {
            if (count == Length) return void(reinterpret_cast<Words&>(first) = same_bits<Words>(*this));
#pragma unroll
            for (int i = 0; i < Length; ++i) {
                if (i < count) (&first)[i] = at[i];
            }
        }
    };

    Words words;
};

/// For narrow types. A thread's batch lies side by side in one row, and the Formula holds its inputs as packs.
template <class Formula>
void map_packs(const typename Formula::Loops& loops) {
    using Output = typename Formula::Output;
    constexpr int length = Formula::batch;
    const int64_t first = (int64_t{blockIdx.x} * Loops::threads + threadIdx.x) * length;
    if (first >= loops.outputs) return;
    const int count = loops.outputs - first < length ? loops.outputs - first : length;
    const auto cursor = typename Formula::Cursor().template moved<0, Formula::kept>(loops, first);
    auto held = count == length ? Formula::load(loops, cursor, length) : Formula::load(loops, cursor, count);
    typename Pack<Output, length>::Elements values;
#pragma unroll
    for (int i = 0; i < length; ++i) values.at[i] = convert<Output>(Formula::at(loops, held, i));
    values.store(cursor.template element<Output>(loops, 0), count);
}

/// For inputs that all lie across the output. A block computes a tile of the last two axes in their order, and writes
/// it in the output's.
template <class Formula>
void map_turned(const typename Formula::Loops& loops) {
    using Output = typename Formula::Output;
    constexpr int tile = Loops::turned_tile(sizeof(Output));
    constexpr int last = Formula::kept - 1;
    __shared__ Output cells[tile + tile / 32];
    const auto cell = [&](int place) -> Output& { return cells[place + (place >> 5)]; };
    const int row_bits = __ffs(loops.across) - 1;
    const int column_bits = __ffs(tile) - 1 - row_bits;
    const uint32_t beside = ((loops.shape[last] - 1) >> column_bits) + 1;
    const uint32_t down = ((loops.shape[last - 1] - 1) >> row_bits) + 1;
    const int64_t top = int64_t{blockIdx.x / beside % down} << row_bits;
    const int64_t left = int64_t{blockIdx.x % beside} << column_bits;
    const int rows = scalar::minimum<int64_t>(loops.shape[last - 1] - top, loops.across);
    const int columns = scalar::minimum<int64_t>(loops.shape[last] - left, 1 << column_bits);
    auto corner = typename Formula::Cursor().template moved<0, last - 1>(loops, blockIdx.x / beside / down);
    corner.step(loops, last - 1, top);
    corner.step(loops, last, left);
    const auto at = [&](uint32_t row, uint32_t column) {
        auto cursor = corner;
        cursor.step(loops, last - 1, row);
        cursor.step(loops, last, column);
        return cursor;
    };
    // A thread keeps to one row. Past the last column it loads that one again, so that no load waits behind a branch.
    if (const int row = threadIdx.x & (loops.across - 1); row < rows) {
        const auto start = at(row, 0);
        const int step = Loops::threads >> row_bits;
#pragma unroll 1
        for (int first = threadIdx.x >> row_bits; first < columns; first += step * Formula::batch) {
            typename Formula::Held held[Formula::batch];
#pragma unroll
            for (int turn = 0; turn < Formula::batch; ++turn) {
                auto cursor = start;
                cursor.step(loops, last, uint32_t(min(first + turn * step, columns - 1)));
                held[turn] = Formula::load(loops, cursor);
            }
#pragma unroll
            for (int turn = 0; turn < Formula::batch; ++turn)
                cell((row << column_bits) + first + turn * step) = convert<Output>(Formula::at(loops, held[turn]));
        }
    }
    __syncthreads();
    static_assert(Loops::threads == 1 << 8);
    const int lanes = min(1 << column_bits, Loops::threads);
    for (int column = threadIdx.x & (lanes - 1); column < columns; column += lanes) {
        Output* first = &at(0, column).template element<Output>(loops, 0);
        const int64_t down_one = at(1, 0).offsets[0] - corner.offsets[0];
#pragma unroll 4
        for (int row = threadIdx.x >> column_bits; row < rows; row += Loops::threads >> min(column_bits, 8))
            first[row * down_one] = cell((row << column_bits) + column);
    }
}

/// A block takes a square of the last two axes at a time, so that the cache serves operands that lie either way.
template <class Formula>
void map_tiles(const typename Formula::Loops& loops) {
    constexpr int side = 32;
    static_assert(side * side == Loops::threads * Formula::batch);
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

}  // namespace culvert::cuda
