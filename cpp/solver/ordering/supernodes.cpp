#include "solver/ordering/supernodes.hpp"

#include <numeric>

#include "threads/stop.hpp"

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
template <class F>
Indices form_groups(const EliminationTree& tree, HostVector<Group>& groups, F leads_pair) {
    const auto n = static_cast<Index>(tree.order.size());
    Indices homes(n);
    std::iota(homes.begin(), homes.end(), 0);
    for (Index j = 0; j < n; ++j) groups[j] = {1, tree.counts[j], tree.counts[j]};

    // First the chains that add no zeros at all.
    for (Index j = 0; j < n; ++j) {
        const Index parent = tree.parents[j];
        if (parent == -1 || groups[parent].pivots > 1 || tree.counts[j] != tree.counts[parent] + 1) continue;
        groups[parent] = joined(groups[j], groups[parent]);
        homes[j] = parent;
    }
    const auto flatten = [&] {
        for (Index j = n - 1; j >= 0; --j) homes[j] = homes[homes[j]];
    };
    flatten();
    for (Index j = 0; j < n; ++j) {
        if (homes[j] != j || tree.parents[j] == -1) continue;
        const Index parent = homes[tree.parents[j]];
        const Group both = joined(groups[j], groups[parent]);
        if (!worth_its_zeros(both) && !leads_pair(j)) continue;
        groups[parent] = both;
        homes[j] = parent;
    }
    flatten();
    return homes;
}

// Replaces the smaller of some groups by new ones that collect them, and lists what each of those has.
void collect(std::vector<Index>& children, Index parent_size, size_t most, HostVector<Group>& groups,
             std::vector<std::vector<Index>>& collected) {
    const auto tail_of = [&](Index group) { return groups[group].size - groups[group].pivots; };
    while (children.size() > most) {
        std::ranges::stable_sort(children, std::greater{}, tail_of);
        std::vector<Index> kept(children.begin(), children.begin() + static_cast<int64_t>(most / 2));
        for (size_t first = most / 2; first < children.size(); first += most) {
            const std::span some = std::span(children).subspan(first, std::min(most, children.size() - first));
            int64_t size = 0;
            for (const Index child : some) size += tail_of(child);
            kept.push_back(static_cast<Index>(groups.size()));
            groups.push_back({0, static_cast<Index>(std::min<int64_t>(size, parent_size)), 0});
            collected.emplace_back(some.begin(), some.end());
        }
        children = std::move(kept);
    }
}

}  // namespace

