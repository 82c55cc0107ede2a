// The first k keys of long rows on the CPU. Nearly every key is ruled out by one comparison with the last that counts
// so far.
#pragma once

#include <vector>

#include "base/vectorised.hpp"
#include "primitives/key_order.hpp"
#include "threads/parallel.hpp"

namespace culvert::primitives {

template <class Key>
class HostFirst {
public:
    HostFirst(KeyOrder<Key> order, int64_t extent, int64_t count) : order_(order), extent_(extent), count_(count) {}

    /// Writes each row's first keys in order, and their positions. Equal ones keep their order.
    void run(const Key* keys, int64_t rows, Key* kept, int64_t* positions) const {
        const int64_t pieces =
            rows >= 64 ? 1 : std::clamp<int64_t>(extent_ / std::max<int64_t>(64 * count_, 131072), 1, 64);
        parallel_ranges(rows, divide_up(65536, extent_), [&](int64_t begin, int64_t end) {
            std::vector<Candidates> found(pieces);
            for (int64_t row = begin; row < end; ++row) {
                const Key* line = keys + row * extent_;
                parallel_for(
                    pieces, [&](int64_t i) { sift(line, extent_ * i / pieces, extent_ * (i + 1) / pieces, found[i]); });
                Candidates& all = found[0];
                for (int64_t i = 1; i < pieces; ++i) all.insert(all.end(), found[i].begin(), found[i].end());
                cut(all);
                std::ranges::sort(all);
                for (int64_t i = 0; i < count_; ++i)
                    kept[row * count_ + i] = line[positions[row * count_ + i] = all[i].second];
            }
        });
    }

private:
    // Ranks and positions.
    using Candidates = std::vector<std::pair<uint64_t, int64_t>>;

    void cut(Candidates& all) const {
        std::nth_element(all.begin(), all.begin() + count_ - 1, all.end());
        all.resize(count_);
    }

    // The piece has at least as many keys as are wanted.
    void sift(const Key* line, int64_t first, int64_t end, Candidates& found) const {
        constexpr int64_t run = 64;
        found.clear();
        for (; std::ssize(found) < count_; ++first) found.emplace_back(order_.rank(line[first]), first);
        auto last = static_cast<Key>(std::ranges::max(found).first);
        for (; first < end; first += run) {
            if (first + run <= end && !has_earlier(line + first, run, last)) continue;
            for (int64_t i = first; i < std::min(first + run, end); ++i) {
                if (const Key rank = order_.rank(line[i]); rank < last) found.emplace_back(rank, i);
            }
            if (std::ssize(found) < 2 * count_ + 16) continue;
            cut(found);
            last = static_cast<Key>(found.back().first);
        }
    }

    bool has_earlier(const Key* keys, int64_t count, Key last) const {
        Key any = 0;
        vectorised([=, &any, order = order_] {
            Key own = 0;
            for (int64_t i = 0; i < count; ++i) own |= order.rank(keys[i]) < last ? 1 : 0;
            any = own;
        });
        return any != 0;
    }

    KeyOrder<Key> order_;
    int64_t extent_;
    int64_t count_;
};

}  // namespace culvert::primitives
