// Fill-reducing orderings. Each lists a graph's vertices in the order of their elimination.
#pragma once

#include <functional>

#include "loader/vendor_library.hpp"
#include "oversight/watch.hpp"
#include "solver/ordering/elimination_tree.hpp"

namespace culvert::solver {

Indices order_by_rcm(const Pattern& graph);
Indices order_by_amd(const Pattern& graph);
Indices order_by_dissection(const Pattern& graph, const Watchers& watchers);
Indices order_by_metis(const Pattern& graph);

VendorLibrary& metis();

/// What a plan remembers of its ordering.
struct Choice {
    int32_t ordering = 0;                // Never the automatic one.
    double seconds = 0;                  // Predicted, for one factorization.
    double reconsider_after = INFINITY;  // The factorizations that would repay trying dissection.
};

struct Ordered {
    Choice choice;
    EliminationTree tree;
};

/// What the automatic ordering weighs.
struct OrderingCosts {
    double multiplications_per_second;
    double seconds_per_dependent_column;  // Over a factorization and the solves that check it.
    double affordable_entries;
    bool is_host;
};

/// Orders a graph. tree_for(order) gives the shape of the factors in an order, and may run on any thread.
Ordered choose_order(const Pattern& graph, int32_t ordering, const OrderingCosts& costs, const Watchers& watchers,
                     const std::function<EliminationTree(const Indices&)>& tree_for);

}  // namespace culvert::solver
