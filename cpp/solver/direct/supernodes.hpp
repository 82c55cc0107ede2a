#pragma once

#include "solver/front_job.hpp"
#include "solver/ordering/elimination_tree.hpp"

namespace culvert::solver {

/// An elimination tree's columns, grouped into fronts. Only each front's pivots, size, first column and place in the
/// tree are set.
struct Supernodes {
    explicit Supernodes(const EliminationTree& tree);

    std::vector<Front> fronts;
    std::vector<Index> level_starts;  // From the roots down, and then the number of fronts.
    Indices order;                    // The vertex of each column. A front's pivots are consecutive.
};

}  // namespace culvert::solver
