// C's tokens, as far as reading a source needs them: words, literals, and single marks. Nothing depends on the
// locale.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"

namespace culvert::kernel {

inline bool is_letter(char letter) { return is_alphabetic(letter) || letter == '_'; }
inline bool is_space(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }
inline bool is_identifier(std::string_view token) { return !token.empty() && is_letter(token.front()); }

/// Whether a token is white space or a comment.
inline bool is_blank(std::string_view token) {
    return is_space(token.front()) || token.starts_with("//") || token.starts_with("/*");
}

std::string_view trimmed(std::string_view text);

/// That of the token which a text starts with. The text is not empty.
size_t token_length(std::string_view rest);

/// Together they are the whole source.
std::vector<std::string_view> all_tokens(std::string_view source);

std::vector<std::string_view> significant_tokens(std::string_view source);

}  // namespace culvert::kernel
