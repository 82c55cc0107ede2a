#include "kernel/opencl_c/lexer.hpp"

#include <algorithm>
#include <array>

#include "kernel/tokens.hpp"

namespace culvert::kernel::opencl_c {
namespace {

// The line breaks that are taken out follow the joined line, so that later lines keep their numbers.
std::string with_lines_joined(std::string_view source) {
    std::string out;
    size_t owed = 0;
    for (size_t i = 0; i < source.size(); ++i) {
        const size_t next = source[i] == '\\' ? source.find_first_not_of(" \t\r", i + 1) : source.size();
        if (next < source.size() && source[next] == '\n') {
            ++owed;
            i = next;
            continue;
        }
        out += source[i];
        if (source[i] == '\n') out.append(std::exchange(owed, 0), '\n');
    }
    return out;
}

size_t number_length(std::string_view rest) {
    size_t end = 1;
    for (; end < rest.size(); ++end) {
        const char letter = rest[end];
        const bool sign = (letter == '+' || letter == '-') && std::string_view("eEpP").find(rest[end - 1]) < 4;
        if (!is_letter(letter) && !is_digit(letter) && letter != '.' && !sign) break;
    }
    return end;
}

size_t length_of_first(std::string_view rest) {
    if (is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1]))) return number_length(rest);
    const size_t length = token_length(rest);
    if (length > 1 || is_letter(rest[0]) || is_space(rest[0])) return length;
    for (const std::string_view mark : {"<<=", ">>=", "...", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=",
                                        "&&",  "||",  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##"}) {
        if (rest.starts_with(mark)) return mark.size();
    }
    return 1;
}

}  // namespace

Tokens lex(std::string_view source, const std::string& file, Texts& texts) {
    std::string_view rest = texts.emplace_back(with_lines_joined(source));
    Tokens tokens;
    Token next{.file = &file, .line = 1, .starts_line = true};
    while (!rest.empty()) {
        next.text = rest.substr(0, length_of_first(rest));
        rest.remove_prefix(next.text.size());
        if (!is_blank(next.text)) {
            tokens.push_back(next);
            next.spaced = next.starts_line = false;
            continue;
        }
        if (next.text.starts_with("/*") && (next.text.size() < 4 || !next.text.ends_with("*/")))
            reject(next, "the comment does not end");
        const int64_t breaks = std::ranges::count(next.text, '\n');
        next.line += breaks;
        next.spaced = true;
        next.starts_line |= breaks > 0 && is_space(next.text.front());
    }
    return tokens;
}

int precedence(std::string_view mark) {
    static constexpr std::array<std::array<std::string_view, 4>, 10> levels{{{"||"},
                                                                             {"&&"},
                                                                             {"|"},
                                                                             {"^"},
                                                                             {"&"},
                                                                             {"==", "!="},
                                                                             {"<", ">", "<=", ">="},
                                                                             {"<<", ">>"},
                                                                             {"+", "-"},
                                                                             {"*", "/", "%"}}};
    for (size_t level = 0; level < levels.size() && !mark.empty(); ++level) {
        if (std::ranges::count(levels[level], mark) > 0) return static_cast<int>(level) + 1;
    }
    return 0;
}

}  // namespace culvert::kernel::opencl_c
