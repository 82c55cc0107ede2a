#pragma once

#include "solver/backend.hpp"
#include "solver/ordering/ordering.hpp"
#include "solver/ordering/supernodes.hpp"

namespace culvert::solver {

struct Level {
    Index first_front;
    Index fronts;
    Index first_task;
    Index tasks;
    Index large_tasks;  // They come first.
    Index widest;
    double factor_elements;
    double solve_elements;
    std::vector<Index> large_solves;
};

/// All that sparse QR knows before it sees a value: every front, and every byte that it will need.
struct FrontPlan {
    /// The matrix is tall or square. Refuses factors past the budget.
    FrontPlan(Operation& op, const Pattern& matrix, Type type, int32_t ordering, const Watchers& watchers);

    Choice choice;
    std::vector<Front> fronts;
    std::vector<FrontTask> tasks;
    std::vector<Level> levels;  // From the roots down.

    // FrontJob describes these.
    Indices order;
    Indices row_order;
    Indices relative;
    Indices slots;

    // In elements.
    int64_t total_columns = 0;
    int64_t total_rows = 0;
    int64_t panel_size = 0;
    int64_t scratch_size = 0;
    int64_t basis_size = 0;

private:
    void assign_rows(const Pattern& matrix, const Indices& positions);
    void measure_fronts();
    void lay_out(const std::vector<Index>& level_starts, const FrontTuning& tuning);
    void add_tasks(Level& level);
    void find_slots(const Pattern& matrix, const Supernodes& supernodes);
};

}  // namespace culvert::solver
