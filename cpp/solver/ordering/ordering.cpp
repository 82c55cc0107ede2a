#include "solver/ordering/ordering.hpp"

#include <culvert/solver.h>

#include <numeric>

#include "os/host.hpp"
#include "solver/ordering/weighted_graph.hpp"

namespace culvert::solver {
namespace {

// Fitted to meshes on two cores. The share that one core does alone is an estimate, from the first separators.
double dissection_seconds(const Pattern& graph) {
    constexpr double seconds_per_edge = 7e-7;
    constexpr double serial_share = 0.15;
    const Indices twins = find_twins(graph);
    double distinct = 0;
    for (Index v = 0; v < graph.rows; ++v) distinct += twins[v] == v ? 1 : 0;
    const double edges = graph.entries() * (distinct / graph.rows) * (distinct / graph.rows);
    return seconds_per_edge * edges * (serial_share + (1 - serial_share) / host::cores());
}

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
        case CULVERT_ORDERING_DISSECTION: return {ordering, tree_for(order_by_dissection(graph))};
        default: break;
    }
    Ordered amd{CULVERT_ORDERING_AMD, tree_for(order_by_amd(graph))};
    const double amd_seconds = predicted_seconds(amd.tree, costs.tuning);
    const bool too_large = amd.tree.entries > costs.affordable_entries;
    // Dissection saves about half of a factorization, and a quick one is not worth a second order.
    const double repaid_after = std::max(0.05, 2 * dissection_seconds(graph)) / amd_seconds;
    if (!too_large && costs.factorizations < repaid_after) {
        amd.reconsider_after = repaid_after;
        return amd;
    }

    Ordered dissected{CULVERT_ORDERING_DISSECTION, tree_for(order_by_dissection(graph))};
    const bool better = too_large ? dissected.tree.entries < amd.tree.entries
                                  : dissected.tree.entries <= costs.affordable_entries &&
                                        predicted_seconds(dissected.tree, costs.tuning) < amd_seconds;
    return better ? std::move(dissected) : std::move(amd);
}

}  // namespace culvert::solver
