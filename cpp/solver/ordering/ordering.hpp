// Fill-reducing orderings. Each lists a graph's vertices in the order of their elimination.
#pragma once

#include <functional>

#include "loader/vendor_library.hpp"
#include "solver/backend.hpp"
#include "solver/ordering/elimination_tree.hpp"

namespace culvert::solver {

Indices order_by_rcm(const Pattern& graph);
Indices order_by_amd(const Pattern& graph);
Indices order_by_dissection(const Pattern& graph);
Indices order_by_metis(const Pattern& graph);

VendorLibrary& metis();

struct Ordered {
    int32_t ordering;  // Never the automatic one.
    EliminationTree tree;
    double reconsider_after = INFINITY;  // The factorizations that would repay the search for a better one.
};

/// What the automatic ordering weighs.
struct OrderingCosts {
    FrontTuning tuning;
    double affordable_entries;
    double factorizations = 1;  // So far, with this one.
};

/// Orders a graph. tree_for(order) gives the shape of the factors in an order.
Ordered choose_order(const Pattern& graph, int32_t ordering, const OrderingCosts& costs,
                     const std::function<EliminationTree(const Indices&)>& tree_for);

}  // namespace culvert::solver
