// The steps on the host, each as a loop over packed values.
#pragma once

#include "core/step.hpp"
#include "core/type.hpp"

namespace culvert {

/// The results overlap no operand.
using StepLoop = void (*)(void* results, const std::array<const void*, 3>& operands, int64_t count);

/// The loop of one of the functions of steps.hpp, whose last operand has a computing type.
StepLoop step_loop(Step step, Type operand);

/// The loop that converts values of a computing type to any type, and holds the results in that one's computing type.
StepLoop conversion_loop(Type from, Type to);

}  // namespace culvert
