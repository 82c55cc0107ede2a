#include "solver/ordering/ordering.hpp"

#include <culvert/solver.h>

#include <numeric>

#include "solver/ordering/weighted_graph.hpp"
#include "threads/budget.hpp"

namespace culvert::solver {
namespace {

// The orderings' times, fitted to meshes on 2 and on 16 cores. Both merge the unknowns that share a pattern.
struct Efforts {
    explicit Efforts(const Pattern& graph) {
        const Indices twins = find_twins(graph);
        double distinct = 0;
        for (Index v = 0; v < graph.rows; ++v) distinct += twins[v] == v ? 1 : 0;
        const double share = distinct / graph.rows;
        const double edges = graph.entries() * share * share;
        amd = 1e-7 * edges;
        dissection = 7e-7 * edges * (0.15 + 0.85 / thread_budget());
    }

    double amd;
    double dissection;
};

// A guess at the multiplications in AMD's order. A breadth-first search from the graph's rim passes through separators,
// and the widest decides the work. It leaves out the hubs, which every ordering puts last.
double guessed_multiplications(const Pattern& graph) {
    const auto degree = [&](Index v) { return std::ssize(graph.row(v)); };
    const int64_t hub = 10 * int64_t{graph.entries()} / graph.rows + 10;
    HostVector<uint8_t> seen(graph.rows);
    Index start = 0;
    for (Index v = 0; v < graph.rows; ++v) {
        seen[v] = degree(v) > hub ? 1 : 0;
        if (degree(start) == 0 || (degree(v) > 0 && degree(v) < degree(start))) start = v;
    }
    Indices queue(graph.rows + 1);
    seen[queue[0] = start] = 1;
    double widest = 0;
    for (Index first = 0, end = 1; first < end;) {
        widest = std::max<double>(widest, end - first);
        for (const Index level_end = end; first < level_end; ++first) {
            stop::heed_at(first);
            for (const Index u : graph.row(queue[first])) {
                queue[end] = u;
                end += 1 - std::exchange(seen[u], 1);
            }
        }
    }
    return 16 * widest * widest * widest;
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

    // Dissection saves about half of a factorization, and a quick one is not worth a second order.
    const Efforts efforts(graph);
    const auto repaid_after = [&](double effort, double seconds) { return std::max(0.05, 2 * effort) / seconds; };
    const auto fits = [&](const Ordered& made) { return made.tree.entries <= costs.affordable_entries; };
    const double guess = guessed_multiplications(graph) / costs.multiplications_per_second;
    // Those who take a matrix to a GPU seldom factor it only once.
    const bool starts_dissected = repaid_after(efforts.dissection - efforts.amd, guess) < (costs.is_host ? 2 : 24);
    Ordered first = ordered_by(starts_dissected ? CULVERT_ORDERING_DISSECTION : CULVERT_ORDERING_AMD);

    // Where a graph has no small separators, AMD may be the better.
    const double second_look =
        repaid_after(starts_dissected ? 8 * efforts.amd : efforts.dissection, first.choice.seconds);
    if (fits(first) && second_look > 1) {
        if (!starts_dissected) first.choice.reconsider_after = second_look;
        return first;
    }
    Ordered second = ordered_by(starts_dissected ? CULVERT_ORDERING_AMD : CULVERT_ORDERING_DISSECTION);
    const bool is_better = fits(first) ? fits(second) && second.choice.seconds < first.choice.seconds
                                       : second.tree.entries < first.tree.entries;
    return is_better ? std::move(second) : std::move(first);
}

}  // namespace culvert::solver
