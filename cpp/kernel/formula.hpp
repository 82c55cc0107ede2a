#pragma once

#include "core/elementwise.hpp"
#include "kernel/kernel.hpp"

namespace culvert::kernel {

/// A user's formula, bound to its arguments.
struct Formula {
    /// Declares the arrays that it reads.
    Formula(Operation& op, std::string_view source, std::string_view names, const Arguments& arguments);

    /// The type of its values unless another is asked for.
    [[nodiscard]] Type natural_type() const;

    /// Refuses a number that does not fit the type that it computes in for an output of a type.
    void require_fits(Type output) const;

    Expression expression;
    bool is_real = true;  // Whether its value is, even if it computes with complex numbers.
    std::vector<std::pair<culvert_scalar, std::string>> numbers;  // With their spellings.
};

}  // namespace culvert::kernel
