// The product of two sparse matrices on a GPU, for values of about one size. Each row's terms meet in a hash table in
// shared memory, where they are added as integers. So the bits of a sum do not depend on the order of its terms.
#pragma once

#include "solver/operators/row_pass.hpp"
#include "sparse/jobs.hpp"

namespace culvert::solver::multigrid {

using sparse::Index;

inline constexpr const char* product_jobs = "solver/multigrid/product_jobs.hpp";

/// The most entries that a table can gather. A longer row is left out, and marked.
inline constexpr int longest_gathered = 1536;

/// It runs twice, first to count each row's entries and then to fill them in. An item is a run of rows, each of which
/// has its share of the team and of the table. One that overflows its share gets all of both afterwards. Zeros in `a`
/// count as no entries.
template <class T, bool Fills>
struct GatherProduct {
    static constexpr const char* header = product_jobs;
    static constexpr bool needs_warps = true;
    static constexpr int threads = 256;
    static constexpr int slot_bits = Fills ? 3 : 4;  // For each thread.
    static constexpr int slots = threads << slot_bits;
    static constexpr int parts = is_complex_v<T> ? 2 : 1;

    // NOLINTBEGIN(*-c-arrays): NVRTC has no std::array.
    struct Shared {
        uint64_t sums[Fills ? slots * parts : 1];
        Index keys[slots];
        Index found[Fills ? slots : 1];
        int32_t counts[threads];
        bool overflows[threads];
    };
    // NOLINTEND(*-c-arrays)

    sparse::Rows<T> a;
    sparse::Rows<T> b;
    sparse::NewRows<T> made;
    uint8_t* is_long;
    int64_t rows;
    int lane_bits;   // A row has two to this many threads,
    int inner_bits;  // of which two to this many share a row of b.
    double unit;     // What 1 is as an integer.

    template <class Team>
    void operator()(const Team& team, int64_t item) const {
        Shared& shared = *team.template shared<Shared>();
        const int run = threads >> lane_bits;
        const int64_t own = item * run + (team.member >> lane_bits);
        const bool overflows = !attempt(team, shared, own, lane_bits, inner_bits);
        if (!Team::any(overflows)) return;
        shared.overflows[team.member] = overflows;
        team.sync();
        for (int k = 0; k < run; ++k) {
            if (!shared.overflows[k << lane_bits]) continue;
            const int64_t i = item * run + k;
            if (!attempt(team, shared, i, 8, inner_bits < 3 ? inner_bits + 2 : inner_bits) && team.member == 0)
                is_long[i] = 1;
            team.sync();
        }
    }

private:
    struct Table {
        Index* keys;
        Index* found;
        uint64_t* sums;
        int32_t* count;
        int bits;
        int room;

        [[nodiscard]] int first_slot(Index key) const {
            return static_cast<int>(static_cast<uint32_t>(key) * 0x9e3779b1U >> (32 - bits));
        }

        [[nodiscard]] int next(int slot) const { return (slot + 1) & ((1 << bits) - 1); }
        [[nodiscard]] bool is_full() const { return *static_cast<volatile int32_t*>(count) > room; }

        // Gives -1 once it is full.
        template <class Team>
        [[nodiscard]] int insert(Index key) const {
            for (int slot = first_slot(key);; slot = next(slot)) {
                Index seen = static_cast<volatile Index*>(keys)[slot];
                if (seen < 0) seen = Team::claim_shared(keys + slot, key);
                if (seen < 0) {
                    const int32_t place = Team::count_shared(count);
                    if constexpr (Fills) found[place] = key;
                }
                if (seen < 0 || seen == key) return slot;
                if (is_full()) return -1;
            }
        }
    };

    // Every member calls it, for its own row.
    template <class Team>
    bool attempt(const Team& team, Shared& shared, int64_t i, int bits, int inner) const {
        const int first = team.member >> bits << bits << slot_bits;
        const int lane = team.member & ((1 << bits) - 1);
        const int room = 3 << (bits + slot_bits - 2);
        const Table table{shared.keys + first,
                          shared.found + (Fills ? first : 0),
                          shared.sums + (Fills ? first * parts : 0),
                          shared.counts + (team.member >> bits),
                          bits + slot_bits,
                          room < longest_gathered ? room : longest_gathered};
        for (int k = team.member; k < slots; k += threads) shared.keys[k] = -1;
        for (int k = team.member; Fills && k < slots * parts; k += threads) shared.sums[k] = 0;
        shared.counts[team.member] = 0;
        team.sync();
        const bool is_due = i < rows && (!Fills || is_long[i] == 0);
        const bool fits = !Fills || !is_due || made.offsets[i + 1] - made.offsets[i] <= table.room;
        if (is_due && fits) gather<Team>(table, i, lane, bits, inner);
        team.sync();
        if (!fits || table.is_full()) return false;
        if constexpr (Fills) {
            for (int k = lane; k < *table.count; k += 1 << bits) write(table, table.found[k], made.offsets[i]);
        } else if (is_due && lane == 0) {
            made.offsets[i + 1] = *table.count;
        }
        return true;
    }

