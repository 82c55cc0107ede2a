// Numbers that are read exactly or not at all: those of an integer file, and those read as an integer type.
#pragma once

#include <limits>
#include <map>
#include <optional>
#include <vector>

#include "io/fields.hpp"
#include "io/market_format.hpp"

namespace culvert::io {

/// The values of an integer type.
struct IntegerRange {
    explicit IntegerRange(Type type);

    [[nodiscard]] bool holds(Whole value) const { return value >= lowest && value <= highest; }

    Type type;
    Whole lowest = 0;
    Whole highest = 0;
};

// These take any spelling of a whole number, such as 1.0 and 1e3, and any number of digits.
Whole parse_integer(std::string_view word, const IntegerRange& range, Field field);
template <class R>
R parse_whole_real(std::string_view word);

inline Whole read_integer(Fields& fields, const IntegerRange& range, Field field) {
    const char* start = fields.position();
    if (const std::optional<int64_t> plain = fields.plain_integer(); plain && range.holds(*plain)) return *plain;
    fields.go_back_to(start);
    return parse_integer(fields.value_word("value"), range, field);
}

template <class R>
R read_whole_real(Fields& fields) {
    const char* start = fields.position();
    const std::optional<int64_t> plain = fields.plain_integer();
    if (plain && static_cast<int64_t>(static_cast<R>(*plain)) == *plain) return static_cast<R>(*plain);
    fields.go_back_to(start);
    return parse_whole_real<R>(fields.value_word("value"));
}

/// Adds floating-point numbers to places with no rounding. What a place cannot hold for now is kept aside.
template <class R>
class ExactSums {
public:
    struct Inexact {
        R* place;
        int64_t line;  // Of its last term.
    };

    void add(R& place, R term, int64_t line);

    /// Stores every sum, or returns the first by line that the type cannot hold.
    std::optional<Inexact> finish();

private:
    struct Sum {
        std::vector<R> parts;  // Rising, and with no bit in common.
        int64_t line = 0;
    };

    std::map<R*, Sum> aside_;
};

}  // namespace culvert::io
