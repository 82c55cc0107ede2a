// The sources that Culvert's own kernels include. The build embeds them.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

namespace culvert {

struct Header {
    const char* name;
    const char* text;
};

std::span<const Header> embedded_headers();

/// One of them has that name.
inline const char* embedded_text(std::string_view name) {
    return std::ranges::find(embedded_headers(), name, &Header::name)->text;
}

}  // namespace culvert
