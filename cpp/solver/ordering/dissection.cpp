// Nested dissection on all cores: a separator goes after the two parts that it leaves, and each part is ordered in the
// same way. The order does not depend on the number of cores.
#include <cmath>
#include <numeric>

#include "solver/ordering/ordering.hpp"
#include "solver/ordering/separator.hpp"
#include "solver/ordering/small_part.hpp"

namespace culvert::solver {
namespace {

constexpr Index largest_small_part = 160;

// There are about so many parts by the time that each is left to one thread.
constexpr Index private_parts = 128;

struct Part {
    WeightedGraph graph;
    std::span<Index> vertices;  // Its stretch of the order. At first they are in the order of its graph.
};

class Dissecting {
public:
    Dissecting(const WeightedGraph& whole, const Watchers& watchers) : whole_(whole), watchers_(watchers) {}

    [[nodiscard]] Indices run() {
        Indices order(whole_.rows);
        std::iota(order.begin(), order.end(), 0);
        std::vector<Part> parts = split(whole_, order);
        while (!parts.empty()) {
            std::ranges::stable_sort(parts, std::greater{}, [](const Part& part) { return part.graph.rows; });
            std::vector<std::vector<Part>> next(parts.size());
            parallel_for(std::ssize(parts), [&](int64_t i) {
                const Part part = std::move(parts[i]);
                part.graph.rows <= whole_.rows / private_parts ? finish(part)
                                                               : void(next[i] = split(part.graph, part.vertices));
            });
            parts.clear();
            for (std::vector<Part>& some : next) std::ranges::move(some, std::back_inserter(parts));
        }
        return order;
    }

private:
    void finish(const Part& part) {
        for (const Part& smaller : split(part.graph, part.vertices)) finish(smaller);
    }

    // Gives the parts that have yet to be ordered.
    [[nodiscard]] std::vector<Part> split(const WeightedGraph& graph, std::span<Index> vertices) {
        // Each halving goes over every vertex once.
        const double halvings = std::log2(2.0 + whole_.rows * (2.0 / largest_small_part)) + 1;
        const auto passed = static_cast<double>(passed_.fetch_add(graph.rows, std::memory_order_relaxed));
        watchers_.report(CULVERT_STAGE_ORDERING, std::min(passed / (halvings * whole_.rows + 1), 1.0));
        if (graph.rows <= largest_small_part) {
            order_small_part(whole_, vertices);
            return {};
        }
        if (graph.entries() == 0) return {};
        const Separation separation = separate(graph, scrambled(vertices[0]));
        std::array<Indices, 3> members;
        Indices numbers(graph.rows);
        for (Index v = 0; v < graph.rows; ++v) {
            Indices& own = members[separation.sides[v]];
            numbers[v] = static_cast<Index>(own.size());
            own.push_back(v);
        }
        // A graph that only peels has no good separators.
        const auto [lighter, heavier] = std::minmax(separation.weights[0], separation.weights[1]);
        const bool peels = lighter < (heavier + separation.weights[Separation::between]) / 32;
        if (peels) members = {Indices(), Indices(), order_by_amd(graph)};

        const Indices given(vertices.begin(), vertices.end());
        std::vector<Part> parts;
        for (uint8_t side = 0; const Indices& own : members) {
            std::ranges::transform(own, vertices.begin(), [&](Index v) { return given[v]; });
            if (side != Separation::between && !peels) {
                Part& part = parts.emplace_back(
                    subgraph(graph, own, numbers, [&](Index v) { return separation.sides[v] == side; }),
                    vertices.first(own.size()));
                part.graph.weights.resize(own.size());
                std::ranges::transform(own, part.graph.weights.begin(), [&](Index v) { return graph.weights[v]; });
            }
            vertices = vertices.subspan(own.size());
            ++side;
        }
        return parts;
    }

    const WeightedGraph& whole_;
    const Watchers& watchers_;
    std::atomic<int64_t> passed_ = 0;
};

}  // namespace

// Twins are one vertex, and those that are joined to very many go last.
Indices order_by_dissection(const Pattern& graph, const Watchers& watchers) {
    const Indices twins = find_twins(graph);
    const auto fullest = static_cast<size_t>(
        std::max({200.0, 10 * std::sqrt(graph.rows), 10.0 * graph.entries() / std::max(graph.rows, 1)}));
    Indices numbers(graph.rows);
    Indices firsts;
    Indices last;
    for (Index v = 0; v < graph.rows; ++v) {
        if (graph.row(v).size() > fullest) {
            numbers[v] = -1;
            last.push_back(v);
        } else {
            numbers[v] = twins[v] == v ? static_cast<Index>(firsts.size()) : numbers[twins[v]];
            if (twins[v] == v) firsts.push_back(v);
        }
    }
    WeightedGraph compressed =
        subgraph(graph, firsts, numbers, [&](Index v) { return twins[v] == v && numbers[v] >= 0; });
    const Pattern unknowns = sparse::group_by_row(compressed.rows, graph.rows, [&](auto emit) {
        for (Index v = 0; v < graph.rows; ++v) {
            if (numbers[v] >= 0) emit(numbers[v], v);
        }
    });
    compressed.weights.resize(compressed.rows);
    compressed.for_each_row([&](Index v) { compressed.weights[v] = static_cast<Index>(unknowns.row(v).size()); });

    Indices order;
    order.reserve(graph.rows);
    for (const Index v : Dissecting(compressed, watchers).run())
        order.insert(order.end(), unknowns.row(v).begin(), unknowns.row(v).end());
    order.insert(order.end(), last.begin(), last.end());
    return order;
}

}  // namespace culvert::solver