    template <class Team>
    void gather(const Table& table, int64_t i, int lane, int bits, int inner) const {
        const auto end = static_cast<uint32_t>(a.end(i));
        for (uint32_t e = a.begin(i) + (lane >> inner); e < end; e += 1 << (bits - inner)) {
            const T weight = a.values[e] * unit;
            const Index k = a.indices[e];
            const auto last = static_cast<uint32_t>(weight == T{} ? 0 : b.end(k));
            for (uint32_t f = b.begin(k) + (lane & ((1 << inner) - 1)); f < last; f += 1 << inner) {
                [[maybe_unused]] const T term = Fills ? weight * b.values[f] : T{};
                const int slot = table.template insert<Team>(b.indices[f]);
                if (slot < 0) return;
                if constexpr (Fills) Team::add_shared(table.sums + slot * parts, whole(real_part(term)));
                if constexpr (Fills && parts == 2) Team::add_shared(table.sums + slot * parts + 1, whole(term.im));
            }
        }
    }

    // A GPU's conversion saturates.
    static uint64_t whole(double x) { return static_cast<uint64_t>(llrint(x)); }

    void write(const Table& table, Index key, Index place) const {
        for (int k = 0, count = *table.count; k < count; ++k) place += table.found[k] < key ? 1 : 0;
        int slot = table.first_slot(key);
        while (table.keys[slot] != key) slot = table.next(slot);
        const double step = 1 / unit;
        const auto part = [&](int k) {
            return static_cast<double>(static_cast<int64_t>(table.sums[slot * parts + k])) * step;
        };
        made.indices[place] = key;
        if constexpr (parts == 2) {
            made.values[place] = {part(0), part(1)};
        } else {
            made.values[place] = part(0);
        }
    }
};

template <class T>
struct FindZero {
    static constexpr const char* header = product_jobs;
    using Total = First;
    const T* values;

    First operator()(int64_t e) const { return First::where(values[e] == T{}, e); }
};

/// Copies the rows that are marked, or all with no marks, without their zeros. An item is a row.
template <class T>
struct PickRows {
    static constexpr const char* header = product_jobs;
    sparse::NewRows<T> made;
    sparse::Rows<T> a;
    const uint8_t* marks;

    void operator()(int64_t i) const {
        made.write(i, [&](auto emit) {
            for (Index e = a.begin(i); e < a.end(i) && (marks == nullptr || marks[i] != 0); ++e) {
                if (!(a.values[e] == T{})) emit(a.indices[e], a.values[e]);
            }
        });
    }
};

/// A pass that copies a matrix's entries to the starts of the same rows of another.
template <class T>
struct PlaceRows : Entrywise {
    static constexpr const char* header = product_jobs;
    sparse::Rows<T> a;
    sparse::NewRows<T> made;

    [[nodiscard]] Sum term(int64_t i, int64_t e, int64_t /*side*/) const {
        const int64_t place = made.offsets[i] + (e - a.begin(i));
        made.indices[place] = a.indices[e];
        made.values[place] = a.values[e];
        return {};
    }
};

/// Adds up the rows' lengths, which lie one place on, and counts the marked rows. An item is a row.
struct CountGathered {
    static constexpr const char* header = product_jobs;

    struct Total {
        int64_t entries;
        int32_t longest;
        int32_t marked;

        friend Total operator+(Total a, Total b) {
            return {a.entries + b.entries, a.longest > b.longest ? a.longest : b.longest, a.marked + b.marked};
        }
    };

    Index* lengths;
    const uint8_t* marks;
    const Index* marked_offsets;  // Null until the marked rows are known.

    Total operator()(int64_t i) const {
        if (marks[i] != 0 && marked_offsets != nullptr) lengths[i + 1] = marked_offsets[i + 1] - marked_offsets[i];
        return {lengths[i + 1], lengths[i + 1], marks[i]};
    }
};

}  // namespace culvert::solver::multigrid
