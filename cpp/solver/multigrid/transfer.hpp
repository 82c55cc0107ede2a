#pragma once

#include "solver/multigrid/level.hpp"

namespace culvert::solver::multigrid {

/// The next level, and the matrices that carry vectors to and from it.
struct Coarsening {
    sparse::Csr down;
    sparse::Csr up;
    Equations coarse;
};

/// `first_entries` are those of the finest matrix, against which the work is bounded. It waits.
Coarsening coarsen(Multiplier multiply, const ScaledLevel& level, const Aggregates& aggregates, int64_t first_entries,
                   bool is_first);

}  // namespace culvert::solver::multigrid
