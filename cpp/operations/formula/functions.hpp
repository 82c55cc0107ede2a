// The functions that a formula calls by name, and that an expression applies by number.
#pragma once

#include <culvert/expression.h>

#include <functional>
#include <span>

#include "expression/expression.hpp"

namespace culvert::operations {

struct ElementFunction {
    culvert_function code;
    std::string_view name;
    int arguments;
    Expression (*call)(std::span<const Expression>);
};

const ElementFunction& element_function(culvert_function code);

struct FormulaFunction {
    int arguments;
    std::function<Expression(std::span<const Expression>)> call;
};

std::optional<FormulaFunction> formula_function(std::string_view name);

}  // namespace culvert::operations
