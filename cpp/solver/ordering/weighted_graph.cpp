#include "solver/ordering/weighted_graph.hpp"

#include <numeric>

namespace culvert::solver {
namespace {

// The vertices that are worth a thread.
constexpr int64_t vertices_in_band = 16384;

bool are_twins(const Pattern& graph, Index a, Index b) {
    const std::span first = graph.row(a);
    const std::span second = graph.row(b);
    if (first.size() != second.size()) return false;
    auto other = second.begin();
    for (const Index v : first) {
        if (v == b) continue;
        if (*other == a) ++other;
        if (*other++ != v) return false;
    }
    return true;
}

// Pairs each vertex of a range that is still alone with a neighbour in that range. An edge counts for more between
// light vertices, which keeps the weights even.
void pair_up(const WeightedGraph& graph, Index heaviest, uint32_t seed, Index begin, Index end, Indices& partners) {
    for (Index v = begin; v < end; ++v) {
        if (partners[v] != v) continue;
        Index best = v;
        float best_rating = 0;
        graph.for_each_edge(v, [&](Index u, Index strength) {
            if (u < begin || u >= end) return;
            const bool is_free = partners[u] == u && graph.weights[u] <= heaviest - graph.weights[v];
            const auto jitter =
                static_cast<float>((1 << 20) + (scrambled(uint64_t{seed} << 32 ^ (u * 31 + int64_t{v})) >> 16));
            const float rating =
                is_free ? jitter * static_cast<float>(strength) / static_cast<float>(graph.weights[u]) : 0;
            best = rating > best_rating ? u : best;
            best_rating = std::max(rating, best_rating);
        });
        partners[v] = best;
        partners[best] = v;
    }
}

// Collects one coarse vertex's edges, and adds up those that lead to the same neighbour.
class EdgeMerger {
public:
    /// `most` bounds the number of a vertex's edges.
    explicit EdgeMerger(int64_t most) : places_(std::max<uint64_t>(std::bit_ceil<uint64_t>(4 * most), 1024), -1) {}

    void add(Index neighbour, Index strength, Index* neighbours, Index* strengths, Index first, Index& end) {
        // A place before the vertex's first is left from an earlier one.
        size_t slot = static_cast<uint32_t>(neighbour) * uint64_t{0x9e3779b97f4a7c15} >> 32 & (places_.size() - 1);
        while (places_[slot] >= first && neighbours[places_[slot]] != neighbour)
            slot = (slot + 1) & (places_.size() - 1);
        const Index place = places_[slot] = places_[slot] >= first ? places_[slot] : end;
        neighbours[end] = neighbour;
        strengths[end] = 0;
        strengths[place] += strength;
        end += place == end ? 1 : 0;
    }

private:
    std::vector<Index> places_;
};

}  // namespace

Indices find_twins(const Pattern& graph) {
    HostVector<uint32_t> sums(graph.rows);
    graph.for_each_row([&](Index v) {
        sums[v] = scrambled(v);
        for (const Index u : graph.row(v)) sums[v] += scrambled(u);
    });
    Indices twins(graph.rows);
    graph.for_each_row([&](Index v) {
        const std::span earlier(graph.row(v).begin(), std::ranges::lower_bound(graph.row(v), v));
        const auto found =
            std::ranges::find_if(earlier, [&](Index u) { return sums[u] == sums[v] && are_twins(graph, u, v); });
        twins[v] = found != earlier.end() ? *found : v;
    });
    return twins;
}

Coarsened::Coarsened(const WeightedGraph& fine, Index heaviest, uint32_t seed) : homes(fine.rows) {
    // Threads pair vertices within bands, and those that are left then look beyond theirs.
    Indices partners(fine.rows);
    std::iota(partners.begin(), partners.end(), 0);
    parallel_ranges(fine.rows, vertices_in_band, [&](int64_t begin, int64_t end) {
        pair_up(fine, heaviest, seed, static_cast<Index>(begin), static_cast<Index>(end), partners);
    });
    if (fine.rows > vertices_in_band) pair_up(fine, heaviest, seed, 0, fine.rows, partners);

    Indices firsts(fine.rows + 1);
    Index count = 0;
    for (Index v = 0; v < fine.rows; ++v) {
        firsts[count] = v;
        homes[v] = count;
        homes[v] = homes[std::min(v, partners[v])];
        count += partners[v] >= v ? 1 : 0;
    }
    graph = {{count, count, Indices(count + 1), {}}, Indices(count), {}};
    graph.offsets[0] = 0;
    std::vector<std::pair<Indices, Indices>> bands(divide_up(count, vertices_in_band));
    parallel_ranges(count, vertices_in_band, [&](int64_t begin, int64_t end) {
        int64_t most = 0;
        int64_t all = 1;
        for (int64_t c = begin; c < end; ++c) {
            const Index v = firsts[c];
            const int64_t edges = std::ssize(fine.row(v)) + (partners[v] != v ? std::ssize(fine.row(partners[v])) : 0);
            most = std::max(most, edges);
            all += edges;
        }
        auto& [neighbours, strengths] = bands[begin / vertices_in_band] = {Indices(all), Indices(all)};
        EdgeMerger merger(most);
        Index filled = 0;
        for (int64_t c = begin; c < end; ++c) {
            const Index first = filled;
            const auto add = [&, to = neighbours.data(), sums = strengths.data()](Index u, Index strength) {
                if (homes[u] != c) merger.add(homes[u], strength, to, sums, first, filled);
            };
            const Index v = firsts[c];
            fine.for_each_edge(v, add);
            if (partners[v] != v) fine.for_each_edge(partners[v], add);
            graph.weights[c] = fine.weights[v] + (partners[v] != v ? fine.weights[partners[v]] : 0);
            graph.offsets[c + 1] = filled - first;
        }
        neighbours.resize(filled);
        strengths.resize(filled);
    });
    sparse::accumulate_offsets(graph.offsets);
    if (bands.size() == 1) {
        std::tie(graph.indices, graph.strengths) = std::move(bands[0]);
        return;
    }
    graph.indices.resize(graph.entries());
    graph.strengths.resize(graph.entries());
    parallel_for(std::ssize(bands), [&](int64_t band) {
        const Index start = graph.offsets[band * vertices_in_band];
        std::ranges::copy(bands[band].first, graph.indices.begin() + start);
        std::ranges::copy(bands[band].second, graph.strengths.begin() + start);
    });
}

}  // namespace culvert::solver
