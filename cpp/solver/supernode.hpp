// What the sparse direct methods share, for the host compiler and NVRTC alike.
//
// A front is a small dense matrix: a run of pivot columns, and the later columns that they touch, which are its tail.
// Eliminating its pivots yields a panel of the factors, and a remainder that its parent adds in. Fronts are numbered
// breadth first from the roots, so a level's fronts are consecutive and independent, and so are one front's children.
#pragma once

#include "base/numeric.hpp"

namespace culvert::solver {

/// Elimination exchanges pivots only within each run of so many in a front.
inline constexpr int pivot_block = 32;

/// A front's place in the tree.
struct Supernode {
    int32_t pivots;
    int32_t size;  // Its columns: the pivots, then the tail.
    int32_t first_column;
    int32_t parent;  // -1 for a root.
    int32_t first_child;
    int32_t children;
    int64_t columns_at;  // In the lists that have an element for each column of each front.

    [[nodiscard]] int32_t tail() const { return size - pivots; }

    /// Whether adding its children in order would lose precision. Its place in those lists is then twice as long, for
    /// the carries of the sums.
    [[nodiscard]] bool is_crowded() const { return children > 128; }
};

}  // namespace culvert::solver
