// The jobs that build compressed rows on a device. An entry's key has its row above its column.
#pragma once

#include "primitives/folded.hpp"
#include "primitives/scan_jobs.hpp"
#include "sparse/rows.hpp"

namespace culvert::sparse {

inline constexpr const char* assembly_jobs = "sparse/assembly_jobs.hpp";

/// How many of some entries are at fault, and how many do not follow the one before in order.
struct Flaws {
    friend Flaws operator+(Flaws a, Flaws b) { return {a.faults + b.faults, a.disorders + b.disorders}; }

    int64_t faults = 0;
    int64_t disorders = 0;
};

/// An item is a given entry or, for compressed rows, also an offset. Each list's extent is its axis's.
struct MakeKeys {
    static constexpr const char* header = assembly_jobs;
    using Total = Flaws;
    primitives::Indices row_part;
    primitives::Indices columns;
    bool is_compressed;
    int64_t entries;
    int column_bits;
    uint64_t* keys;
    int32_t* numbers;

    Flaws operator()(int64_t e) const {
        Flaws flaws;
        if (is_compressed && e <= row_part.extent) {
            const int64_t offset = row_part.given(e);
            const bool is_sound =
                (e == 0 ? offset == 0 : offset >= row_part.given(e - 1)) && (e < row_part.extent || offset == entries);
            flaws.faults = is_sound ? 0 : 1;
        }
        if (e >= entries) return flaws;
        const uint64_t key = keys[e] = key_of(e);
        numbers[e] = static_cast<int32_t>(e);
        return flaws + Flaws{key == stray ? 1 : 0, e > 0 && key_of(e - 1) >= key ? 1 : 0};
    }

private:
    static constexpr uint64_t stray = highest_integer<uint64_t>;

    [[nodiscard]] uint64_t key_of(int64_t e) const {
        int64_t row = is_compressed ? 0 : row_part.given(e);
        for (int64_t end = is_compressed ? row_part.extent : 0; is_compressed && row + 1 < end;) {
            const int64_t middle = (row + end) / 2;
            (row_part.given(middle) <= e ? row : end) = middle;
        }
        const int64_t column = columns.given(e);
        const bool is_within = row >= 0 && row < row_part.extent && column >= 0 && column < columns.extent;
        return is_within ? static_cast<uint64_t>(row) << column_bits | static_cast<uint64_t>(column) : stray;
    }
};

/// Counts the distinct ones among sorted keys. An item is a key.
struct CountKeys {
    static constexpr const char* header = assembly_jobs;
    using Total = int64_t;
    const uint64_t* keys;

    int64_t operator()(int64_t e) const { return e == 0 || keys[e] != keys[e - 1] ? 1 : 0; }
};

/// The source of a scan that keeps the first of each run of equal keys, and where each run starts and the last ends.
struct KeepDistinct : CountKeys {
    int64_t given;
    uint64_t* distinct;
    Index* starts;

    [[nodiscard]] int64_t load(primitives::Spot spot) const { return (*this)(spot.item); }

    void store(primitives::Spot spot, int64_t count) const {
        if (spot.item + 1 == given) starts[count] = static_cast<Index>(given);
        if (load(spot) == 0) return;
        distinct[count - 1] = keys[spot.item];
        starts[count - 1] = static_cast<Index>(spot.item);
    }
};

/// Makes a pattern of distinct, sorted keys. An item is an entry, and also an offset.
struct SplitKeys {
    static constexpr const char* header = assembly_jobs;
    const uint64_t* keys;
    int64_t entries;
    int64_t rows;
    int column_bits;
    Index* offsets;
    Index* indices;

    void operator()(int64_t item) const {
        if (item < entries) indices[item] = static_cast<Index>(keys[item] & ((uint64_t{1} << column_bits) - 1));
        if (item <= rows)
            offsets[item] = search(keys, 0, static_cast<Index>(entries), static_cast<uint64_t>(item) << column_bits);
    }
};

/// An item is a value.
template <class T>
struct FindNotFinite {
    static constexpr const char* header = assembly_jobs;
    using Total = First;
    const T* values;

    First operator()(int64_t e) const { return First::where(!is_finite(values[e]), e); }
};

/// A Total: the entries of some rows, and those of the longest.
struct RowLengths {
    friend RowLengths operator+(RowLengths a, RowLengths b) {
        return {a.all + b.all, a.longest > b.longest ? a.longest : b.longest};
    }

    int64_t all = 0;
    int64_t longest = 0;
};

/// An item is a row. Until the offsets are summed, each after the first is the length of the row before it.
struct MeasureRows {
    static constexpr const char* header = assembly_jobs;
    using Total = RowLengths;
    const Index* offsets;
    bool are_summed;

    RowLengths operator()(int64_t i) const {
        const int64_t length = offsets[i + 1] - (are_summed ? offsets[i] : 0);
        return {length, length};
    }
};

/// The source of a scan that sums them.
struct SumOffsets {
    static constexpr const char* header = assembly_jobs;
    using Total = Index;
    Index* offsets;

    [[nodiscard]] Index load(primitives::Spot spot) const { return offsets[spot.item]; }
    void store(primitives::Spot spot, Index sum) const { offsets[spot.item] = sum; }
};

}  // namespace culvert::sparse
