// The graphs of nested dissection, whose vertices each stand for several unknowns.
#pragma once

#include "solver/ordering/graph.hpp"

namespace culvert::solver {

struct WeightedGraph : Pattern {
    /// Calls visit(neighbour, weight of the edge).
    template <class F>
    void for_each_edge(Index v, F visit) const {
        for (Index e = offsets[v]; e < offsets[v + 1]; ++e) visit(indices[e], strengths.empty() ? 1 : strengths[e]);
    }

    Indices weights;
    Indices strengths;  // Of the edges. It is empty if each is 1.
};

/// A hash that stands in for a random number, so that an order depends on nothing but the graph.
inline uint32_t scrambled(uint64_t number) {
    number = (number + 1) * 0x9e3779b97f4a7c15U;
    return static_cast<uint32_t>((number ^ number >> 32) * 0xd6e8feb86659fd93U >> 32);
}

/// For each vertex, the first of those that have the same neighbours as it, themselves included. The rows are sorted.
Indices find_twins(const Pattern& graph);

/// The graph among some vertices, which rise. `numbers` has each one's place among them, and `is_kept` says which they
/// are. Rows stay sorted. It has no weights yet.
template <class F>
WeightedGraph subgraph(const Pattern& graph, const Indices& vertices, const Indices& numbers, F is_kept) {
    const auto count = static_cast<Index>(vertices.size());
    WeightedGraph part{{count, count, Indices(count + 1), {}}};
    part.offsets[0] = 0;
    part.for_each_row([&](Index v) {
        part.offsets[v + 1] = static_cast<Index>(std::ranges::count_if(graph.row(vertices[v]), is_kept));
    });
    sparse::accumulate_offsets(part.offsets);
    part.indices.resize(part.entries());
    part.for_each_row([&](Index v) {
        Index next = part.offsets[v];
        for (const Index neighbour : graph.row(vertices[v])) {
            if (is_kept(neighbour)) part.indices[next++] = numbers[neighbour];
        }
    });
    return part;
}

/// A graph of about half the size, in which neighbours with a strong edge are one vertex.
struct Coarsened {
    /// No new vertex weighs more than `heaviest`.
    Coarsened(const WeightedGraph& fine, Index heaviest, uint32_t seed);

    WeightedGraph graph;
    Indices homes;  // Of the finer graph's vertices.
};

}  // namespace culvert::solver
