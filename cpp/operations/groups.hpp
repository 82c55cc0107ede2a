#pragma once

#include "primitives/primitives.hpp"

namespace culvert::operations {

/// The elements of an array, in row-major order, sorted into groups of equal ones. Each NaN is a group of its own.
struct Groups {
    /// Real keys sort faster if their order is not wanted.
    Groups(Operation& op, const Block& keys, bool wants_order = true);

    [[nodiscard]] primitives::Segments segments() const { return {order, starts}; }

    Block sorted;
    Block order;
    Block starts;
};

}  // namespace culvert::operations
