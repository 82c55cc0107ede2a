// Dense LU whose factors are themselves the result, so that no refinement can make up for growth.
#pragma once

#include "solver/scaling.hpp"

namespace culvert::solver {

/// The LU factors of a scaled matrix. A zero pivot is no failure here: the factors exist all the same.
struct Elimination {
    Block lu;
    std::vector<int64_t> order;  // Row order[i] of the matrix is row i of L U.
    bool is_odd = false;         // Of that permutation.
    Scaling scaling;
    bool is_scaled = false;
};

/// Factors a finite matrix in a scaling. If U grows far past the matrix, some rows are doubled, which changes the
/// pivots, and it tries again. `maxima` has the largest magnitude in each scaled column.
Elimination eliminate(Operation& op, const View& a, const Scaling& scaling, Lines maxima);

}  // namespace culvert::solver
