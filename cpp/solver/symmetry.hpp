#pragma once

#include "base/type.hpp"

namespace culvert::solver {

/// On a matrix whose diagonal is scaled to about 1. A product such as AᵀA is symmetric only to rounding.
constexpr double symmetry_tolerance(Type type) { return 256 * epsilon(type); }

struct Position {
    int64_t row;
    int64_t column;
};

inline const char* symmetry_name(Type type) { return is_complex(type) ? "Hermitian" : "symmetric"; }

inline std::string describe_asymmetry(Type type, Position at) {
    return text("the matrix is not ", symmetry_name(type), ": the entries at (", at.row, ", ", at.column, ") and (",
                at.column, ", ", at.row, ") do not mirror each other");
}

}  // namespace culvert::solver
