#pragma once

#include "base/error.hpp"
#include "expression/typing.hpp"

namespace culvert::operations {

/// The type in which arrays of two types meet.
inline Type common_type(Type a, Type b) {
    if (a == Type::boolean || b == Type::boolean) return a == Type::boolean ? b : a;
    const Type type = promoted(a, b);
    require(type != Type::uint64 || (is_unsigned(a) && is_unsigned(b)), "the arrays are ", a, " and ", b,
            ", and no type holds both; cast one of them");
    return type;
}

}  // namespace culvert::operations
