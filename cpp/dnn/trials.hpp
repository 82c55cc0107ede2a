// Choosing among a convolution's plans by timing them. A vendor's own guess is often half as fast as its best.
#pragma once

#include <functional>

#include "dnn/backend.hpp"

namespace culvert::dnn {

using Rivals = std::function<std::vector<std::unique_ptr<Plan>>(Operation&)>;

/// The first run that may wait times the usual plan and its rivals, on that run's own arrays. The usual one serves
/// until then, and whenever the winner lacks room.
std::unique_ptr<Plan> plan_by_trials(std::unique_ptr<Plan> usual, Rivals rivals);

}  // namespace culvert::dnn
