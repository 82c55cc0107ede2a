// The gradient of a convolution's weights as a sum over pieces of the batch, each short enough for a vendor's plan.
#pragma once

#include <functional>

#include "dnn/backend.hpp"

namespace culvert::dnn {

using Planner = std::function<std::shared_ptr<Plan>(const Convolution&)>;

/// A piece has at most `reach` output positions. Null if one item has more, or if `planner` gives null for a piece.
std::unique_ptr<Plan> plan_batch_pieces(const Convolution& c, int64_t reach, const Planner& planner);

}  // namespace culvert::dnn
