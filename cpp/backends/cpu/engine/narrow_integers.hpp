// A program's integers have 64 bits. Where every one of them provably fits in 16 or 32, the CPU holds them so, which
// gives the same values with more to a vector.
#pragma once

#include "compute/evaluation.hpp"
#include "expression/host_loops.hpp"

namespace culvert::cpu {

/// int16, int32 or no_type.
Type narrow_holder(const Evaluation& plan);

/// The loop of an instruction that takes or gives integers, with those in a holder. Its last operand has `operand`.
HostLoop narrow_loop(const Instruction& instruction, Type operand, Type holder);

/// As convert(), in a form that compilers make vectors of.
template <class To, class From>
To convert_plainly(From x) {
    if constexpr (is_integer_v<To> && is_integer_v<From>) {
        return static_cast<To>(std::clamp(x, convert<From>(lowest_integer<To>), convert<From>(highest_integer<To>)));
    } else {
        return convert<To>(x);
    }
}

}  // namespace culvert::cpu
