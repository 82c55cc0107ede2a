// Convolution as a matrix product with a copy of every window. It is slower than a vendor's routine, but takes any
// type, and its error does not grow with the length of its sums.
#pragma once

#include "dnn/backend.hpp"

namespace culvert::dnn {

/// The most terms that one element of a pass's result adds up.
int64_t longest_sum(const Convolution& c);

/// Null if the padded input, which it stores, would dwarf the tensors.
std::unique_ptr<Plan> plan_unfolded(const Convolution& c);

}  // namespace culvert::dnn
