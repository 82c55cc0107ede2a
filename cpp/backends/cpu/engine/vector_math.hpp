#pragma once

#include "expression/host_loops.hpp"

namespace culvert::cpu {

/// As host_loop, but by the C library's vector form of a function where it has one. Those are within 4 units of the
/// last place, and give an element the same result wherever it lies.
HostLoop fastest_loop(Opcode opcode, Type operand);

}  // namespace culvert::cpu
