// Incomplete factors with no fill. With `hermitian` they are IC(0), and otherwise ILU(0).
#pragma once

#include "solver/preconditioners/forms.hpp"

namespace culvert::solver {

/// The rows in levels, each of which depends only on those before it.
struct RowSchedule {
    Block rows;  // Empty until it is needed.
    sparse::Indices level_starts;
};

/// It makes the schedule if there is none yet, and waits.
Made exact_incomplete(Operation& op, const sparse::Csr& a, bool hermitian, RowSchedule& schedule);

/// Whether substitution would leave the device idle, for no more than approximate factors give. It waits.
bool suits_approximation(Operation& op, const sparse::Csr& a);

/// Null if a diagonal entry is unfit to be a pivot, or the inverses overflow. It waits.
Made approximate_incomplete(Operation& op, const sparse::Csr& a, bool hermitian);

}  // namespace culvert::solver
