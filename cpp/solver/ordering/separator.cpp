#include "solver/ordering/separator.hpp"

#include <cmath>
#include <numeric>

namespace culvert::solver {
namespace {

constexpr uint8_t between = Separation::between;

// A graph of this many vertices is separated directly.
constexpr Index coarsest = 64;

// From this weight on, a separator matters enough for several tries.
constexpr int64_t least_retried = 1000;
constexpr int tries = 4;

// From this many vertices on, a try is worth a thread.
constexpr Index least_shared = 1024;

// Moves vertices from the separator to one side at a time, as Fiduccia and Mattheyses do for edges. Each move draws the
// vertex's neighbours on the other side into the separator. Moves that lose are tried for a while, and undone unless
// later ones repay them.
class Refining {
public:
    Refining(const WeightedGraph& graph, Separation& separation)
        : graph_(graph), now_(separation), gains_(graph.rows) {}

    void run() {
        uint8_t side = now_.weights[0] < now_.weights[1] ? 0 : 1;
        for (int passes = 0, failures = 0; failures < 2 && passes < 20; ++passes, side ^= 1U)
            failures = grow(side) ? 0 : failures + 1;
    }

private:
    // The gain comes first, and among equals the newest.
    void offer(Index v) {
        offered_.push_back(v);
        queue_.push_back(gains_[v] * (int64_t{1} << 32) + std::ssize(offered_) - 1);
        std::ranges::push_heap(queue_);
    }

    void set(Index v, uint8_t side) { now_.set(v, graph_.weights[v], side); }

    void enter(Index v, uint8_t other) {
        Index gain = graph_.weights[v];
        for (const Index u : graph_.row(v)) gain -= now_.sides[u] == other ? graph_.weights[u] : 0;
        gains_[v] = gain;
        offer(v);
    }

    void move(Index v, uint8_t side, uint8_t other) {
        set(v, side);
        moved_.push_back(v);
        for (const Index drawn : graph_.row(v)) {
            if (now_.sides[drawn] != other) continue;
            set(drawn, between);
            moved_.push_back(drawn);
            now_.separator.push_back(drawn);
            for (const Index u : graph_.row(drawn)) {
                if (now_.sides[u] != between) continue;
                gains_[u] += graph_.weights[drawn];
                offer(u);
            }
            enter(drawn, other);
        }
    }

    // Returns whether it gained. Gains only rise in a pass, so a vertex's newest offer is the first to be taken.
    bool grow(uint8_t side) {
        const uint8_t other = side ^ 1U;
        queue_.clear();
        offered_.clear();
        moved_.clear();
        for (const Index v : now_.separator) enter(v, other);
        const int64_t patience = std::min<int64_t>(std::ssize(now_.separator) + 8, 300);
        double best = now_.cost();
        size_t kept = 0;
        for (int64_t losing = 0; !queue_.empty() && losing < patience;) {
            std::ranges::pop_heap(queue_);
            const Index v = offered_[queue_.back() & UINT32_MAX];
            queue_.pop_back();
            if (now_.sides[v] != between) continue;
            move(v, side, other);
            const double cost = now_.cost();
            losing = cost < best ? 0 : losing + 1;
            if (cost < best) kept = moved_.size();
            best = std::min(best, cost);
        }
        for (; moved_.size() > kept; moved_.pop_back())
            set(moved_.back(), now_.sides[moved_.back()] == side ? between : other);
        std::erase_if(now_.separator, [&](Index v) { return now_.sides[v] != between; });
        return kept > 0;
    }

