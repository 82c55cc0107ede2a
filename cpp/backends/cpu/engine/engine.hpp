// The CPU's half of the element-wise engine.
#pragma once

#include "compute/evaluation.hpp"

namespace culvert::cpu {

void evaluate(const Evaluation& evaluation);

}  // namespace culvert::cpu
