// The elimination is done exactly, on a row of bits for each vertex.
#include "solver/ordering/small_part.hpp"

#include <bit>

#include "base/vectorised.hpp"
#include "solver/ordering/weighted_graph.hpp"

namespace culvert::solver {
namespace {

// Numbers vertices in the order that they are first seen.
class Numbering {
public:
    explicit Numbering(int64_t most) : slots_(std::bit_ceil<uint64_t>(2 * most), {-1, 0}) {}

    Index operator()(Index vertex) {
        size_t slot = scrambled(vertex) & (slots_.size() - 1);
        while (slots_[slot].first != -1 && slots_[slot].first != vertex) slot = (slot + 1) & (slots_.size() - 1);
        if (slots_[slot].first == -1) slots_[slot] = {vertex, count_++};
        return slots_[slot].second;
    }

    [[nodiscard]] Index count() const { return count_; }

private:
    std::vector<std::pair<Index, Index>> slots_;
    Index count_ = 0;
};

// `keys` has room for each vertex, and `order` gets their numbers.
void eliminate(uint64_t* rows, int64_t words, Index count, int64_t* keys, Index* order) {
    // Among equal degrees, the vertex that has waited longest goes first, which keeps the tree low.
    const auto measure = [=](Index v, Index step) {
        int64_t degree = 0;
        for (int64_t word = 0; word < words; ++word) degree += std::popcount(rows[v * words + word]);
        keys[v] = degree << 32 | step << 16 | v;
    };
    for (Index v = 0; v < count; ++v) measure(v, 0);
    for (Index step = 0; step < count; ++step) {
        int64_t least = INT64_MAX;
        for (Index v = 0; v < count; ++v) least = std::min(least, keys[v]);
        const Index pivot = order[step] = static_cast<Index>(least & 0xffff);
        keys[pivot] = INT64_MAX;
        const uint64_t* clique = rows + pivot * words;
        for (Index first = 0; first < count; first += 64) {
            for (uint64_t bits = clique[first / 64]; bits != 0; bits &= bits - 1) {
                const Index v = first + std::countr_zero(bits);
                if (v >= count) break;
                uint64_t* row = rows + v * words;
                for (int64_t word = 0; word < words; ++word) row[word] |= clique[word];
                for (const Index gone : {v, pivot}) row[gone / 64] &= ~(uint64_t{1} << gone % 64);
                measure(v, step + 1);
            }
        }
    }
}

}  // namespace

void order_small_part(const Pattern& graph, std::span<Index> vertices) {
    const auto count = static_cast<Index>(vertices.size());
    int64_t edges = 0;
    for (const Index v : vertices) edges += std::ssize(graph.row(v));
    Numbering number(count + edges);
    for (const Index v : vertices) number(v);
    std::vector<Index> neighbours;
    neighbours.reserve(edges);
    for (const Index v : vertices)
        std::ranges::transform(graph.row(v), std::back_inserter(neighbours), std::ref(number));

    const int64_t words = divide_up(number.count(), 64);
    std::vector<uint64_t> rows(count * words);
    auto next = neighbours.begin();
    for (Index v = 0; v < count; ++v) {
        for (const auto end = next + std::ssize(graph.row(vertices[v])); next != end; ++next)
            rows[v * words + *next / 64] |= uint64_t{1} << *next % 64;
    }
    std::vector<int64_t> keys(count);
    std::vector<Index> order(count);
    vectorised([=, rows = rows.data(), keys = keys.data(), order = order.data()] {
        eliminate(rows, words, count, keys, order);
    });
    for (Index& v : order) v = vertices[v];
    std::ranges::copy(order, vertices.begin());
}

}  // namespace culvert::solver
