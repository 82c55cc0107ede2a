#pragma once

#include "primitives/primitives.hpp"

namespace culvert::operations {

/// The elements of an array, in row-major order, sorted into groups of equal ones. Each NaN is a group of its own.
struct Groups {
    Groups(Operation& op, const Block& keys);

    [[nodiscard]] primitives::Segments segments() const { return {order, starts}; }

    Block sorted;
    Block order;
    Block starts;
};

}  // namespace culvert::operations
