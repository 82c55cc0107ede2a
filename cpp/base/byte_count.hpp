#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>

#include "base/text.hpp"

namespace culvert {

/// Reads a setting such as 4096, 512M or 2GiB.
inline std::optional<int64_t> parse_byte_count(const std::string& setting) {
    int64_t count = 0;
    const auto [end, error] = std::from_chars(setting.data(), setting.data() + setting.size(), count);
    const std::string unit = lower_case(end);
    const size_t power = unit.empty() ? 0 : std::string_view(" kmgt").find(unit[0]);
    const bool known = unit.empty() || (power >= 1 && power <= 4 &&
                                        (unit.size() == 1 || unit.substr(1) == "b" || unit.substr(1) == "ib"));
    if (error != std::errc() || !known || count < 0 || count > INT64_MAX >> (10 * power)) return std::nullopt;
    return count << (10 * power);
}

}  // namespace culvert
