#pragma once

#include "sparse/matrix.hpp"

namespace culvert::solver::multigrid {

/// The coarse equations are sums of the fine ones, which cancel only if the columns add up to about zero as the rows
/// do. Equations that were each divided by something, such as a cell's volume, lack that. This gives float64 weights
/// for the rows of a matrix in double precision that restore it, or nothing if it finds none that help. It waits.
Block row_weights(Operation& op, const sparse::Csr& a);

}  // namespace culvert::solver::multigrid
