#include "solver/ordering/ordering.hpp"

#include <culvert/solver.h>

#include <numeric>

namespace culvert::solver {
namespace {

// Measured on grids. METIS is some fifteen times slower than AMD.
constexpr double metis_seconds_per_edge = 2e-6;

double predicted_seconds(const EliminationTree& tree, const FrontTuning& tuning) {
    return tree.multiplications / tuning.multiplications_per_second + tree.height * tuning.seconds_per_dependent_column;
}

Indices natural_order(Index count) {
    Indices order(count);
    std::iota(order.begin(), order.end(), 0);
    return order;
}

}  // namespace

Ordered choose_order(const Pattern& graph, int32_t ordering, const OrderingCosts& costs,
                     const std::function<EliminationTree(const Indices&)>& tree_for) {
    switch (ordering) {
        case CULVERT_ORDERING_NONE: return {ordering, tree_for(natural_order(graph.rows))};
        case CULVERT_ORDERING_RCM: return {ordering, tree_for(order_by_rcm(graph))};
        case CULVERT_ORDERING_AMD: return {ordering, tree_for(order_by_amd(graph))};
        case CULVERT_ORDERING_METIS: return {ordering, tree_for(order_by_metis(graph))};
        default: break;
    }
    Ordered amd{CULVERT_ORDERING_AMD, tree_for(order_by_amd(graph))};
    const double amd_seconds = predicted_seconds(amd.tree, costs.tuning);
    const bool too_large = amd.tree.entries > costs.affordable_entries;
    const bool too_slow = amd_seconds > std::max(0.05, 2 * metis_seconds_per_edge * graph.entries());
    if ((!too_large && !too_slow) || !metis().available()) return amd;

    Ordered dissected{CULVERT_ORDERING_METIS, tree_for(order_by_metis(graph))};
    const bool better = too_large ? dissected.tree.entries < amd.tree.entries
                                  : dissected.tree.entries <= costs.affordable_entries &&
                                        predicted_seconds(dissected.tree, costs.tuning) < amd_seconds;
    return better ? std::move(dissected) : std::move(amd);
}

}  // namespace culvert::solver
