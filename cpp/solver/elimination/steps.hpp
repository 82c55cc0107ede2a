// The steps that factor one front, for the host compiler and NVRTC alike. Each step is in pieces, which are
// independent.
#pragma once

#include "solver/elimination/layout.hpp"

namespace culvert::solver {

/// Within a run of so many pivots, each block updates only the run's own columns. The whole run then updates the rest.
inline constexpr int pivot_run = 8 * pivot_block;

struct Step {
    enum class Kind : uint8_t { assemble, pivot, panel, update };

    /// Moves on, and returns false if it was the last.
    bool advance(const Supernode& front) {
        if (kind == Kind::pivot) {
            kind = Kind::panel;
            return end < front.size;
        }
        if (kind == Kind::panel) {
            kind = Kind::update;
            if (ends_run(front)) first = first / pivot_run * pivot_run;
            return true;
        }
        *this = {Kind::pivot, end, least(end + pivot_block, front.pivots)};
        return first < end;
    }

    [[nodiscard]] bool ends_run(const Supernode& front) const { return end == front.pivots || end % pivot_run == 0; }

    /// An update changes the columns from `end` up to this one.
    [[nodiscard]] int reach(const Supernode& front) const {
        return ends_run(front) ? front.size : least(front.pivots, pieces_of(end, pivot_run) * pivot_run);
    }

    /// The columns in a piece of an assembly.
    static int strip(const Supernode& front, int tile) { return most(2 * tile * tile / front.size, 4); }

    /// For each half. A pivot step has one piece for both.
    [[nodiscard]] int pieces(const Supernode& front, int tile) const {
        if (kind == Kind::assemble) return pieces_of(front.size, strip(front, tile));
        const int down = pieces_of(front.size - end, tile);
        if (kind == Kind::panel) return down;
        return static_cast<int>(triangle(down) - triangle(down - pieces_of(reach(front) - end, tile)));
    }

    [[nodiscard]] int pieces(const Supernode& front, int tile, int halves) const {
        return kind == Kind::pivot ? 1 : halves * pieces(front, tile);
    }

    Kind kind = Kind::assemble;
    int32_t first = 0;  // The pivots that it makes or applies.
    int32_t end = 0;
};

/// A step, with a ticket for each piece, or a whole front with one ticket. Teams take tickets in order, and a task
/// comes after all that it needs, so a team never waits for one that has not started.
struct FactorTask {
    int32_t front;
    uint32_t first_ticket;
    uint32_t awaited;  // Each front counts its children's last pieces, and then its own.
    Step step;
    bool is_whole;
    bool is_last;
};

/// Part of a product of two matrices of pivot columns: C(i, j) loses, or becomes, the sum over k of A(i, k) B(j, k).
template <class T>
struct Tile {
    /// C is A itself in a panel step, and B is the block above it.
    [[nodiscard]] bool is_panel() const { return step.kind == Step::Kind::panel; }

    [[nodiscard]] const T* a(int k) const { return panels.column(front, half, k) + first.row; }

    /// Its elements still need weighted().
    [[nodiscard]] const T* b(int k) const {
        return panels.column(front, is_panel() ? half : panels.other(half), k) + first.column;
    }

    [[nodiscard]] T weight(int k) const {
        return is_panel() ? convert<T>(1) : panels.inverse_pivots[front.first_column + k];
    }

    [[nodiscard]] T weighted(T b, T weight) const { return (is_panel() ? b : mirrored(panels.mirror, b)) * weight; }

    [[nodiscard]] T* c(int j) const {
        const int column = first.column + j;
        return (column < front.pivots ? panels.column(front, half, column) : scratch + front.in_scratch(column)) +
               first.row;
    }

    /// Column j of C has no rows before this one, which may be negative.
    [[nodiscard]] int top(int j) const { return first.column + j - first.row; }

    const Panels<T>& panels;
    const EliminationFront& front;
    T* scratch;  // Of its half.
    int half;
    Step step;
    Cell first;
    int rows;
    int columns;
};

}  // namespace culvert::solver
