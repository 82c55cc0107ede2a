// What the values of a scaled square matrix suggest for its pivots, before any is eliminated.
#pragma once

#include "solver/elimination/plan.hpp"
#include "solver/levels.hpp"
#include "sparse/matrix.hpp"

namespace culvert::solver {

/// The values are a vector on the device. Each of these waits.
Levels levels_of(Operation& op, const Pattern& pattern, const View& values);

/// Gives a partner to each row whose diagonal is weak. For LU it gives nothing unless every one finds one, and two weak
/// partners exchange their rows.
std::optional<Pivots> paired_pivots(Operation& op, const Pattern& pattern, const View& values, bool is_general,
                                    const Watchers& watchers);

/// Puts on the diagonal the entries with the largest product. Refuses a matrix that its pattern makes singular.
Pivots matched_pivots(Operation& op, const Pattern& pattern, const View& values, const Watchers& watchers);

}  // namespace culvert::solver
