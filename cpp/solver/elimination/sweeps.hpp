// What the solves with elimination's factors share, for the host compiler and NVRTC alike.
//
// The forward sweep goes up the tree. It sets y = D⁻¹ M w for each block of pivots, and takes P₀ y from the later rows
// of w, which its parent then gathers. The backward sweep comes down, and replaces y by x = Nᵀ (y − D⁻¹ P₁ᵀ x). For the
// transposed matrix the two halves trade places.
#pragma once

#include "solver/elimination/layout.hpp"

namespace culvert::solver {

/// A whole front, one of its blocks of pivots, or on the way up some rows of its tail. Each has one ticket.
struct SweepTask {
    int32_t front;
    int32_t first;  // Its rows.
    int32_t end;

    /// On the way up a front counts so many tasks of its children, and then its own blocks. On the way down it counts
    /// its own tasks, and its children wait for so many.
    uint32_t awaited;
};

/// One task of a sweep, for some right-hand sides. The sides of each row lie together.
template <class T, int Sides>
struct Sweep {
    /// The right-hand side of a row, or zero for one of the tail.
    void start(int row, T* sums) const {
        for (int s = 0; s < Sides; ++s) sums[s] = row < front.pivots ? solved(row)[s] : T{};
    }

    /// Adds what the children have left for a row, given its stretch of the sources.
    void gather(int32_t first, int32_t end, T* sums) const {
        for (int32_t e = first; e < end; ++e) {
            const T* terms = work + int64_t{sources[e]} * Sides;
            for (int s = 0; s < Sides; ++s) sums[s] += terms[s];
        }
    }

    [[nodiscard]] uint32_t* count(int32_t of) const { return finished + count_of(of); }
    [[nodiscard]] T mirror(T value) const { return mirrored(panels.mirror, value); }
    [[nodiscard]] const T* own(int j) const { return panels.column(front, half, j); }
    [[nodiscard]] const T* other(int j) const { return panels.column(front, panels.other(half), j); }
    [[nodiscard]] T inverse_pivot(int j) const { return panels.inverse_pivots[front.first_column + j]; }
    [[nodiscard]] T* solved(int row) const { return y + int64_t{front.first_column + row} * Sides; }
    [[nodiscard]] T* pending(int row) const { return work + (front.columns_at + row) * Sides; }
    [[nodiscard]] const T* solved_above(int row) const { return y + int64_t{columns[front.columns_at + row]} * Sides; }
    [[nodiscard]] bool is_whole() const { return task.first == 0 && task.end == front.size; }

    Panels<T> panels;
    int half;
    const int32_t* columns;
    const int32_t* source_starts;  // For each column of each front.
    const int32_t* sources;        // In `work`.
    T* y;                          // At first b, in the order of the pivots.
    T* work;
    uint32_t* finished;  // Each front's count in this sweep.
    SweepTask task;
    EliminationFront front;
};

}  // namespace culvert::solver
