#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

namespace culvert {

/// A string literal as a template argument, so that each vendor routine's address can be looked up once.
template <size_t Size>
struct Literal {
    constexpr Literal(const char (&literal)[Size]) {  // NOLINT(google-explicit-constructor, modernize-avoid-c-arrays)
        std::copy_n(literal, Size, characters.begin());
    }

    [[nodiscard]] constexpr const char* c_str() const { return characters.data(); }

    std::array<char, Size> characters{};
};

}  // namespace culvert
