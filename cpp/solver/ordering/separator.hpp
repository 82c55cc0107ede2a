#pragma once

#include <array>

#include "solver/ordering/weighted_graph.hpp"

namespace culvert::solver {

/// Two sides of a graph with no edge between them, and the vertices that part them.
struct Separation {
    static constexpr uint8_t between = 2;

    /// What a better one has less of: the weight between the sides, raised where they are uneven.
    [[nodiscard]] double cost() const;

    /// Leaves the list of the separator as it is.
    void set(Index v, Index weight, uint8_t side) {
        weights[sides[v]] -= weight;
        weights[sides[v] = side] += weight;
    }

    HostVector<uint8_t> sides;  // Of each vertex: 0, 1 or `between`.
    std::vector<Index> separator;
    std::array<int64_t, 3> weights{};
};

/// Finds a good one on ever coarser graphs, and improves it on the way back. A side may be empty.
Separation separate(const WeightedGraph& graph, uint32_t seed);

}  // namespace culvert::solver
