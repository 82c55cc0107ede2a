#pragma once

#include "solver/ordering/graph.hpp"

namespace culvert::solver {

/// The shape of a graph's Cholesky factor, found in time nearly linear in the graph, however large the factor is.
/// Columns are numbered in a postorder of the tree, which fills exactly as the order that was given does.
struct EliminationTree {
    EliminationTree(const Pattern& graph, const Indices& elimination_order);

    Indices order;    // The vertex of each column.
    Indices parents;  // -1 for a root.
    Indices counts;   // The entries in each column of the factor, with the diagonal.

    double entries = 0;
    double multiplications = 0;
    Index height = 0;
};

}  // namespace culvert::solver
