#pragma once

#include "solver/iterative/system.hpp"

namespace culvert::solver {

/// A system as a Krylov method sees it. Its residual must be small both as it is and with the rows scaled. Where the
/// rows are of very different sizes, the method minimises a weighted length that is small only if both are.
struct WeightedSystem {
    template <class T>
    [[nodiscard]] const Real<T>* weights_or_null() const {
        return weights.owner ? weights.data<Real<T>>() : nullptr;
    }

    /// The weights are in its rows, unless the method needs its symmetry.
    Operator a;
    SharedApproximation preconditioner;
    Block weights;

    std::vector<int> b_exponents;  // Each of the method's sides is the caller's times two to this.
};

/// Uneven rows come with one side, and get a diagonal preconditioner if they have none.
WeightedSystem weigh_rows(Operation& op, culvert_iteration method, const System& given, const Sides& sides);

}  // namespace culvert::solver
