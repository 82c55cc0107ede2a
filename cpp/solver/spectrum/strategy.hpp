#pragma once

#include <culvert/spectrum.h>

#include "solver/operators/approximation.hpp"
#include "solver/spectrum/pencil.hpp"

namespace culvert::solver::spectrum {

/// Chooses the methods for a checked problem, and runs them in turn.
class Strategy {
public:
    /// `mass` may be null. Where a is sparse, `margins` has each diagonal entry less the other magnitudes in its row.
    Strategy(Operation& op, const Pencil& pencil, const Widened& a, const Widened* mass, Block margins, Block guess,
             int64_t limit)
        : op_(op),
          pencil_(pencil),
          a_(a),
          mass_(mass),
          margins_(std::move(margins)),
          guess_(std::move(guess)),
          limit_(limit) {}

    /// `preconditioner` may be null.
    Found find(culvert_spectrum which, culvert_eigen_method method, double shift,
               const SharedApproximation& preconditioner);

    [[nodiscard]] int64_t steps() const { return steps_; }

private:
    Found run(const Method& method, int64_t most_steps = INT64_MAX);
    Found by_lanczos();
    Found by_inverse(double shift, culvert_method factoring, int64_t most_steps);
    std::optional<Found> by_multigrid();

    [[nodiscard]] const sparse::Csr* sparse_mass() const {
        return mass_ != nullptr ? mass_->applied.as_sparse() : nullptr;
    }
    [[nodiscard]] bool is_sparse() const { return pencil_.matrix && (mass_ == nullptr || sparse_mass() != nullptr); }

    /// About the largest value that the lightest rows could have.
    [[nodiscard]] double scale() const;

    /// a - shift mass, or with the identity in place of a mass that is not sparse.
    [[nodiscard]] sparse::Csr shifted(double shift) const;

    [[nodiscard]] Map solving_with(const sparse::Csr& matrix, culvert_method method) const;

    Operation& op_;
    const Pencil& pencil_;
    const Widened& a_;
    const Widened* mass_;
    Block margins_;
    Block guess_;
    int64_t limit_;
    int64_t steps_ = 0;
};

}  // namespace culvert::solver::spectrum
