// Builds compressed rows from entries in any order, on all cores.
#pragma once

#include <optional>
#include <vector>

#include "base/type.hpp"
#include "runtime/context.hpp"
#include "sparse/pattern.hpp"

namespace culvert::sparse {

/// Refuses a size that is negative, past 32 bits or past the budget. Call it before anything is allocated.
/// Entries that are traced to their sources take more.
void require_affordable(const Budget& budget, int64_t rows, int64_t columns, int64_t entries, Type type,
                        bool is_traced = false);

template <class T>
struct Entry {
    Index row;
    Index column;
    T value;
};

/// Entries arrive in batches, which threads sort into bands of rows. Each band is then small enough to be finished
/// within a core's cache. Duplicates are added in the order that they came, so the result never depends on timing.
template <class T>
class Assembler {
public:
    struct Batch {
        std::vector<Entry<T>> entries;
        std::vector<Index> band_offsets;
        Indices numbers;  // Of the entries, among all that were given.
    };

    /// `expected` is a guess at the number of entries.
    Assembler(Index rows, Index columns, int64_t expected);

    /// Any thread may call this. The entries lie within the matrix. With the number of the first, they can be traced.
    [[nodiscard]] Batch prepare(std::span<const Entry<T>> entries, std::optional<Index> first = {}) const;

    void add(Batch batch) { batches_.push_back(std::move(batch)); }

    /// For each entry of the matrix, `sources` gets a row of the given entries that fell on it. It has no offsets if
    /// there were no duplicates.
    HostCsr<T> finish(Pattern* sources = nullptr);

private:
    Index fill_band(Index band, Index start, HostCsr<T>& matrix, Index* all_numbers) const;

    Index rows_;
    Index columns_;
    int band_bits_ = 0;
    Index bands_;
    std::vector<Batch> batches_;
};

}  // namespace culvert::sparse
