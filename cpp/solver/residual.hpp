// Residuals, by which every answer is judged. The right-hand sides and solutions are packed and column-major.
#pragma once

#include <variant>

#include "sparse/matrix.hpp"

namespace culvert::solver {

/// A scaled copy of the caller's matrix, on the device.
using ScaledMatrix = std::variant<Block, sparse::Csr>;

/// The most elements of a dense matrix that are copied at a time for the sake of a check.
inline constexpr int64_t band_elements = int64_t{1} << 24;

/// r = b - A y. Unless it is null, `sizes` gets |b| + |A| |y|.
void residual(Operation& op, const ScaledMatrix& a, const View& b, const View& y, const View& r, const View* sizes);

/// r -= A y for one column, rounding each element once.
void subtract_exactly(Operation& op, const View& a, const View& y, const View& r);
void subtract_exactly(Operation& op, const sparse::Csr& a, const View& y, const View& r);

/// In epsilons: the most backward error that rounding alone explains, in sums of this many terms.
inline double rounding_level(int64_t terms) {
    return std::clamp(4 * std::sqrt(static_cast<double>(terms)), 32.0, 512.0);
}

}  // namespace culvert::solver
