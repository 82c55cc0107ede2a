#include "base/text.hpp"

#include <array>
#include <charconv>

namespace culvert {
namespace {

void append_digits(std::string& out, double value, int digits) {
    std::array<char, 32> buffer{};
    const auto result =
        std::to_chars(buffer.data(), buffer.data() + buffer.size(), value, std::chars_format::general, digits);
    out.append(buffer.data(), result.ptr);
}

}  // namespace

void append(std::string& out, std::string_view part) { out += part; }

void append(std::string& out, int64_t value) { out += std::to_string(value); }

void append(std::string& out, uint64_t value) { out += std::to_string(value); }

void append(std::string& out, double value) { append_digits(out, value, 6); }

void append(std::string& out, Bytes bytes) {
    constexpr std::array units{" bytes", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"};
    size_t unit = 0;
    for (; bytes.count >= 1024 && unit + 1 < units.size(); ++unit) bytes.count /= 1024;
    append_digits(out, bytes.count, 4);
    out += units[unit];
}

void append(std::string& out, Quoted quoted) {
    constexpr size_t longest = 60;
    constexpr std::string_view hex = "0123456789abcdef";
    out += '\'';
    for (const char c : quoted.content.substr(0, longest)) {
        const auto byte = static_cast<unsigned char>(c);
        if (byte >= 0x20 && byte < 0x7f) {
            out += c;
        } else {
            out += {'\\', 'x', hex[byte / 16], hex[byte % 16]};
        }
    }
    out += quoted.content.size() > longest ? "…'" : "'";
}

std::string lower_case(std::string_view word) {
    std::string out(word);
    for (char& c : out) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return out;
}

std::vector<std::string> split(std::string_view list, char separator) {
    std::vector<std::string> items;
    for (size_t start = 0; (start = list.find_first_not_of(separator, start)) != std::string_view::npos;)
        start += items.emplace_back(list.substr(start, list.find(separator, start) - start)).size();
    return items;
}

}  // namespace culvert
