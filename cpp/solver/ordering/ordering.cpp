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

Indices natural_order(Index count) {
    Indices order(count);
    std::iota(order.begin(), order.end(), 0);
    return order;
}

}  // namespace

Ordered choose_order(const Pattern& graph, int32_t ordering, const OrderingCosts& costs, const Watchers& watchers,
                     const std::function<EliminationTree(const Indices&)>& tree_for) {
    const auto order_by = [&](int32_t way) {
        switch (way) {
            case CULVERT_ORDERING_NONE: return natural_order(graph.rows);
            case CULVERT_ORDERING_RCM: return order_by_rcm(graph);
            case CULVERT_ORDERING_AMD: return order_by_amd(graph);
            case CULVERT_ORDERING_METIS: return order_by_metis(graph);
            default: return order_by_dissection(graph, watchers);
        }
    };
    const auto ordered_by = [&](int32_t way) {
        watchers.report(CULVERT_STAGE_ORDERING, 0);
        const Indices order = order_by(way);
        watchers.heed();
        Ordered made{{way}, tree_for(order)};
        made.choice.seconds = made.tree.multiplications / costs.multiplications_per_second +
                              made.tree.height * costs.seconds_per_dependent_column;
        return made;
    };
    if (ordering != CULVERT_ORDERING_AUTO) return ordered_by(ordering);

    Ordered amd = ordered_by(CULVERT_ORDERING_AMD);
    const bool too_large = amd.tree.entries > costs.affordable_entries;
    // Dissection saves about half of a factorization, and a quick one is not worth a second order.
    amd.choice.reconsider_after = std::max(0.05, 2 * dissection_seconds(graph)) / amd.choice.seconds;
    if (!too_large && amd.choice.reconsider_after > 1) return amd;

    amd.choice.reconsider_after = INFINITY;
    Ordered dissected = ordered_by(CULVERT_ORDERING_DISSECTION);
    const bool better =
        too_large ? dissected.tree.entries < amd.tree.entries
                  : dissected.tree.entries <= costs.affordable_entries && dissected.choice.seconds < amd.choice.seconds;
    return better ? std::move(dissected) : std::move(amd);
}

}  // namespace culvert::solver
