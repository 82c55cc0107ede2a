#include "kernel/tokens.hpp"

#include <algorithm>

namespace culvert::kernel {

size_t token_length(std::string_view rest) {
    const auto run_of = [&](auto belongs) {
        return static_cast<size_t>(std::ranges::find_if_not(rest, belongs) - rest.begin());
    };
    const char first = rest.front();
    if (is_space(first)) return run_of(is_space);
    if (is_letter(first) || is_digit(first))
        return run_of([](char letter) { return is_letter(letter) || is_digit(letter); });
    if (rest.starts_with("//")) return std::min(rest.find('\n'), rest.size());
    if (rest.starts_with("/*")) return std::min(rest.find("*/", 2), rest.size() - 2) + 2;
    if (first != '"' && first != '\'') return 1;
    size_t end = 1;
    while (end < rest.size() && rest[end] != first && rest[end] != '\n') end += rest[end] == '\\' ? 2 : 1;
    return end < rest.size() && rest[end] == first ? end + 1 : 1;
}

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
    return text;
}

std::vector<std::string_view> all_tokens(std::string_view source) {
    std::vector<std::string_view> tokens;
    while (!source.empty()) source.remove_prefix(tokens.emplace_back(source.substr(0, token_length(source))).size());
    return tokens;
}

std::vector<std::string_view> significant_tokens(std::string_view source) {
    std::vector<std::string_view> tokens = all_tokens(source);
    std::erase_if(tokens, is_blank);
    return tokens;
}

}  // namespace culvert::kernel
