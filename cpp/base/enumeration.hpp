#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "base/text.hpp"

namespace culvert {

/// The values that an argument or an option may have.
struct Enumeration {
    [[nodiscard]] constexpr bool has(int64_t value) const { return std::ranges::find(values, value) != values.end(); }

    std::span<const int32_t> values;
};

inline void append(std::string& out, Enumeration enumeration) {
    for (size_t i = 0; i < enumeration.values.size(); ++i)
        out += text(i == 0 ? "" : i + 1 < enumeration.values.size() ? ", " : " or ", enumeration.values[i]);
}

}  // namespace culvert

// The build makes one of each `enum culvert_NAME_value` in the C headers, as `enumerations::NAME`.
#include "enumerations.inc"
