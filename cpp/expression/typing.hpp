// The type of each operation of an expression, which follows from its own operands. docs/formulas.md has the rules.
#pragma once

#include "expression/expression.hpp"

namespace culvert {

/// The type in which arrays of two types meet. Neither is bool.
Type promoted(Type a, Type b);

/// Completes a node that has its opcode and its operands, or refuses them.
void give_type(Node& node);

/// The numbers that go into a node's value, by the rules of Node's fields.
struct Numbers {
    Interval literals;
    Interval bound;
    Interval passed;
};

Numbers numbers_in(const Node& node);

}  // namespace culvert
