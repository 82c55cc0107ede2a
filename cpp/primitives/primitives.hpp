// What the operations on arrays are built from. Each gives the same bits on every run.
//
// The arrays are packed and declared, and no output overlaps an input.
#pragma once

#include "primitives/combining.hpp"
#include "primitives/folded.hpp"
#include "runtime/operation.hpp"

namespace culvert::primitives {

/// The number of elements in the axes after one.
inline int64_t inner_of(const Shape& shape, int axis) {
    return Shape(std::span(shape.begin() + axis + 1, shape.end())).product();
}

// Scans and reductions. Their arrays have one type, which total_type gives. The element-wise engine has the reductions
// along an axis.

/// The running sums or products along an axis.
void accumulate(Operation& op, Combine how, const View& x, int axis, const View& y);

/// The elements of a vector, in some order, and cut into segments.
struct Segments {
    View order;   // The int64 position of each.
    View starts;  // A bool for each, which is 1 for the first of a segment and otherwise 0.
};

/// Gives each element the running total within its segment.
void scan_segments(Operation& op, Combine how, const Segments& segments, const View& x, const View& y);

/// Gives the total of each segment.
void reduce_segments(Operation& op, Combine how, const Segments& segments, const View& x, const View& y);

// Sorting. The keys are a matrix of integers or real numbers, and each row is sorted by itself. Equal keys keep their
// order, the two zeros are equal, and NaN is the largest.

enum class Direction : uint8_t { rising, falling };

/// Either may be null. They may have fewer columns than the keys, and then get the first of each row.
struct Sorted {
    const View* keys;
    const View* values;
};

/// The values have 4 or 8 bytes each. Without any, each key's value is its int64 position in its row.
void sort(Operation& op, Direction direction, const View& keys, const View* values, Sorted sorted);

/// The same with positions and both outputs, in memory proportional to those where they are short.
void sort_first(Operation& op, Direction direction, const View& keys, Sorted sorted);

// Selecting, by a mask of bools.

/// It waits.
int64_t count_true(Operation& op, const View& mask);

/// Keeps the elements of `x` whose flags are set or, if that is null, their int64 positions.
void select(Operation& op, const View& mask, const View* x, const View& y);

// Moving elements by their indices.

/// Packed int32 or int64 indices that lie within an axis, whose slices have so many elements.
inline Pointing pointing_at(const View& places, int64_t extent, int64_t inner = 1) {
    return {{places.data(), places.type == Type::int32, extent}, places.size(), inner, false, nullptr};
}

/// y[i] = x[from(i)].
void gather(Operation& op, const View& x, const Pointing& from, const View& y);

/// Combines y[to(i)] with x[i], for i below `items`. `x` has the type of `y`, and may be one element that stands for
/// all. The last of several replaces the others. The error of a sum does not grow with the number of its terms.
void scatter(Operation& op, Combine how, const View& x, int64_t items, const Pointing& to, const View& y);

/// The same for indices that are yet to be checked. It waits, and returns false with `y` unchanged if one is stray.
bool try_scatter(Operation& op, Combine how, const View& x, int64_t items, const Pointing& to, const View& y);

}  // namespace culvert::primitives