    const WeightedGraph& graph_;
    Separation& now_;
    Indices gains_;
    std::vector<int64_t> queue_;
    std::vector<Index> offered_;
    std::vector<Index> moved_;
};

// One side grows breadth first until it has half the weight, and goes on elsewhere if it runs out.
Separation grown_from(const WeightedGraph& graph, Index start, int64_t total) {
    Separation made{HostVector<uint8_t>(graph.rows, 1), {}, {0, total, 0}};
    std::vector<Index>& queue = made.separator;
    const auto shift = [&](Index v, uint8_t side) {
        made.set(v, graph.weights[v], side);
        if (side == between) queue.push_back(v);
    };
    size_t taken = 0;
    for (; made.weights[0] < made.weights[1]; ++taken) {
        while (taken == queue.size()) {
            if (made.sides[start] == 1) shift(start, between);
            start = (start + 1) % graph.rows;
        }
        shift(queue[taken], 0);
        for (const Index u : graph.row(queue[taken])) {
            if (made.sides[u] == 1) shift(u, between);
        }
    }
    queue.erase(queue.begin(), queue.begin() + static_cast<int64_t>(taken));
    return made;
}

Separation refined(const WeightedGraph& graph, Separation separation) {
    Refining(graph, separation).run();
    return separation;
}

// The last that a search reaches, breadth first.
Index farthest_from(const Pattern& graph, Index start) {
    std::vector<uint8_t> seen(graph.rows);
    Indices queue(graph.rows + 1);
    seen[queue[0] = start] = 1;
    Index end = 1;
    for (Index taken = 0; taken < end; ++taken) {
        for (const Index u : graph.row(queue[taken])) {
            queue[end] = u;
            end += 1 - std::exchange(seen[u], 1);
        }
    }
    return queue[end - 1];
}

Separation projected(const Separation& coarse, const Indices& homes) {
    Separation fine{HostVector<uint8_t>(homes.size()), {}, coarse.weights};
    for (Index v = 0; v < std::ssize(homes); ++v) {
        fine.sides[v] = coarse.sides[homes[v]];
        if (fine.sides[v] == between) fine.separator.push_back(v);
    }
    return fine;
}

template <class F>
Separation best_of(int count, bool on_threads, F make) {
    std::vector<Separation> all(count);
    parallel_ranges(count, on_threads ? 1 : count, [&](int64_t begin, int64_t end) {
        for (int64_t i = begin; i < end; ++i) all[i] = make(static_cast<uint32_t>(i));
    });
    return std::move(*std::ranges::min_element(all, {}, &Separation::cost));
}

// The coarsest graphs cost little and decide much, so from `forks_at` vertices down it is all tried several times.
Separation separate_coarser(const WeightedGraph& graph, int64_t total, uint32_t seed, Index forks_at) {
    if (graph.rows <= forks_at) {
        return best_of(tries, graph.rows > least_shared,
                       [&](uint32_t i) { return separate_coarser(graph, total, scrambled(seed + i), 0); });
    }
    if (graph.rows > coarsest) {
        const Coarsened coarser(graph, static_cast<Index>(2 * total / coarsest + 1), seed);
        if (coarser.graph.rows < graph.rows - graph.rows / 8) {
            const Separation coarse = separate_coarser(coarser.graph, total, scrambled(seed), forks_at);
            return refined(graph, projected(coarse, coarser.homes));
        }
    }
    return best_of(total >= least_retried ? tries : 1, false, [&](uint32_t i) {
        return refined(graph, grown_from(graph, static_cast<Index>(scrambled(seed + i) % graph.rows), total));
    });
}

}  // namespace

// Without the steep part, cutting off any small appendage would beat halving the graph.
double Separation::cost() const {
    const double half = static_cast<double>(weights[between]) / 2;
    const double lighter = static_cast<double>(std::min(weights[0], weights[1])) + half;
    const double heavier = static_cast<double>(std::max(weights[0], weights[1])) + half;
    if (lighter == 0) return INFINITY;
    const double ratio = heavier / lighter;
    const double steep = std::max(1.0, ratio * ratio / 64);
    return (half + 0.25) * (ratio + 2 + 1 / ratio) * steep * steep;
}

Separation separate(const WeightedGraph& graph, uint32_t seed) {
    const int64_t total = std::accumulate(graph.weights.begin(), graph.weights.end(), int64_t{0});
    // On a regular mesh, a front that grows from a corner finds slanting separators that coarser graphs hide.
    std::array<Separation, 2> found;
    parallel_ranges(2, graph.rows > 16 * least_shared ? 1 : 2, [&](int64_t begin, int64_t end) {
        if (begin == 0)
            found[0] = separate_coarser(graph, total, seed, graph.rows >= 64 * coarsest ? graph.rows / 32 : 0);
        if (end == 2) found[1] = grown_from(graph, farthest_from(graph, static_cast<Index>(seed % graph.rows)), total);
    });
    if (found[1].cost() < 1.25 * found[0].cost()) found[1] = refined(graph, std::move(found[1]));
    return std::move(found[found[1].cost() < found[0].cost() ? 1 : 0]);
}

}  // namespace culvert::solver
