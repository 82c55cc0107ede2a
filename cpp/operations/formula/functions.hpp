// The functions that a formula can call by name.
#pragma once

#include <functional>
#include <span>

#include "expression/expression.hpp"

namespace culvert::operations {

struct FormulaFunction {
    int arguments;
    std::function<Expression(std::span<const Expression>)> call;
};

std::optional<FormulaFunction> formula_function(std::string_view name);

}  // namespace culvert::operations
