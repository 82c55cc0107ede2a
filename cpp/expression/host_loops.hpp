// The opcodes on the host, each as a loop over packed values.
#pragma once

#include "base/type.hpp"
#include "expression/opcode.hpp"

namespace culvert {

/// The results overlap no operand.
using HostLoop = void (*)(void* results, const std::array<const void*, 3>& operands, int64_t count);

/// The loop of one of the functions of scalar_functions.hpp, whose last operand has a computing type.
HostLoop host_loop(Opcode opcode, Type operand);

/// The loop that converts values of a computing type to any type, and holds the results in that one's computing type.
HostLoop conversion_loop(Type from, Type to);

}  // namespace culvert
