// A scatter first tallies its terms in a table of integers, whose sums and maxima do not depend on the order in which
// threads come. Then it settles each of the table's slots with its element of the target.
//
// Floating-point terms are added in fixed point. One pass finds the exponent of each slot's largest term, and the next
// cuts each term into a few words of digits below that.
#pragma once

#include "primitives/combining.hpp"
#include "primitives/folded.hpp"

namespace culvert::primitives {

inline constexpr const char* scatter_jobs = "primitives/scatter_jobs.hpp";

/// What a table holds. It starts as zeros, which stand for no terms.
enum class Tallied : uint8_t { whole_sums, real_sums, digit_sums, exponents, least, greatest, last_items };

struct Table {
    /// The exponent that stands for infinity and NaN. The words then count those above zero, and those below.
    static constexpr uint64_t not_finite = 0x7ff;

    [[nodiscard]] bool sums() const { return holds <= Tallied::digit_sums; }

    template <class Team>
    [[nodiscard]] int64_t slot_of(const Team& team, int64_t element) const {
        if (owners == nullptr) return element;
        const uint64_t owner = element + 1;
        for (uint64_t slot = owner * 0x9e3779b97f4a7c15 >> hash_shift;; slot = (slot + 1) & (slots - 1)) {
            if (team.claim(&owners[slot], owner) == owner) return static_cast<int64_t>(slot);
        }
    }

    /// It is -1 for a slot that no element has.
    [[nodiscard]] int64_t element_of(int64_t slot) const {
        return owners != nullptr ? static_cast<int64_t>(owners[slot]) - 1 : slot;
    }

    [[nodiscard]] bool is_refused() const {
        if (alarm == nullptr || *alarm == 0) return false;
        *report = 1;
        return true;
    }

    /// The power of two that makes a slot's first word of its terms.
    [[nodiscard]] int scaling(int64_t slot) const { return digit_bits + 1022 - static_cast<int>(exponents[slot]); }

    /// In two steps, since the power itself may not be a double.
    static double times_two_to(double x, int power) {
        const auto two_to = [](int small) { return same_bits<double>(static_cast<uint64_t>(small + 1023) << 52); };
        return x * two_to(power / 2) * two_to(power - power / 2);
    }

    Tallied holds;
    uint64_t* words;  // Each slot's first, then each one's second, and so on.
    int words_each;
    int64_t slots;

    // Where the target is much larger than the terms, the slots are a hash table of its elements.
    uint64_t* owners;
    int hash_shift;

    const uint64_t* exponents;
    int digit_bits;

    // Unless they are null: the word in which the tally has reported a stray index, and where to pass that on.
    const int64_t* alarm;
    int64_t* report;
};

/// Maps numbers to words, so that the one which is to win has the greatest. NaN beats all.
template <class T>
struct Contest {
    static constexpr uint64_t sign = uint64_t{1} << 63;

    [[nodiscard]] uint64_t word(T x) const {
        if constexpr (is_float_v<T>) {
            const auto bits = same_bits<uint64_t>(wide(x));
            return x != x ? ~uint64_t{0} : ((bits & sign) != 0 ? ~bits : bits | sign) ^ flip;
        } else {
            return static_cast<uint64_t>(x) ^ (is_same<T, uint64_t> ? 0 : sign) ^ flip;
        }
    }

    [[nodiscard]] T number(uint64_t word) const {
        word ^= flip;
        if constexpr (is_float_v<T>) {
            return static_cast<T>(same_bits<double>((word & sign) != 0 ? word ^ sign : ~word));
        } else {
            return static_cast<T>(word ^ (is_same<T, uint64_t> ? 0 : sign));
        }
    }

    static Contest of(const Table& table) { return {table.holds == Tallied::least ? ~uint64_t{0} : 0}; }

    uint64_t flip;
};

/// An item is a piece of the terms. With `is_small`, a team tallies in a copy of the table in its shared memory.
template <class T>
struct Tally {
    static constexpr const char* header = scatter_jobs;
    static constexpr int threads = 512;

    const T* x;
    int64_t step;
    Pointing to;
    Table table;
    int64_t terms;
    int64_t piece;
    bool is_small;

    template <class Team>
    void operator()(const Team& team, int64_t item) const {
        const auto update = [&](int64_t at, uint64_t word) {
            table.sums() ? team.add(&table.words[at], word) : team.raise(&table.words[at], word);
        };
        if (!is_small) return run(team, item, update);
        auto* own = team.template shared<uint64_t>();
        const int64_t size = table.slots * table.words_each;
        for (int64_t at = team.member; at < size; at += team.members) own[at] = 0;
        team.sync();
        run(team, item, [&](int64_t at, uint64_t word) {
            table.sums() ? team.add_shared(&own[at], word) : team.raise_shared(&own[at], word);
        });
        team.sync();
        for (int64_t at = team.member; at < size; at += team.members) {
            if (own[at] != 0) update(at, own[at]);
        }
    }

private:
    struct Term {
        int64_t element;
        T value;
    };

