#pragma once

#include "solver/ordering/ordering.hpp"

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

/// All that a multifrontal Cholesky or QR knows before it sees a value: every front, and every byte that it will need.
struct FrontPlan {
    /// For Cholesky the matrix is square. For QR it is tall or square. Refuses factors past the budget.
    FrontPlan(const Pattern& matrix, bool qr, int32_t wanted_ordering, Type type, const FrontTuning& tuning,
              const Budget& budget, double factorizations);

    bool qr;
    int32_t ordering = 0;
    double factorizations;  // Of this pattern by this method, so far.
    double reconsider_after = 0;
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
    void measure_qr_fronts();
    void lay_out(const std::vector<Index>& level_starts, const FrontTuning& tuning);
    void add_tasks(Level& level);
    void map_columns(const Pattern& matrix, const Pattern& graph, const Indices& positions);
};

}  // namespace culvert::solver