Supernodes::Supernodes(const EliminationTree& tree, const Indices& leaders, Index most_children)
    : positions(tree.order.size()) {
    const auto n = static_cast<Index>(tree.order.size());
    const auto leader_of = [&](Index j) { return leaders.empty() || j < 0 ? -1 : leaders[tree.order[j]]; };
    const auto leads_pair = [&](Index j) { return leader_of(tree.parents[j]) == tree.order[j]; };
    HostVector<Group> groups(n);
    const Indices homes = form_groups(tree, groups, leads_pair);

    // At first a position is counted within its group. The first of a pair waits for the second.
    Indices filled(n, 0);
    std::vector<bool> waits(n);
    for (Index j = 0; j < n; ++j) {
        stop::heed_at(j);
        if (leads_pair(j)) {
            waits[tree.order[j]] = true;
            continue;
        }
        Index& next = filled[homes[j]];
        if (leader_of(j) >= 0 && waits[leader_of(j)]) {
            next += next % pivot_block == pivot_block - 1 ? 1 : 0;
            positions[leader_of(j)] = next++;
        }
        positions[tree.order[j]] = next++;
    }
    Indices first_columns(n);
    std::vector<Index> queue;
    int64_t count = 0;
    for (Index j = 0; j < n; ++j) {
        if (homes[j] != j) continue;
        groups[j].size += filled[j] - std::exchange(groups[j].pivots, filled[j]);
        first_columns[j] = static_cast<Index>(count);
        count = narrow(count + filled[j], "the number of pivots");
        if (tree.parents[j] == -1) queue.push_back(j);
    }
    order.assign(count, -1);
    for (Index j = 0; j < n; ++j) order[positions[tree.order[j]] += first_columns[homes[j]]] = tree.order[j];

    const Pattern below = sparse::group_by_row(n, n, [&](auto emit) {
        for (Index j = 0; j < n; ++j) {
            if (homes[j] == j && tree.parents[j] != -1) emit(homes[tree.parents[j]], j);
        }
    });
    std::vector<std::vector<Index>> collected;
    std::vector<Index> children;
    fronts.reserve(queue.size() + below.entries());
    fronts.resize(queue.size(), {.parent = -1});
    level_starts = {0};
    for (Index f = 0; f < std::ssize(fronts); ++f) {
        stop::heed_at(f);
        if (f == level_starts.back()) level_starts.push_back(static_cast<Index>(queue.size()));
        const Index group = queue[f];
        const std::span<const Index> own = group < n ? below.row(group) : collected[group - n];
        children.assign(own.begin(), own.end());
        collect(children, groups[group].size, most_children, groups, collected);
        Supernode& front = fronts[f];
        front.pivots = groups[group].pivots;
        front.size = groups[group].size;
        front.first_column = group < n ? first_columns[group] : fronts[front.parent].first_column;
        front.first_child = static_cast<Index>(queue.size());
        front.children = static_cast<Index>(children.size());
        front.columns_at = total_columns;
        total_columns += (front.is_crowded() ? 2 : 1) * int64_t{front.size} + 1;
        queue.insert(queue.end(), children.begin(), children.end());
        fronts.resize(queue.size(), {.parent = f});
    }
}

void Supernodes::list_columns(const Pattern& graph) {
    columns.resize(total_columns);
    relative.resize(total_columns);
    const auto tail_of = [&](const Supernode& front) {
        return std::span(columns).subspan(front.columns_at + front.pivots, front.tail());
    };
    const auto list = [&, tail = std::vector<Index>(), merged = std::vector<Index>()](Index f) mutable {
        Supernode& front = fronts[f];
        const Index end = front.first_column + front.pivots;
        const std::span children = std::span(fronts).subspan(front.first_child, front.children);
        tail.clear();
        for (Index j = front.first_column; j < end; ++j) {
            columns[front.columns_at + j - front.first_column] = j;
            for (const Index vertex : order[j] >= 0 ? graph.row(order[j]) : std::span<const Index>()) {
                if (positions[vertex] >= end) tail.push_back(positions[vertex]);
            }
        }
        const auto later = [&](const Supernode& child) {
            return std::span(std::ranges::lower_bound(tail_of(child), end), tail_of(child).end());
        };
        // Merging each of very many children would take quadratic time.
        const size_t merged_children = std::min<size_t>(children.size(), 32);
        for (const Supernode& child : children.subspan(merged_children))
            std::ranges::copy(later(child), std::back_inserter(tail));
        std::ranges::sort(tail);
        tail.erase(std::unique(tail.begin(), tail.end()), tail.end());
        for (const Supernode& child : children.first(merged_children)) {
            merged.resize(tail.size() + child.tail());
            merged.erase(std::ranges::set_union(tail, later(child), merged.begin()).out, merged.end());
            std::swap(tail, merged);
        }
        if (front.pivots == 0) front.size = std::min(front.size, static_cast<Index>(tail.size()));
        if (std::ssize(tail) != front.tail()) fail(CULVERT_INTERNAL_ERROR, "a front's size was mispredicted");
        std::ranges::copy(tail, tail_of(front).begin());
        for (const Supernode& child : children) {
            std::ranges::transform(tail_of(child), relative.begin() + child.columns_at + child.pivots,
                                   [&](Index column) { return slot(front, column); });
        }
    };
    for_each_front_upwards(fronts, level_starts, list);
}

Index Supernodes::slot(const Supernode& front, Index column) const {
    if (column < front.first_column + front.pivots) return column - front.first_column;
    return sparse::search(&columns[front.columns_at], front.pivots, front.size, column);
}

}  // namespace culvert::solver
