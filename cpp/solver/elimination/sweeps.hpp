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
        const int32_t source = row < front.pivots ? b_order[front.first_column + row] : -1;
        for (int s = 0; s < Sides; ++s) sums[s] = source >= 0 && s < sides ? outside(b[source + s * rows]) : T{};
    }

    /// Adds what the children have left for a row, given its stretch of the sources.
    void gather(int32_t first, int32_t end, T* sums) const {
        for (int32_t e = first; e < end; ++e) {
            const T* terms = work + int64_t{sources[e]} * Sides;
            for (int s = 0; s < Sides; ++s) sums[s] += terms[s];
        }
    }

    void finish(int row, int side, T value) const {
        solved(row)[side] = value;
        const int32_t target = x_order[front.first_column + row];
        if (target >= 0 && side < sides) x[target + side * rows] = outside(value);
    }

    [[nodiscard]] T outside(T value) const { return conjugates ? conjugate(value) : value; }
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
    bool conjugates;  // Both b and x.
    const int32_t* columns;
    const int32_t* source_starts;  // For each column of each front.
    const int32_t* sources;        // In `work`.
    const int32_t* b_order;
    const int32_t* x_order;
    int64_t rows;  // Of b and x, which are packed and column-major.
    int sides;
    const T* b;
    T* x;
    T* y;
    T* work;
    uint32_t* finished;  // Each front's count in this sweep.
    SweepTask task;
    EliminationFront front;
};

}  // namespace culvert::solver
