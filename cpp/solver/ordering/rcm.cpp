// Reverse Cuthill-McKee.
#include "solver/ordering/ordering.hpp"
#include "threads/stop.hpp"

namespace culvert::solver {
namespace {

class Search {
public:
    explicit Search(const Pattern& graph) : graph_(graph), depths_(graph.rows, -1) { order_.reserve(graph.rows); }

    Indices run() && {
        for (Index seed = 0; seed < graph_.rows; ++seed) {
            if (depths_[seed] == -1) order_component(seed);
        }
        std::ranges::reverse(order_);
        return std::move(order_);
    }

private:
    [[nodiscard]] size_t degree(Index vertex) const { return graph_.row(vertex).size(); }

    // Breadth first, thinnest neighbours first. Returns the depth reached.
    Index sweep(Index root) {
        size_t next = order_.size();
        depths_[root] = 0;
        for (order_.push_back(root); next < order_.size(); ++next) {
            stop::heed_at(static_cast<int64_t>(next));
            const Index vertex = order_[next];
            const auto first_new = std::ssize(order_);
            for (const Index neighbour : graph_.row(vertex)) {
                if (depths_[neighbour] != -1) continue;
                depths_[neighbour] = depths_[vertex] + 1;
                order_.push_back(neighbour);
            }
            std::ranges::sort(order_.begin() + first_new, order_.end(), {},
                              [&](Index v) { return std::pair(degree(v), v); });
        }
        return depths_[order_.back()];
    }

    // Starts again from the far side for as long as that makes the component deeper, and so narrower.
    void order_component(Index seed) {
        constexpr int most_restarts = 8;
        const size_t start = order_.size();
        Index depth = sweep(seed);
        for (int restart = 0; restart < most_restarts; ++restart) {
            const std::span component = std::span(order_).subspan(start);
            const Index far =
                std::ranges::min(component, {}, [&](Index v) { return std::pair(-depths_[v], degree(v)); });
            for (const Index vertex : component) depths_[vertex] = -1;
            order_.resize(start);
            const Index reached = sweep(far);
            if (reached <= std::exchange(depth, reached)) return;
        }
    }

    const Pattern& graph_;
    Indices depths_;
    Indices order_;
};

}  // namespace

Indices order_by_rcm(const Pattern& graph) { return Search(graph).run(); }

}  // namespace culvert::solver