    template <class Team, class F>
    void run(const Team& team, int64_t item, F update) const {
        const int64_t first = item * piece;
        const auto load = [&](int64_t i) {
            return Term{to(first + i), table.holds != Tallied::last_items ? x[(first + i) * step] : T{}};
        };
        share_out(team, terms - first < piece ? terms - first : piece, load, [&](int64_t i, const Term& term) {
            if (term.element < 0) return;
            const int64_t slot = table.slot_of(team, term.element);
            if (table.holds == Tallied::last_items) return update(slot, first + i + 1);
            if (table.holds >= Tallied::least) return update(slot, Contest<T>::of(table).word(term.value));
            if constexpr (is_float_v<T>) {
                if (table.holds == Tallied::digit_sums) return add_digits(slot, term.value, update);
                update(slot, same_bits<uint64_t>(wide(term.value)) >> 52 & Table::not_finite);
            } else {
                update(slot, static_cast<uint64_t>(term.value));
            }
        });
    }

    template <class F>
    void add_digits(int64_t slot, double term, F update) const {
        if (table.exponents[slot] == Table::not_finite) {
            if (!is_finite(term) && !(term < 0)) update(slot, 1);
            if (!is_finite(term) && !(term > 0)) update(slot + table.slots, 1);
            return;
        }
        double rest = Table::times_two_to(term, table.scaling(slot));
        for (int word = 0; word < table.words_each && rest != 0; ++word) {
            const auto digits = static_cast<int64_t>(rest);
            update(slot + word * table.slots, digits);
            rest = (rest - static_cast<double>(digits)) * static_cast<double>(int64_t{1} << table.digit_bits);
        }
    }
};

/// Combines an element of the target with what its slot holds. An item is a slot. C is the type that T computes in.
template <class T, class C>
struct Settle {
    static constexpr const char* header = scatter_jobs;
    Table table;
    T* y;

    [[nodiscard]] bool skipped() const { return table.is_refused(); }

    void operator()(int64_t slot) const {
        const int64_t element = table.element_of(slot);
        uint64_t any = 0;
        for (int word = 0; word < table.words_each; ++word) any |= table.words[slot + word * table.slots];
        if (any == 0) return;
        const C old = convert<C>(y[element]);
        if (!table.sums()) {
            const C best = Contest<C>::of(table).number(table.words[slot]);
            y[element] =
                convert<T>(table.holds == Tallied::least ? scalar::minimum(old, best) : scalar::maximum(old, best));
        } else if constexpr (is_float_v<C>) {
            const bool is_real = table.holds == Tallied::real_sums;
            y[element] = convert<T>(old + (is_real ? same_bits<double>(table.words[slot]) : sum_of_digits(slot)));
        } else {
            y[element] = convert<T>(scalar::add(old, static_cast<C>(table.words[slot])));
        }
    }

private:
    [[nodiscard]] double sum_of_digits(int64_t slot) const {
        const uint64_t* words = table.words + slot;
        if (table.exponents[slot] == Table::not_finite) {
            const auto infinity = same_bits<double>(Table::not_finite << 52);
            return (words[0] != 0 ? infinity : 0) - (words[table.slots] != 0 ? infinity : 0);
        }
        // Each word first hands the next higher one all that it can, so that the two do not cancel after rounding.
        double sum = 0;
        int64_t carry = 0;
        for (int word = table.words_each - 1; word >= 0; --word) {
            int64_t digits = static_cast<int64_t>(words[word * table.slots]) + carry;
            carry = word > 0 ? (digits + (int64_t{1} << (table.digit_bits - 1))) >> table.digit_bits : 0;
            digits -= carry * (int64_t{1} << table.digit_bits);
            sum = static_cast<double>(digits) + Table::times_two_to(sum, -table.digit_bits);
        }
        return Table::times_two_to(sum, -table.scaling(slot));
    }
};

/// Gives an element of the target the last of its terms. An item is a slot. T only moves bits.
template <class T>
struct SettleLast {
    static constexpr const char* header = scatter_jobs;
    Table table;
    const T* x;
    int64_t step;
    T* y;

    [[nodiscard]] bool skipped() const { return table.is_refused(); }

    void operator()(int64_t slot) const {
        if (table.words[slot] != 0) y[table.element_of(slot)] = x[(table.words[slot] - 1) * step];
    }
};

}  // namespace culvert::primitives
