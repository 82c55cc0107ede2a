// The tasks of the sweeps on the CPU, which read each column of the factors in one run.
#pragma once

#include <array>

#include "compute/team.hpp"
#include "solver/elimination/sweeps.hpp"

namespace culvert::solver {

// sums += the product of some columns and their unknowns, over some rows. Four columns go together, which spares most
// passes over the sums.
template <class T, int Sides, class F>
void add_columns(const T* column, int64_t stride, int count, int rows, const T* unknowns, T* __restrict sums,
                 F as_used) {
    const auto add = [&]<int Count>(int j) {
        std::array<T, size_t{Count} * Sides> own;  // NOLINT(*-member-init)
        std::copy_n(unknowns + j * Sides, own.size(), own.begin());
        for (int64_t i = 0; i < rows; ++i) {
            for (int s = 0; s < Sides; ++s) {
                T sum = as_used(column[j * stride + i]) * own[s];
                for (int c = 1; c < Count; ++c) sum += as_used(column[(j + c) * stride + i]) * own[c * Sides + s];
                sums[i * Sides + s] += sum;
            }
        }
    };
    int j = 0;
    for (; j + 4 <= count; j += 4) add.template operator()<4>(j);
    for (; j < count; ++j) add.template operator()<1>(j);
}

// sums += the products of a column and the unknowns of its rows.
template <class T, int Sides>
void add_column(const T* column, Mirror mirror, int rows, const T* unknowns, T* sums) {
    constexpr int chains = Sides == 1 ? 4 : 1;
    std::array<T, size_t{chains} * Sides> parts{};
    int64_t i = 0;
    for (; i + chains <= rows; i += chains) {
        for (int n = 0; n < chains * Sides; ++n)
            parts[n] += mirrored(mirror, column[i + n / Sides]) * unknowns[i * Sides + n];
    }
    for (; i < rows; ++i) parts[0] += mirrored(mirror, column[i]) * unknowns[i];
    for (int n = 0; n < chains * Sides; ++n) sums[n % Sides] += parts[n];
}

template <class T, int Sides>
void sweep_up(const Solo& /*team*/, const Sweep<T, Sides>& sweep) {
    const auto [f, first, end, awaited] = sweep.task;
    const EliminationFront& front = sweep.front;
    Solo::await(sweep.count(f), awaited);
    for (int i = first; i < end; ++i) {
        const int32_t* stretch = sweep.source_starts + front.columns_at + i;
        sweep.start(i, sweep.pending(i));
        sweep.gather(stretch[0], stretch[1], sweep.pending(i));
    }
    for (int j = 0; j < least(end, front.pivots); j += pivot_block) {
        const int count = least(pivot_block, front.pivots - j);
        T* y = sweep.solved(j);
        if (j < first) {
            Solo::await(sweep.count(f), awaited + j / pivot_block + 1);
        } else {
            std::fill_n(y, count * Sides, T{});
            add_columns<T, Sides>(sweep.other(j) + j, front.size - j, count, count, sweep.pending(j), y,
                                  [mirror = sweep.panels.mirror](T element) { return mirrored(mirror, element); });
            for (int n = 0; n < count * Sides; ++n) y[n] = y[n] * sweep.inverse_pivot(j + n / Sides);
        }
        const int from = most(j + count, first);
        add_columns<T, Sides>(sweep.own(j) + from, front.size - j, count, end - from, y, sweep.pending(from),
                              [](T element) { return -element; });
    }
}

/// The team's memory has room for the unknowns of the longest tail.
template <class T, int Sides>
void sweep_down(const Solo& team, const Sweep<T, Sides>& sweep) {
    const EliminationFront& front = sweep.front;
    const Mirror mirror = sweep.panels.mirror;
    if (front.parent >= 0) Solo::await(sweep.count(front.parent), sweep.task.awaited);
    T* tail = team.shared<T>();
    for (int i = 0; i < front.tail(); ++i) std::copy_n(sweep.solved_above(front.pivots + i), Sides, tail + i * Sides);
    for (int block = pieces_of(least(sweep.task.end, front.pivots), pivot_block) - 1;
         block >= sweep.task.first / pivot_block; --block) {
        const int first = block * pivot_block;
        const int count = least(pivot_block, front.pivots - first);
        const int64_t stride = front.size - first;
        std::array<T, size_t{pivot_block} * Sides> sums;  // NOLINT(*-member-init)
        std::fill_n(sums.begin(), count * Sides, T{});
        const auto add_rows = [&](int from, int to, const T* unknowns) {
            const T* corner = sweep.other(first) + from;
            for (int j = 0; j < count && from < to; ++j)
                add_column<T, Sides>(corner + j * stride, mirror, to - from, unknowns, &sums[j * Sides]);
        };
        add_rows(front.pivots, front.size, tail);
        // The last rows are known first. The runs are fixed, so that no sum depends on timing.
        for (int end = front.blocks(); end > block + 1;) {
            const int start = end - block > 4 ? (block + 1 + end) / 2 : block + 1;
            if (!sweep.is_whole()) Solo::await(sweep.count(sweep.task.front), front.blocks() - start);
            add_rows(start * pivot_block, least(end * pivot_block, front.pivots), sweep.solved(start * pivot_block));
            end = start;
        }
        for (int n = 0; n < count * Sides; ++n)
            sums[n] = sweep.solved(first)[n] - sweep.inverse_pivot(first + n / Sides) * sums[n];
        const T* corner = sweep.own(first) + first;
        for (int j = 0; j < count; ++j) {
            std::array<T, Sides> x{};
            add_column<T, Sides>(corner + j * stride, Mirror::none, count, sums.data(), x.data());
            std::ranges::copy(x, sweep.solved(first + j));
        }
    }
}

}  // namespace culvert::solver
