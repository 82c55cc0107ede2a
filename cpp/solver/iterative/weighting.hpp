#pragma once

#include "solver/iterative/preconditioner.hpp"

namespace culvert::solver {

inline bool needs_symmetry(culvert_iteration method) {
    return method == CULVERT_ITERATION_CG || method == CULVERT_ITERATION_MINRES;
}

/// A system as an iterative method sees it. Its residual must be small both as it is and with the rows scaled. Where
/// the rows are of very different sizes, the method minimises a weighted length that is small only if both are.
struct WeightedSystem {
    template <class T>
    [[nodiscard]] const Real<T>* weights_or_null() const {
        return weights.owner ? weights.data<Real<T>>() : nullptr;
    }

    /// The weights are in its rows, unless the method needs its symmetry.
    sparse::Csr matrix;
    std::shared_ptr<const Approximation> preconditioner;
    Block weights;

    int b_exponent;  // The method's b is the caller's times two to this.
};

/// `largest` is the size of b's largest element. `preconditioner` may be null, and uneven rows then get a diagonal one.
WeightedSystem weigh_rows(Operation& op, culvert_iteration method, const Balanced& a, const View& b, double largest,
                          std::shared_ptr<const Approximation> preconditioner);

}  // namespace culvert::solver
