#pragma once

#include "compute/elementwise.hpp"
#include "kernel/kernel.hpp"

namespace culvert::operations {

/// The expression of a user's formula, bound to its arguments. It declares their arrays as read.
Expression parse_formula(Operation& op, std::string_view source, std::string_view names,
                         const kernel::Arguments& arguments);

}  // namespace culvert::operations
