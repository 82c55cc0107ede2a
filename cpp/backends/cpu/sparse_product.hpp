// The product of two sparse matrices on the CPU, a row at a time.
#pragma once

#include "blas/sum_jobs.hpp"
#include "primitives/host_few.hpp"
#include "sparse/assembler.hpp"
#include "sparse/matrix.hpp"

namespace culvert::cpu {

/// The rows that are worth a thread, where all of them take so much work.
inline int64_t band_of(int64_t rows, int64_t work) {
    return std::max<int64_t>(rows / std::min<int64_t>(work / 131072 + 1, 256), 1);
}

/// The columns of one row, found in an open-addressed table that is sized for that row.
template <class T>
class RowOfProduct {
public:
    using Index = sparse::Index;

    RowOfProduct(const sparse::Csr& a, const sparse::Csr& b)
        : a_(a.as_rows<T>()), b_(b.as_rows<T>()), width_(b.columns()) {}

    /// Gives the number of its entries.
    Index compute(int64_t i) {
        int64_t products = 0;
        for (Index e = a_.begin(i); e < a_.end(i); ++e) products += b_.end(a_.indices[e]) - b_.begin(a_.indices[e]);
        const int64_t most = std::min(products, width_);
        // A sparse table has few collisions, and a large one must stay in the cache.
        const int bits = std::bit_width(static_cast<uint64_t>(most + 1)) + (most < 1024 ? 3 : 1);
        slots_.assign(size_t{1} << bits, -1);
        Index* slots = slots_.data();
        Index count = 0;
        for (Index e = a_.begin(i); e < a_.end(i); ++e) {
            const T weight = a_.values[e];
            const Index begin = b_.begin(a_.indices[e]);
            const Index end = b_.end(a_.indices[e]);
            entries_.resize(std::max<int64_t>(std::ssize(entries_), int64_t{count} + (end - begin)));
            Entry* entries = entries_.data();
            for (Index f = begin; f < end; ++f) {
                const Index column = b_.indices[f];
                uint64_t slot = static_cast<uint64_t>(column) * 0x9e3779b97f4a7c15U >> (64 - bits);
                while (slots[slot] >= 0 && entries[slots[slot]].column != column)
                    slot = (slot + 1) & ((uint64_t{1} << bits) - 1);
                if (slots[slot] < 0) entries[slots[slot] = count++] = {column, {}};
                entries[slots[slot]].sum.add(weight * b_.values[f]);
            }
        }
        return count;
    }

    /// Writes those entries in order.
    void write(Index count, Index* columns, T* values) {
        const auto move = [&](Index e, Index place) {
            columns[place] = entries_[e].column;
            values[place] = convert<T>(entries_[e].sum.value());
        };
        primitives::sort_items(std::span(entries_).first(count), &Entry::column, move);
    }

private:
    struct Entry {
        Index column;
        blas::Sum<T> sum;
    };

    sparse::Rows<T> a_;
    sparse::Rows<T> b_;
    int64_t width_;
    std::vector<Index> slots_;
    std::vector<Entry> entries_;
};

/// `products` is the number of multiplications.
template <class T>
sparse::HostCsr<T> product(const Budget& budget, const sparse::Csr& a, const sparse::Csr& b, int64_t products) {
    using sparse::Index;
    sparse::HostCsr<T> c{
        {static_cast<Index>(a.rows()), static_cast<Index>(b.columns()), sparse::Indices(a.rows() + 1, 0)}};
    const int64_t band = band_of(a.rows(), 8 * products);
    const auto require_affordable = [&](int64_t entries) {
        sparse::require_affordable(budget, c.rows, c.columns, entries, type_of<T>());
    };
    // One that may be too large is counted first, and refused long before the count ends.
    if (failure_of([&] { require_affordable(products); })) {
        std::atomic<int64_t> total = 0;
        parallel_ranges(a.rows(), band, [&](int64_t begin, int64_t end) {
            RowOfProduct<T> row(a, b);
            for (int64_t i = begin; i < end; ++i) require_affordable(total += row.compute(i));
        });
    }
    std::vector<std::pair<sparse::Indices, HostVector<T>>> parts(divide_up(a.rows(), band));
    parallel_ranges(a.rows(), band, [&](int64_t begin, int64_t end) {
        RowOfProduct<T> row(a, b);
        auto& [columns, values] = parts[begin / band];
        for (int64_t i = begin; i < end; ++i) {
            const Index count = c.offsets[i + 1] = row.compute(i);
            const size_t start = columns.size();
            columns.resize(start + count);
            values.resize(start + count);
            row.write(count, columns.data() + start, values.data() + start);
        }
    });
    sparse::accumulate_offsets(c.offsets);
    c.indices.resize(c.entries());
    c.values.resize(c.entries());
    parallel_for(std::ssize(parts), [&](int64_t i) {
        const auto [columns, values] = std::move(parts[i]);
        std::ranges::copy(columns, c.indices.begin() + c.offsets[i * band]);
        std::ranges::copy(values, c.values.begin() + c.offsets[i * band]);
    });
    return c;
}

}  // namespace culvert::cpu
