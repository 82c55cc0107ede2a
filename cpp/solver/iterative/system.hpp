#pragma once

#include "solver/iterative/settings.hpp"
#include "solver/operators/approximation.hpp"
#include "solver/operators/operator.hpp"

namespace culvert::solver {

/// A checked system, whose matrix is the caller's times two to a power.
struct System {
    void declare(Operation& op) const {
        a.declare(op, "a");
        if (adjoint) adjoint->declare(op, "a");
        if (preconditioner) preconditioner->declare(op);
        for (const Block* block : {&null_space, &column_units, &row_units}) {
            if (block->owner) op.read(*block, "the system");
        }
    }

    Operator a;
    int exponent = 0;
    bool is_uneven = false;
    SharedApproximation preconditioner;  // Or null.
    Block null_space;                    // Orthonormal columns, if there is one.

    // For LSMR.
    std::shared_ptr<const Operator> adjoint;
    Block column_units;  // The inverse of each column's length, in float64.
    Block row_units;     // The same for each row's largest entry, if the rows are uneven.
};

/// Some of the caller's right-hand sides, and where their solutions go. Both are matrices.
struct Sides {
    Block b;
    Block x;
    std::span<const double> largest;  // The size of the largest element of each column of b.
};

/// target = source times two to a power, for vectors.
void shift(Operation& op, const View& source, int exponent, const View& target);

/// For a square system. Each holds the stream for one burst of steps at a time, so the progress callback may use it.
Outcome solve_by_krylov(Stream& stream, const Settings& settings, const System& system, const Sides& sides);

/// For one side.
Outcome solve_by_lsmr(Stream& stream, const Settings& settings, const System& system, const Sides& side);

/// Fills in what LSMR needs.
void prepare_lsmr(Operation& op, System& system, double damping);

/// Orthonormal columns that span what the given ones do. It refuses those that the matrix does not take to zero.
Block null_basis(Operation& op, const Operator& a, const View& given);

/// Refuses right-hand sides that a Hermitian matrix with this null space cannot meet.
void require_consistent(Operation& op, const View& basis, const View& b, std::span<const double> largest,
                        double tolerance);

}  // namespace culvert::solver
