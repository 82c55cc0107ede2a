#include "solver/ordering/elimination_tree.hpp"

#include <numeric>

#include "threads/stop.hpp"

namespace culvert::solver {
namespace {

// Liu's algorithm: each earlier neighbour's present root becomes a child of the column.
Indices find_parents(const Pattern& graph, const Indices& order) {
    const Indices positions = sparse::invert(order);
    Indices parents(graph.rows, -1);
    Indices shortcuts(graph.rows, -1);
    for (Index j = 0; j < graph.rows; ++j) {
        stop::heed_at(j);
        for (const Index vertex : graph.row(order[j])) {
            for (Index i = positions[vertex]; i != -1 && i < j;) {
                const Index next = std::exchange(shortcuts[i], j);
                if (next == -1) parents[i] = j;
                i = next;
            }
        }
    }
    return parents;
}

// Each column's number in a postorder. Going down from the roots, a subtree takes the top of its parent's free range.
Indices postorder_numbers(const Indices& parents) {
    const auto n = static_cast<Index>(parents.size());
    Indices sizes(n, 1);
    for (Index j = 0; j < n; ++j) {
        if (parents[j] != -1) sizes[parents[j]] += sizes[j];
    }
    Indices numbers(n);
    Indices range_ends(n);
    Index roots_end = n;
    for (Index j = n - 1; j >= 0; --j) {
        Index& end = parents[j] != -1 ? range_ends[parents[j]] : roots_end;
        numbers[j] = range_ends[j] = end - 1;
        end -= sizes[j];
    }
    return numbers;
}

// The method of Gilbert, Ng and Peyton. Row i of the factor is a subtree rooted at i. Marking +1 at its leaves, and -1
// where consecutive leaves meet and above its root, makes each column's count the sum of the marks at or below it.
Indices count_columns(const Pattern& graph, const Indices& order, const Indices& parents) {
    const Index n = graph.rows;
    const Indices positions = sparse::invert(order);
    Indices first_descendants(n);
    std::iota(first_descendants.begin(), first_descendants.end(), 0);
    Indices sets = first_descendants;
    const auto find_set = [&](Index j) {
        while (sets[j] != j) j = sets[j] = sets[sets[j]];
        return j;
    };

    Indices counts(n, 0);
    Indices last_leaves(n, -1);
    for (Index j = 0; j < n; ++j) {
        stop::heed_at(j);
        if (first_descendants[j] == j) ++counts[j];
        for (const Index vertex : graph.row(order[j])) {
            const Index i = positions[vertex];
            if (i < j || last_leaves[i] >= first_descendants[j]) continue;
            ++counts[j];
            if (last_leaves[i] != -1) --counts[find_set(last_leaves[i])];
            last_leaves[i] = j;
        }
        if (const Index parent = parents[j]; parent != -1) {
            --counts[parent];
            sets[j] = parent;
            first_descendants[parent] = std::min(first_descendants[parent], first_descendants[j]);
        }
    }
    for (Index j = 0; j < n; ++j) {
        if (parents[j] != -1) counts[parents[j]] += counts[j];
    }
    return counts;
}

}  // namespace

EliminationTree::EliminationTree(const Pattern& graph, const Indices& elimination_order)
    : order(graph.rows), parents(graph.rows) {
    const Indices given_parents = find_parents(graph, elimination_order);
    const Indices numbers = postorder_numbers(given_parents);
    for (Index j = 0; j < graph.rows; ++j) {
        order[numbers[j]] = elimination_order[j];
        parents[numbers[j]] = given_parents[j] != -1 ? numbers[given_parents[j]] : -1;
    }
    counts = count_columns(graph, order, parents);

    Indices depths(graph.rows);
    for (Index j = graph.rows - 1; j >= 0; --j) {
        depths[j] = parents[j] != -1 ? depths[parents[j]] + 1 : 1;
        height = std::max(height, depths[j]);
        entries += counts[j];
        multiplications += 0.5 * counts[j] * counts[j];
    }
}

}  // namespace culvert::solver
