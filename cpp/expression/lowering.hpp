// Turns an expression into the instructions that a back end runs.
#pragma once

#include "expression/dataflow.hpp"
#include "expression/expression.hpp"

namespace culvert {

/// What is to become of an expression's values.
struct Goal {
    /// Whether to compute in float64 what would be computed in float32.
    bool wide = false;

    /// A type to convert them to.
    std::optional<Type> type;

    /// A type that they will be stored in, if a bound number that does not fit it is a mistake.
    std::optional<Type> stored;

    /// What becomes of their faults. With `given`, the result is the number of each element's Fault in place of its
    /// value.
    enum class Faults : uint8_t { reported, ignored, given } faults = Faults::reported;
};

struct Wanted {
    const Node& root;
    Goal goal;
};

struct Lowered {
    Dataflow program;  // Not yet pruned.
    std::vector<View> inputs;
};

/// Refuses a fault that is certain whatever the arrays hold. The first becomes the program's result, and the others its
/// stores, whose operands come after the inputs.
Lowered lower(std::span<const Wanted> all);

/// The value of a node that reads no array, in its computing type. It has none if it has a fault.
std::optional<Element> value_of(const Node& node);

}  // namespace culvert
