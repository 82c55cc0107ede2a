#pragma once

#include "solver/elimination/plan.hpp"
#include "solver/factors.hpp"

namespace culvert::solver {

/// Queues the factors of a matrix with the plan's pattern, after adding a shift to its diagonal. They serve any later
/// work, whatever their pivots turn out to be. The report is on the device, and starts as zeros.
std::unique_ptr<Factors> eliminate(Operation& op, std::shared_ptr<const EliminationPlan> plan, const View& values,
                                   Mirror mirror, double shift, PivotReport* report, const Watchers& watchers);

}  // namespace culvert::solver
