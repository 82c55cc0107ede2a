#include "solver/direct/supernodes.hpp"

#include <numeric>

namespace culvert::solver {
namespace {

// A group of columns is named for its last, which is an ancestor of the others.
struct Group {
    Index pivots;
    Index size;
    int64_t entries;  // Not counting the zeros that grouping stores.
};

Group joined(const Group& child, const Group& parent) {
    return {child.pivots + parent.pivots, child.pivots + parent.size, child.entries + parent.entries};
}

// Stored zeros cost arithmetic, and each front costs a pass over its remainder and a step in the chain of levels.
bool worth_its_zeros(const Group& group) {
    const double pivots = group.pivots;
    const double zeros = 1 - static_cast<double>(group.entries) / (pivots * group.size - pivots * (pivots - 1) / 2);
    if (group.pivots <= 8) return true;
    if (group.pivots <= 16) return zeros < 0.8;
    return zeros < (group.pivots <= 48 ? 0.25 : 0.06);
}

// Returns each column's group.
Indices form_groups(const EliminationTree& tree, HostVector<Group>& groups) {
    const auto n = static_cast<Index>(tree.order.size());
    Indices leaders(n);
    std::iota(leaders.begin(), leaders.end(), 0);
    for (Index j = 0; j < n; ++j) groups[j] = {1, tree.counts[j], tree.counts[j]};

    // First the chains that add no zeros at all.
    for (Index j = 0; j < n; ++j) {
        const Index parent = tree.parents[j];
        if (parent == -1 || groups[parent].pivots > 1 || tree.counts[j] != tree.counts[parent] + 1) continue;
        groups[parent] = joined(groups[j], groups[parent]);
        leaders[j] = parent;
    }
    const auto flatten = [&] {
        for (Index j = n - 1; j >= 0; --j) leaders[j] = leaders[leaders[j]];
    };
    flatten();
    for (Index j = 0; j < n; ++j) {
        if (leaders[j] != j || tree.parents[j] == -1) continue;
        const Index parent = leaders[tree.parents[j]];
        const Group both = joined(groups[j], groups[parent]);
        if (!worth_its_zeros(both)) continue;
        groups[parent] = both;
        leaders[j] = parent;
    }
    flatten();
    return leaders;
}

}  // namespace

Supernodes::Supernodes(const EliminationTree& tree) : order(tree.order.size()) {
    const auto n = static_cast<Index>(tree.order.size());
    HostVector<Group> groups(n);
    const Indices leaders = form_groups(tree, groups);

    Indices first_columns(n);
    std::vector<Index> queue;
    for (Index j = 0, next = 0; j < n; ++j) {
        if (leaders[j] != j) continue;
        first_columns[j] = std::exchange(next, next + groups[j].pivots);
        if (tree.parents[j] == -1) queue.push_back(j);
    }
    const Pattern children = sparse::group_by_row(n, n, [&](auto emit) {
        for (Index j = 0; j < n; ++j) {
            if (leaders[j] == j && tree.parents[j] != -1) emit(leaders[tree.parents[j]], j);
        }
    });

    fronts.resize(queue.size() + children.entries(), Front{});
    for (size_t root = 0; root < queue.size(); ++root) fronts[root].parent = -1;
    level_starts = {0};
    for (Index f = 0; f < std::ssize(fronts); ++f) {
        if (f == level_starts.back()) level_starts.push_back(static_cast<Index>(queue.size()));
        const Index leader = queue[f];
        Front& front = fronts[f];
        front.pivots = groups[leader].pivots;
        front.size = groups[leader].size;
        front.first_column = first_columns[leader];
        front.first_child = static_cast<Index>(queue.size());
        front.children = static_cast<Index>(children.row(leader).size());
        for (const Index child : children.row(leader)) {
            fronts[queue.size()].parent = f;
            queue.push_back(child);
        }
    }
    for (Index j = 0; j < n; ++j) order[first_columns[leaders[j]]++] = tree.order[j];
}

}  // namespace culvert::solver
