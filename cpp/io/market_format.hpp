// What the Matrix Market reader and writer agree on.
#pragma once

#include <culvert/io.h>

#include <array>
#include <string>
#include <string_view>

#include "base/type.hpp"

namespace culvert::io {

enum class Format : uint8_t { coordinate, array };
enum class Field : uint8_t { real, integer, pattern, complex, unsigned_integer };
enum class Symmetry : uint8_t {
    general = CULVERT_SYMMETRY_GENERAL,
    symmetric = CULVERT_SYMMETRY_SYMMETRIC,
    skew = CULVERT_SYMMETRY_SKEW,
    hermitian = CULVERT_SYMMETRY_HERMITIAN,
};

// In the order of the enumerations.
inline constexpr std::array<std::string_view, 2> format_words{"coordinate", "array"};
inline constexpr std::array<std::string_view, 5> field_words{"real", "integer", "pattern", "complex",
                                                             "unsigned-integer"};
inline constexpr std::array<std::string_view, 4> symmetry_words{"general", "symmetric", "skew-symmetric", "hermitian"};

inline void append(std::string& out, Format format) { out += format_words[static_cast<size_t>(format)]; }
inline void append(std::string& out, Field field) { out += field_words[static_cast<size_t>(field)]; }
inline void append(std::string& out, Symmetry symmetry) { out += symmetry_words[static_cast<size_t>(symmetry)]; }

inline bool holds_integers(Field field) { return field == Field::integer || field == Field::unsigned_integer; }

/// A value of any integer type, its negative, or a sum of such values.
__extension__ using Whole = __int128;

template <class F>
void dispatch_integer(Type type, F&& f) {
    dispatch_among<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t>(type, f);
}

inline void require_market_type(Type type, const char* name) {
    require(!is_half(type), name, " is ", type,
            "; it must be an integer type, float32, float64, complex64 or complex128");
}

/// The value across the diagonal.
template <class T>
T mirror(Symmetry symmetry, T value) {
    if (symmetry == Symmetry::skew) return -value;
    return symmetry == Symmetry::hermitian ? conjugate(value) : value;
}

/// The first row of a column that a file of a symmetry holds.
inline int64_t first_stored_row(Symmetry symmetry, int64_t column) {
    if (symmetry == Symmetry::general) return 0;
    return symmetry == Symmetry::skew ? column + 1 : column;
}

}  // namespace culvert::io
