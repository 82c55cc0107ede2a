#include "sparse/assembler.hpp"

#include <algorithm>
#include <numeric>

#include "blas/sum_jobs.hpp"
#include "primitives/host_few.hpp"

namespace culvert::sparse {
namespace {

// Sorts rows in place. It is stable, so that duplicates stay in order.
template <class T>
class RowSorter {
public:
    /// `numbers` may be null.
    void operator()(Index* columns, T* values, Index* numbers, Index count) {
        if (std::is_sorted(columns, columns + count)) return;
        if (std::ssize(given_) < count) given_.resize(count);
        for (Index e = 0; e < count; ++e) given_[e] = {columns[e], numbers != nullptr ? numbers[e] : 0, values[e]};
        const auto move = [&](Index e, Index place) {
            columns[place] = given_[e].column;
            values[place] = given_[e].value;
            if (numbers != nullptr) numbers[place] = given_[e].number;
        };
        primitives::sort_items(std::span(given_).first(count), &Given::column, move);
    }

private:
    struct Given {
        Index column;
        Index number;
        T value;
    };

    std::vector<Given> given_;
};

// Gathers the numbers that fill_band has left into a row for each entry of the matrix.
Pattern sources_of(Indices numbers, Index entries) {
    const auto given = static_cast<Index>(numbers.size());
    Indices offsets(entries < given ? entries + 1 : 0);
    for (Index e = 0, row = 0; e < given && entries < given; ++e) {
        offsets[row] = e;
        row += numbers[e] >= 0 ? 1 : 0;
        numbers[e] = std::max(numbers[e], ~numbers[e]);
    }
    if (entries < given) offsets[entries] = given;
    return {entries, given, std::move(offsets), std::move(numbers)};
}

}  // namespace

void require_affordable(const Budget& budget, int64_t rows, int64_t columns, int64_t entries, Type type,
                        bool is_traced) {
    require(rows >= 0 && columns >= 0, "a matrix cannot be ", rows, "×", columns);
    // A matrix is of no use without a few vectors of each of its sizes, and building it holds each entry twice.
    constexpr double for_each_line = 32;
    const double needed =
        for_each_line * (static_cast<double>(rows) + static_cast<double>(columns)) +
        static_cast<double>(entries) * static_cast<double>((is_traced ? 5 : 3) * sizeof(Index) + 2 * size_of(type));
    budget.require(needed, "a ", rows, "×", columns, " sparse matrix with ", entries,
                   entries == 1 ? " entry" : " entries");
    narrow(rows, "the number of rows");
    narrow(columns, "the number of columns");
    narrow(entries, "the number of entries");
}

template <class T>
Assembler<T>::Assembler(Index rows, Index columns, int64_t expected) : rows_(rows), columns_(columns) {
    const int64_t wanted = std::clamp<int64_t>(expected / 32768, 1, 512);
    while (int64_t{rows} >> band_bits_ > wanted) ++band_bits_;
    bands_ = static_cast<Index>((int64_t{rows} + (int64_t{1} << band_bits_) - 1) >> band_bits_);
}

template <class T>
auto Assembler<T>::prepare(std::span<const Entry<T>> entries, std::optional<Index> first) const -> Batch {
    Batch batch{std::vector<Entry<T>>(entries.size()), std::vector<Index>(bands_ + 1),
                Indices(first ? entries.size() : 0)};
    for (const Entry<T>& entry : entries) ++batch.band_offsets[(entry.row >> band_bits_) + 1];
    std::partial_sum(batch.band_offsets.begin(), batch.band_offsets.end(), batch.band_offsets.begin());
    std::vector<Index> next = batch.band_offsets;
    for (Index e = 0; e < std::ssize(entries); ++e) {
        const Index place = next[entries[e].row >> band_bits_]++;
        batch.entries[place] = entries[e];
        if (first) batch.numbers[place] = *first + e;
    }
    return batch;
}

// Writes a band's rows from `start` on, leaves each row's length in offsets[row + 1], and returns their sum.
// `all_numbers` may be null. The number of each entry that is added to the one before has its bits inverted.
template <class T>
Index Assembler<T>::fill_band(Index band, Index start, HostCsr<T>& matrix, Index* all_numbers) const {
    const Index first_row = band << band_bits_;
    const auto row_count = static_cast<Index>(std::min<int64_t>(rows_ - first_row, int64_t{1} << band_bits_));
    const auto for_each_entry = [&](auto visit) {
        for (const Batch& batch : batches_) {
            for (Index e = batch.band_offsets[band]; e < batch.band_offsets[band + 1]; ++e) visit(batch, e);
        }
    };
    Index* ends = matrix.offsets.data() + first_row + 1;
    Index* columns = matrix.indices.data() + start;
    T* values = matrix.values.data() + start;
    Index* numbers = all_numbers != nullptr ? all_numbers + start : nullptr;
    std::fill_n(ends, row_count, 0);
    for_each_entry([&](const Batch& batch, Index e) { ++ends[batch.entries[e].row - first_row]; });
    std::exclusive_scan(ends, ends + row_count, ends, 0);
    for_each_entry([&](const Batch& batch, Index e) {
        const Entry<T>& entry = batch.entries[e];
        const Index place = ends[entry.row - first_row]++;
        columns[place] = entry.column;
        values[place] = entry.value;
        if (numbers != nullptr) numbers[place] = batch.numbers[e];
    });

    RowSorter<T> sort_row;
    Index kept = 0;
    for (Index row = 0, e = 0; row < row_count; ++row) {
        const Index row_start = kept;
        sort_row(columns + e, values + e, numbers != nullptr ? numbers + e : nullptr, ends[row] - e);
        for (; e < ends[row]; ++kept) {
            columns[kept] = columns[e];
            values[kept] = values[e++];
            if (e == ends[row] || columns[e] != columns[kept]) continue;
            blas::Sum<T> sum;
            sum.add(values[kept]);
            for (; e < ends[row] && columns[e] == columns[kept]; ++e) {
                sum.add(values[e]);
                if (numbers != nullptr) numbers[e] = ~numbers[e];
            }
            values[kept] = convert<T>(sum.value());
            require(is_finite(values[kept]), "the duplicates at row ", first_row + row, ", column ", columns[kept],
                    " (counted from 0) add up to infinity");
        }
        ends[row] = kept - row_start;
    }
    return kept;
}

template <class T>
HostCsr<T> Assembler<T>::finish(Pattern* sources) {
    Indices starts(bands_ + 1, 0);
    int64_t total = 0;
    for (const Batch& batch : batches_) total += std::ssize(batch.entries);
    narrow(total, "the number of entries");
    for (const Batch& batch : batches_) {
        for (Index band = 0; band <= bands_; ++band) starts[band] += batch.band_offsets[band];
    }

    HostCsr<T> matrix{{rows_, columns_, Indices(static_cast<size_t>(rows_) + 1), Indices(total)}, HostVector<T>(total)};
    Indices numbers(sources != nullptr ? total : 0);
    Indices kept(bands_);
    parallel_for(bands_, [&](int64_t band) {
        kept[band] =
            fill_band(static_cast<Index>(band), starts[band], matrix, numbers.empty() ? nullptr : numbers.data());
    });
    batches_.clear();

    // Duplicates leave a gap after their band.
    Index end = 0;
    for (Index band = 0; band < bands_; end += kept[band++]) {
        if (end == starts[band]) continue;
        std::copy_n(matrix.indices.data() + starts[band], kept[band], matrix.indices.data() + end);
        std::copy_n(matrix.values.data() + starts[band], kept[band], matrix.values.data() + end);
    }
    if (sources != nullptr) *sources = sources_of(std::move(numbers), end);
    matrix.indices.resize(end);
    matrix.values.resize(end);
    matrix.offsets[0] = 0;
    accumulate_offsets(matrix.offsets);
    return matrix;
}

template class Assembler<float>;
template class Assembler<double>;
template class Assembler<Complex<float>>;
template class Assembler<Complex<double>>;

}  // namespace culvert::sparse
