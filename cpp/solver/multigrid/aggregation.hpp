#pragma once

#include "sparse/matrix.hpp"

namespace culvert::solver::multigrid {

/// The nodes of one level in groups, each of which is a node of the next.
struct Aggregates {
    Block of_node;  // Each is int32, and -1 for a node that is left to the smoother.
    int64_t count = 0;
};

/// The graph has float64 weights, and a link with none counts as no link. One is strong if it has at least a share of
/// the heaviest at each of its ends. `takes_part` has a byte for each node. It waits.
Aggregates aggregate(Operation& op, const sparse::Csr& graph, const View& takes_part, double share);

}  // namespace culvert::solver::multigrid
