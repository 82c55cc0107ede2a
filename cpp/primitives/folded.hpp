// What the jobs along an axis share. Their arrays are packed, and folded to three axes, of which the middle one is
// theirs.
#pragma once

#include "compute/job_parts.hpp"
#include "runtime/fault.hpp"

namespace culvert::primitives {

/// Divides a number in place, and returns the remainder. A division of 64 bits costs more than most items' own work.
inline int64_t take_remainder(int64_t& number, int64_t divisor) {
    const int64_t whole = number;
    if (divisor == 1) return 0;
    if (whole < divisor) {
        number = 0;
    } else if (whole >> 32 == 0) {
        number = static_cast<uint32_t>(whole) / static_cast<uint32_t>(divisor);
    } else {
        number = whole / divisor;
    }
    return whole - number * divisor;
}

/// An item's place in an array whose middle axis has some extent.
struct Folded {
    Folded(int64_t item, int64_t extent, int64_t inner)
        : outer(item), within(take_remainder(outer, inner)), position(take_remainder(outer, extent)), inner(inner) {}

    /// The same line's element in an array with another extent.
    [[nodiscard]] int64_t at(int64_t extent, int64_t other) const { return (outer * extent + other) * inner + within; }

    int64_t outer;
    int64_t within;
    int64_t position;
    int64_t inner;
};

/// Positions along an axis, as int32 or int64. A negative one counts from the end.
struct Indices {
    [[nodiscard]] int64_t given(int64_t i) const {
        return is_narrow ? static_cast<const int32_t*>(data)[i] : static_cast<const int64_t*>(data)[i];
    }

    [[nodiscard]] bool holds(int64_t index) const { return index >= -extent && index < extent; }

    const void* data;
    bool is_narrow;
    int64_t extent;
};

/// Leads from each element of an array whose middle axis has `count` slices to the one that its index names.
struct Pointing {
    /// It is -1 for an index outside the axis.
    [[nodiscard]] int64_t operator()(int64_t item) const {
        const Folded place(item, count, inner);
        const int64_t index = indices.given(per_element ? item : place.position);
        if (indices.holds(index)) return place.at(indices.extent, index < 0 ? index + indices.extent : index);
        if (alarm != nullptr) sound(alarm, Fault::stray_index, index);
        return -1;
    }

    Indices indices;
    int64_t count;
    int64_t inner;
    bool per_element;  // Otherwise there is an index for each slice.
    int64_t* alarm;    // It is null if the indices have been checked.
};

}  // namespace culvert::primitives
