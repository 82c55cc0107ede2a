// Choosing among a convolution's plans by timing them. A vendor's own guess is often half as fast as its best.
#pragma once

#include <functional>

#include "dnn/backend.hpp"

namespace culvert::dnn {

using Rivals = std::function<std::vector<std::unique_ptr<Plan>>(Operation&)>;

/// The first run that may wait times the usual plan and its rivals, on that run's own arrays. The usual one serves
/// until then, and whenever the winner lacks room.
std::unique_ptr<Plan> plan_by_trials(std::unique_ptr<Plan> usual, Rivals rivals);

/// Runs a plan that was made for the other layout, through copies.
std::unique_ptr<Plan> plan_through(std::unique_ptr<Plan> other, const Convolution& its_own);

/// For filters of one weight on pictures whose channels lie last: a plain product of matrices. Otherwise it is null.
std::unique_ptr<Plan> plan_pointwise(const Convolution& c);

}  // namespace culvert::dnn
