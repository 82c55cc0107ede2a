// What the jobs along an axis share. Their arrays are packed, and folded to three axes, of which the middle one is
// theirs.
#pragma once

#include "compute/job_parts.hpp"

namespace culvert::operations {

/// An item's place in an array whose middle axis has some extent.
struct Folded {
    Folded(int64_t item, int64_t extent, int64_t inner)
        : outer(item / inner / extent), position(item / inner % extent), within(item % inner), inner(inner) {}

    /// The same line's element in an array with another extent.
    [[nodiscard]] int64_t at(int64_t extent, int64_t other) const { return (outer * extent + other) * inner + within; }

    int64_t outer;
    int64_t position;
    int64_t within;
    int64_t inner;
};

}  // namespace culvert::operations
