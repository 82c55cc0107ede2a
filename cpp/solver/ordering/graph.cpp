#include "solver/ordering/graph.hpp"

#include <atomic>
#include <cmath>

namespace culvert::solver {
namespace {

// Calls visit(j) for each j but `skipped` that is in either sorted list.
template <class F>
void for_each_in_union(std::span<const Index> a, std::span<const Index> b, Index skipped, F visit) {
    auto x = a.begin();
    auto y = b.begin();
    while (x != a.end() || y != b.end()) {
        const Index j = y == b.end() || (x != a.end() && *x < *y) ? *x : *y;
        if (x != a.end() && *x == j) ++x;
        if (y != b.end() && *y == j) ++y;
        if (j != skipped) visit(j);
    }
}

}  // namespace

Pattern symmetric_graph(const Pattern& a) {
    // Transposing takes one core, and most patterns need none.
    std::atomic<bool> is_lopsided = false;
    a.for_each_row([&](Index i) {
        if (is_lopsided.load(std::memory_order_relaxed)) return;
        if (std::ranges::any_of(a.row(i), [&](Index j) { return a.find(j, i) < 0; })) is_lopsided = true;
    });
    const Pattern transposed = is_lopsided ? transpose(a) : Pattern();
    const Pattern& mirror = is_lopsided ? transposed : a;
    Pattern graph{a.rows, a.rows, Indices(a.offsets.size(), 0), {}};
    a.for_each_row(
        [&](Index i) { for_each_in_union(a.row(i), mirror.row(i), i, [&](Index) { ++graph.offsets[i + 1]; }); });
    sparse::accumulate_offsets(graph.offsets);
    graph.indices.resize(graph.entries());
    a.for_each_row([&](Index i) {
        Index next = graph.offsets[i];
        for_each_in_union(a.row(i), mirror.row(i), i, [&](Index j) { graph.indices[next++] = j; });
    });
    return graph;
}

Pattern merged_graph(const Pattern& graph, const Indices& kept, const Indices& partners) {
    const auto count = static_cast<Index>(kept.size());
    Pattern merged{count, count, Indices(count + 1, 0), {}};
    Indices numbers(graph.rows);
    merged.for_each_row([&](Index v) {
        numbers[kept[v]] = v;
        if (partners[kept[v]] >= 0) numbers[partners[kept[v]]] = v;
    });
    const auto for_each_row = [&](auto use) {
        parallel_ranges(count, 4096, [&](int64_t begin, int64_t end) {
            std::vector<Index> row;
            for (int64_t v = begin; v < end; ++v) {
                row.clear();
                for (const Index member : {kept[v], partners[kept[v]]}) {
                    for (const Index u : member >= 0 ? graph.row(member) : std::span<const Index>()) {
                        if (numbers[u] != v) row.push_back(numbers[u]);
                    }
                }
                std::ranges::sort(row);
                use(v, std::span(row.begin(), std::unique(row.begin(), row.end())));
            }
        });
    };
    for_each_row([&](int64_t v, std::span<Index> row) { merged.offsets[v + 1] = static_cast<Index>(row.size()); });
    sparse::accumulate_offsets(merged.offsets);
    merged.indices.resize(merged.entries());
    for_each_row(
        [&](int64_t v, std::span<Index> row) { std::ranges::copy(row, merged.indices.begin() + merged.offsets[v]); });
    return merged;
}

Pattern with_rows(const Pattern& a, const Indices& rows) {
    Pattern made{a.rows, a.columns, Indices(a.offsets.size(), 0), Indices(a.entries())};
    a.for_each_row([&](Index i) { made.offsets[i + 1] = static_cast<Index>(a.row(rows[i]).size()); });
    sparse::accumulate_offsets(made.offsets);
    a.for_each_row([&](Index i) { std::ranges::copy(a.row(rows[i]), made.indices.begin() + made.offsets[i]); });
    return made;
}

Pattern column_graph(const Pattern& a, const Budget& budget) {
    const auto fullest = static_cast<size_t>(std::max(16.0, 10 * std::sqrt(a.columns)));
    const Pattern columns = transpose(a);
    Pattern graph{a.columns, a.columns, Indices(columns.offsets.size(), 0), {}};
    Indices last_seen_from(a.columns, -1);
    for (Index j = 0; j < a.columns; ++j) {
        last_seen_from[j] = j;
        for (const Index i : columns.row(j)) {
            if (a.row(i).size() > fullest) continue;
            for (const Index other : a.row(i)) {
                if (std::exchange(last_seen_from[other], j) != j) graph.indices.push_back(other);
            }
        }
        // The factors have an entry for each pair of these.
        budget.require(static_cast<double>(graph.indices.size() * 2 * sizeof(Index)), "ordering the columns");
        std::sort(graph.indices.begin() + graph.offsets[j], graph.indices.end());
        graph.offsets[j + 1] = narrow(std::ssize(graph.indices), "the number of pairs of columns that share a row");
    }
    return graph;
}

Index leading_column(std::span<const Index> row, const Indices& positions) {
    return std::ranges::min(row, {}, [&](Index j) { return positions[j]; });
}

Pattern star_graph(const Pattern& a, const Indices& order) {
    const Indices positions = sparse::invert(order);
    return sparse::group_by_row(a.columns, a.columns, [&](auto emit) {
        for (Index i = 0; i < a.rows; ++i) {
            if (a.row(i).empty()) continue;
            const Index leader = leading_column(a.row(i), positions);
            for (const Index j : a.row(i)) {
                if (j == leader) continue;
                emit(leader, j);
                emit(j, leader);
            }
        }
    });
}

}  // namespace culvert::solver
