#include "io/whole_numbers.hpp"

#include <charconv>
#include <ranges>

namespace culvert::io {
namespace {

// The digits of the size of a word that is known to be a finite number, or nothing if it has a fraction.
std::optional<std::string> whole_digits(std::string_view word) {
    const std::string usual = usual_spelling(word);
    const size_t letter = std::min(usual.find_first_of("eE"), usual.size());
    std::string digits;
    int64_t exponent = 0;
    bool past_point = false;
    for (const char c : std::string_view(usual).substr(0, letter)) {
        past_point |= c == '.';
        if (c < '0' || c > '9') continue;
        if (c != '0' || !digits.empty()) digits += c;
        if (past_point) --exponent;
    }
    if (digits.empty()) return "0";
    for (; digits.back() == '0'; digits.pop_back()) ++exponent;
    if (letter < usual.size()) {
        // One that overflows here is negative, since the number is finite.
        int32_t written = INT32_MIN;
        std::from_chars(usual.data() + letter + (usual[letter + 1] == '+' ? 2 : 1), usual.data() + usual.size(),
                        written);
        exponent += written;
    }
    if (exponent < 0) return std::nullopt;
    return digits.append(exponent, '0');
}

[[noreturn]] void refuse_fraction(std::string_view word) {
    refuse_line("the value is ", Quoted{word}, " in a file of integers");
}

// The rounded sum, and what the rounding lost.
template <class R>
std::pair<R, R> two_sum(R a, R b) {
    if (std::fabs(a) < std::fabs(b)) std::swap(a, b);
    const R sum = a + b;
    return {sum, b - (sum - a)};
}

}  // namespace

IntegerRange::IntegerRange(Type type) : type(type) {
    if (!is_integer(type)) return;
    dispatch_integer(type, [&]<class T>() {
        lowest = Whole{lowest_integer<T>};
        highest = Whole{highest_integer<T>};
    });
}

Whole parse_integer(std::string_view word, const IntegerRange& range, Field field) {
    const bool negative = parse_unusual_number<double>(word) < 0;
    const std::optional<std::string> digits = whole_digits(word);
    if (!digits && holds_integers(field)) refuse_fraction(word);
    if (!digits) refuse_line("the value ", Quoted{word}, " has a fraction, so it cannot be read as ", range.type);
    uint64_t size = 0;
    const bool fits = std::from_chars(digits->data(), digits->data() + digits->size(), size).ec == std::errc{};
    const Whole value = negative ? -Whole{size} : Whole{size};
    if (fits && range.holds(value)) return value;
    refuse_line("the value ", Quoted{word}, " does not fit ", range.type, ", which goes from ",
                static_cast<int64_t>(range.lowest), " to ", static_cast<uint64_t>(range.highest));
}

template <class R>
R parse_whole_real(std::string_view word) {
    const R value = parse_unusual_number<R>(word);
    const std::optional<std::string> digits = whole_digits(word);
    if (!digits) refuse_fraction(word);
    std::array<char, 320> held{};  // The largest double has 309 digits.
    const char* end =
        std::to_chars(held.data(), held.data() + held.size(), std::fabs(value), std::chars_format::fixed, 0).ptr;
    if (*digits == std::string_view(held.data(), end)) return value;
    refuse_line("the integer ", Quoted{word}, " would be rounded as ", type_of<R>(), "; read the file as ",
                is_same<R, float> ? "float64, or as " : "",
                "a dense array of int64 or uint64, or make its banner say real");
}

template float parse_whole_real(std::string_view);
template double parse_whole_real(std::string_view);

template <class R>
void ExactSums<R>::add(R& place, R term, int64_t line) {
    auto known = aside_.find(&place);
    if (known == aside_.end()) {
        const auto [sum, lost] = two_sum(place, term);
        if (lost == 0) {
            place = sum;
            return;
        }
        known = aside_.emplace(&place, Sum{{place}}).first;
    }
    auto& [parts, last_line] = known->second;
    last_line = line;
    size_t kept = 0;
    for (size_t i = 0; i < parts.size() && is_finite(term); ++i) {
        const auto [sum, lost] = two_sum(term, parts[i]);
        if (lost != 0) parts[kept++] = lost;
        term = sum;
    }
    parts.resize(kept);
    parts.push_back(term);
}

// Taken from the largest down, the parts add up with no rounding if the type holds their sum.
template <class R>
auto ExactSums<R>::finish() -> std::optional<Inexact> {
    std::optional<Inexact> first;
    for (const auto& [place, sum] : aside_) {
        *place = 0;
        for (const R part : std::views::reverse(sum.parts)) {
            const auto [total, lost] = two_sum(*place, part);
            *place = total;
            if (lost != 0 && (!first || sum.line < first->line)) first = Inexact{place, sum.line};
        }
    }
    return first;
}

template class ExactSums<float>;
template class ExactSums<double>;

}  // namespace culvert::io
