#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace culvert {

/// A byte count, shown in the unit that suits it. A double, so that a hopeless request cannot overflow.
struct Bytes {
    double count;
};

/// Users' text, shown in quotes, cut to a sensible length, with control bytes escaped.
struct Quoted {
    std::string_view content;
};

// A type joins text() by overloading append. None of these depends on the locale.
void append(std::string& out, std::string_view part);
void append(std::string& out, int64_t value);
void append(std::string& out, uint64_t value);
void append(std::string& out, double value);
void append(std::string& out, Bytes bytes);
void append(std::string& out, Quoted quoted);

template <std::integral T>
void append(std::string& out, T value) {
    append(out, static_cast<std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>>(value));
}

template <class... Parts>
std::string text(const Parts&... parts) {
    std::string out;
    (append(out, parts), ...);
    return out;
}

// These are for ASCII only, whatever the locale.
inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_alphabetic(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
std::string lower_case(std::string_view word);

/// The items of a list that are not empty. A string stream would take a failed allocation for the end of the list.
std::vector<std::string> split(std::string_view list, char separator);

}  // namespace culvert
