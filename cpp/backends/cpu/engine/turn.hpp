// Transposing small tiles in the processor's vectors.
#pragma once

#include "base/type.hpp"

namespace culvert::cpu {

/// to[i × to_pitch + j] = from[j × from_pitch + i], for so many values of i and j. It only moves bits.
void turn(Type type, const void* from, int64_t from_pitch, void* to, int64_t to_pitch, int64_t rows, int64_t columns);

}  // namespace culvert::cpu
