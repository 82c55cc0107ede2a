// The jobs that group a graph's nodes into aggregates. Roots are picked so that no two lie within two strong links of
// each other, and every other node joins a root.
#pragma once

#include "primitives/scan_jobs.hpp"
#include "solver/operators/row_pass.hpp"

namespace culvert::solver::multigrid {

using sparse::Index;

inline constexpr const char* aggregation_jobs = "solver/multigrid/aggregation_jobs.hpp";

/// A node's state is one of these or, while it is undecided, a priority that no other has.
inline constexpr uint32_t no_root = 0;
inline constexpr uint32_t root = ~0U;

/// One for one, on 31 bits.
inline uint32_t priority_of(int64_t node) {
    auto bits = static_cast<uint32_t>(node);
    for (int round = 0; round < 3; ++round) {
        bits = bits * 0x2c1b3c6dU & 0x7fffffff;
        bits ^= bits >> 15;
    }
    return bits + 1;
}

/// A pass that writes the weight of each node's heaviest link.
struct FindHeaviest {
    static constexpr const char* header = aggregation_jobs;
    using Sum = Largest<double>;
    const double* weights;
    double* heaviest;

    [[nodiscard]] Sum term(int64_t /*node*/, int64_t e, int64_t /*side*/) const { return {weights[e]}; }
    void finish(Sum sum, int64_t node, int64_t /*side*/) const { heaviest[node] = sum.value; }
};

/// A pass that keeps the links which are strong for both of their ends. A node that has any may become a root.
struct MarkStrong {
    static constexpr const char* header = aggregation_jobs;
    using Sum = Largest<uint32_t>;
    sparse::Rows<double> graph;
    const double* heaviest;
    const uint8_t* takes_part;
    double share;
    Index* links;  // The other end of each, or -1.
    uint32_t* states;
    uint32_t* nearby;

    [[nodiscard]] Sum term(int64_t i, int64_t e, int64_t /*side*/) const {
        const Index j = graph.indices[e];
        const double weight = graph.values[e];
        const bool is_strong = weight > 0 && weight >= share * larger(heaviest[i], heaviest[j]) && takes_part[i] != 0 &&
                               takes_part[j] != 0;
        links[e] = is_strong ? j : -1;
        return {is_strong ? 1U : 0U};
    }

    void finish(Sum sum, int64_t i, int64_t /*side*/) const {
        nearby[i] = states[i] = sum.value != 0 ? priority_of(i) : no_root;
    }
};

/// A pass that finds the highest state within one link, and then, with `decides`, within two.
struct SpreadStates {
    static constexpr const char* header = aggregation_jobs;
    using Sum = Largest<uint32_t>;
    const Index* links;
    const uint32_t* from;
    uint32_t* to;
    bool decides;

    [[nodiscard]] bool wants(int64_t i) const { return to[i] != no_root && to[i] != root; }

    [[nodiscard]] Sum term(int64_t /*node*/, int64_t e, int64_t /*side*/) const {
        const Index j = links[e];
        return {j >= 0 ? from[j] : no_root};
    }

    void finish(Sum sum, int64_t i, int64_t /*side*/) const {
        const uint32_t highest = (sum + Sum{from[i]}).value;
        if (!decides) {
            to[i] = highest;
        } else if (highest == root || highest == to[i]) {
            to[i] = highest == root ? no_root : root;
        }
    }
};

struct CountStates {
    static constexpr const char* header = aggregation_jobs;

    struct Total {
        int64_t roots;
        int64_t undecided;

        friend Total operator+(Total a, Total b) { return {a.roots + b.roots, a.undecided + b.undecided}; }
    };

    const uint32_t* states;

    Total operator()(int64_t i) const { return {states[i] == root, states[i] != root && states[i] != no_root}; }
};

/// The source of a scan that numbers the roots in their order, and gives the other nodes -1.
struct NumberRoots {
    static constexpr const char* header = aggregation_jobs;
    using Total = Index;
    const uint32_t* states;
    Index* aggregates;

    [[nodiscard]] Index load(primitives::Spot spot) const { return states[spot.item] == root ? 1 : 0; }
    void store(primitives::Spot spot, Index count) const { aggregates[spot.item] = load(spot) != 0 ? count - 1 : -1; }
};

/// A pass in which each node with no aggregate joins that of its heaviest neighbour that has one.
struct JoinNeighbours {
    static constexpr const char* header = aggregation_jobs;

    struct Sum {
        float weight;
        Index aggregate;

        friend Sum operator+(Sum a, Sum b) {
            return a.weight > b.weight || (a.weight == b.weight && a.aggregate > b.aggregate) ? a : b;
        }
    };

    const Index* links;
    const double* weights;
    const double* heaviest;
    const uint8_t* takes_part;
    const Index* before;
    Index* after;

    [[nodiscard]] Sum term(int64_t i, int64_t e, int64_t /*side*/) const {
        if (before[i] >= 0 || links[e] < 0 || before[links[e]] < 0 || !(weights[e] > 0)) return {};
        return {static_cast<float>(weights[e] / heaviest[i]), before[links[e]]};
    }

    void finish(Sum sum, int64_t i, int64_t /*side*/) const {
        after[i] = sum.weight > 0 && takes_part[i] != 0 ? sum.aggregate : before[i];
    }
};

}  // namespace culvert::solver::multigrid
