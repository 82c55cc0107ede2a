#pragma once

#include "solver/direct/analysis.hpp"
#include "solver/factors.hpp"
#include "sparse/pattern.hpp"

namespace culvert::solver {

/// Sparse LU with row pivoting, on the host whatever the device: pivoting decides the structure as it goes.
template <class T>
std::unique_ptr<Factors> factor_sparse_lu(const sparse::HostCsr<T>& matrix, Analysis& analysis, const Budget& budget);

}  // namespace culvert::solver
