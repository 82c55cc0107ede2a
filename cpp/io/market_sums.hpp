#pragma once

#include "io/market_entries.hpp"

namespace culvert::io {

/// Keeps the duplicates of an integer file exact in a floating-point type. While the sizes of all entries add up to
/// little, no sum can round, and the assembler may add them. It gets the later entries as zeros, and they are added
/// here.
template <class T>
class LateEntries {
public:
    using Entry = sparse::Entry<T>;

    static double total_size(std::span<const Entry> entries) {
        double total = 0;
        for (const Entry& entry : entries) total += std::fabs(real_part(entry.value));
        return total;
    }

    explicit LateEntries(const MarketFile& file) : file_(file) {}

    /// Takes the pieces in the order of the file. `batch` is the assembler's copy of the entries.
    void note(const typename EntryReader<T>::Piece& piece, double size, std::span<Entry> batch) {
        entries_ += std::ssize(batch);
        total_size_ += size;
        if (total_size_ < 2 / epsilon_v<T>) return;
        late_.push_back({piece.entries, piece.entry_lines(file_.symmetry)});
        for (Entry& entry : batch) entry.value = T{};
    }

    void add_to(sparse::HostCsr<T>& matrix) const {
        const auto place_of = [&](const Entry& entry) -> T& {
            return matrix.values[matrix.find(entry.row, entry.column)];
        };
        if (matrix.entries() == entries_) {
            return parallel_for(std::ssize(late_), [&](int64_t piece) {
                for (const Entry& entry : late_[piece].entries) place_of(entry) = entry.value;
            });
        }
        // A complex number starts with its real part, and an integer file gives no other.
        ExactSums<Real<T>> sums;
        for (const auto& [entries, lines] : late_) {
            for (size_t e = 0; e < entries.size(); ++e)
                sums.add(reinterpret_cast<Real<T>&>(place_of(entries[e])), real_part(entries[e].value), lines[e]);
        }
        if (const auto inexact = sums.finish()) {
            const int64_t at = reinterpret_cast<T*>(inexact->place) - matrix.values.data();
            const int64_t row = std::ranges::upper_bound(matrix.offsets, at) - matrix.offsets.begin() - 1;
            file_.refuse_sum(inexact->line, row, matrix.indices[at], type_of<T>());
        }
    }

private:
    struct Late {
        std::vector<Entry> entries;
        std::vector<int64_t> lines;
    };

    const MarketFile& file_;
    int64_t entries_ = 0;
    double total_size_ = 0;
    std::vector<Late> late_;
};

}  // namespace culvert::io
