// What eigsh and svds share.
#pragma once

#include "handles/options.hpp"
#include "solver/operators/balance.hpp"
#include "solver/operators/operator.hpp"
#include "solver/spectrum/search.hpp"

namespace culvert::solver::spectrum {

/// The caller's matrix times two to a power, for vectors in double precision.
struct Widened {
    /// It waits.
    Widened(Operation& op, const Operator& given, const char* name);

    [[nodiscard]] Map map(Operation& op) const;

    /// Of its products.
    [[nodiscard]] double rounding() const { return epsilon(applied.type); }

    Operator applied;
    Type given_type;
    int exponent = 0;
    double factor = 1;    // That power, if `applied` lacks it.
    double lightest = 1;  // Of a sparse matrix's rows, as in Balanced.
};

/// For a Hermitian map, from what it makes of noise. It waits.
Block estimate_row_sums(Operation& op, const Map& map, Type type, int64_t rows);

double tolerance_of(const Options& options, Type type);
int64_t step_limit_of(const Options& options);

/// Fails unless it has converged.
void require_converged(const Found& found, const Pencil& pencil, int64_t steps, int64_t limit);

}  // namespace culvert::solver::spectrum
