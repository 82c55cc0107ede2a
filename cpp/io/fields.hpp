// The words and numbers on a line of text. The line ends in a line end, so no scan needs a bound.
#pragma once

#include <fast_float/fast_float.h>

#include <optional>
#include <string_view>

#include "base/type.hpp"
#include "io/text_reader.hpp"

namespace culvert::io {

/// A fault in the line at hand. Whoever knows the line's number turns it into an Error.
struct LineFault {
    std::string message;
};

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void refuse_line(const Parts&... parts) {
    throw LineFault{text(parts...)};
}

/// Respells what fast_float does not read: a leading +, and Fortran's 1.0D+00 and 1.0-100.
std::string usual_spelling(std::string_view word);

/// Reads a finite number in any of those spellings.
template <class R>
R parse_unusual_number(std::string_view word);

class Fields {
public:
    Fields(const char* at, const char* end) : at_(at), end_(end) {}

    [[nodiscard]] const char* position() const { return at_; }
    [[nodiscard]] bool exhausted() const { return at_ == end_; }
    void go_back_to(const char* position) { at_ = position; }
    void skip_line() { at_ = next_line(at_, end_); }

    /// Whether the line has anything left but blanks and a comment.
    [[gnu::always_inline]] bool more() {
        while (is_blank(*at_)) ++at_;
        return !ends_line(*at_) && *at_ != '%';
    }

    /// The next run of characters up to a blank, which is empty at the end of the line.
    std::string_view word() {
        more();
        const char* start = at_;
        while (!is_blank(*at_) && !ends_line(*at_)) ++at_;
        return {start, at_};
    }

    /// The next word, up to any comment.
    std::string_view value_word(const char* what) {
        if (!more()) refuse_line("the ", what, " is missing");
        const char* start = at_;
        while (!ends_field(*at_)) ++at_;
        return {start, at_};
    }

    /// Up to 18 digits and perhaps a minus, but not minus zero. After anything else, the position is lost.
    std::optional<int64_t> plain_integer() {
        more();
        const bool negative = *at_ == '-';
        const char* digits = at_ += negative ? 1 : 0;
        int64_t value = 0;
        for (; *at_ >= '0' && *at_ <= '9' && at_ - digits < 18; ++at_) value = value * 10 + (*at_ - '0');
        if (at_ == digits || !ends_field(*at_) || (negative && value == 0)) return std::nullopt;
        return negative ? -value : value;
    }

    [[gnu::always_inline]] int64_t whole_number(const char* what) {
        if (!more()) refuse_line("the ", what, " is missing");
        const char* start = at_;
        if (*at_ == '+') ++at_;
        const char* digits = at_;
        int64_t value = 0;
        for (; *at_ >= '0' && *at_ <= '9' && value < INT64_MAX / 10; ++at_) value = value * 10 + (*at_ - '0');
        if (at_ == digits || !ends_field(*at_)) {
            at_ = start;
            refuse_whole_number(what, word());
        }
        return value;
    }

    template <class R>
    R number(const char* what) {
        if (!more()) refuse_line("the ", what, " is missing");
        R value = 0;
        const auto parsed = fast_float::from_chars(at_, end_, value);
        if (parsed.ec != std::errc{} || !ends_field(*parsed.ptr) || !is_finite(value)) [[unlikely]] {
            return parse_unusual_number<R>(value_word(what));
        }
        at_ = parsed.ptr;
        return value;
    }

private:
    // DOS ends a file with 0x1a, and text from a web page has no-break spaces, whose UTF-8 is 0xc2 0xa0.
    static bool is_blank(char c) {
        return c == ' ' || c == '\t' || c == '\f' || c == '\v' || c == '\x1a' || c == '\xc2' || c == '\xa0';
    }
    static bool ends_field(char c) { return is_blank(c) || ends_line(c) || c == '%'; }

    [[noreturn]] static void refuse_whole_number(const char* what, std::string_view word);

    const char* at_;
    const char* end_;
};

}  // namespace culvert::io
