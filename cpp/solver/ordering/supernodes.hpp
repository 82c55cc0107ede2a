#pragma once

#include "solver/ordering/elimination_tree.hpp"
#include "solver/supernode.hpp"

namespace culvert::solver {

/// An elimination tree's columns, grouped into fronts.
struct Supernodes {
    /// `leaders` is empty, or has for each vertex -1 or one that must come just before it, in the same block of pivots.
    /// The two were neighbours in the tree's graph and in its order. Where a front would have too many children, fronts
    /// without pivots collect some of them.
    explicit Supernodes(const EliminationTree& tree, const Indices& leaders = {}, Index most_children = INT32_MAX);

    /// Makes the two lists. Only then is the size of a front without pivots exact.
    void list_columns(const Pattern& graph);

    /// Where a column lies in a front that has it.
    [[nodiscard]] Index slot(const Supernode& front, Index column) const;

    std::vector<Supernode> fronts;
    std::vector<Index> level_starts;  // From the roots down, and then the number of fronts.

    /// The vertex of each column, or -1 for one that only keeps a pair in one block. A front's pivots are
    /// consecutive.
    Indices order;
    Indices positions;  // The column of each vertex.

    int64_t total_columns = 0;  // The length of the lists, in which each front has one element to spare.
    Indices columns;            // Each front's, which rise.
    Indices relative;           // Where each tail column lies in the parent.
};

/// Calls visit(f) for each front, on several threads, and for a front only after its children.
template <class Front, class F>
void for_each_front_upwards(const std::vector<Front>& fronts, const std::vector<Index>& level_starts, F visit) {
    for (size_t depth = level_starts.size() - 1; depth > 0; --depth) {
        const Index first = level_starts[depth - 1];
        const int64_t count = level_starts[depth] - first;
        const int64_t grain = std::max<int64_t>(count / 256, divide_up(256, fronts[first].size + 8));
        parallel_ranges(count, grain, [&](int64_t begin, int64_t end) {
            F own = visit;
            for (int64_t f = first + begin; f < first + end; ++f) own(static_cast<Index>(f));
        });
    }
}

}  // namespace culvert::solver
