#pragma once

#include "solver/elimination/schedule.hpp"
#include "solver/ordering/ordering.hpp"

namespace culvert::solver {

/// What the values of a matrix have shown about where its pivots should lie. Each list may be empty.
struct Pivots {
    Indices rows;     // The one that goes on the diagonal with each column.
    Indices leaders;  // For each column, -1 or one that must come just before it, in its block.
    Indices order;    // Of the columns, in place of an ordering's.
};

/// All that elimination knows before it sees a value: every front, every task, and every byte that it will need.
/// Nothing in it changes once it is made.
struct EliminationPlan {
    struct Wanted {
        Type type;
        bool is_general;  // Whether it is for LU, with both halves.
        int32_t ordering;
    };

    /// The matrix is square. Refuses factors past the budget.
    EliminationPlan(Operation& op, const Pattern& matrix, Wanted wanted, Pivots given, const Watchers& watchers);

    [[nodiscard]] int halves() const { return is_general ? 2 : 1; }

    /// The lists that a solve reads.
    [[nodiscard]] std::vector<Block> solve_lists() const {
        return {fronts, columns, source_starts, sources, row_order, column_order, sweep_tasks};
    }

    bool is_general;
    Pivots pivots;
    Choice choice;
    Pace pace;
    std::vector<Index> level_starts;
    int64_t front_count = 0;
    int64_t longest_tail = 0;

    // In elements, for each half.
    int64_t panel_size = 0;
    int64_t scratch_size = 0;

    std::vector<FactorSchedule::Launch> launches;
    std::array<int64_t, 5> sweep_starts{};

    // On the device. The jobs describe them.
    Block fronts;
    Block columns;
    Block relative;
    Block source_starts;
    Block sources;
    Block row_order;
    Block column_order;
    Block places;
    Block factor_tasks;
    Block task_of_ticket;
    Block sweep_tasks;
};

}  // namespace culvert::solver
