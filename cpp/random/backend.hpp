#pragma once

#include <culvert/random.h>

#include "runtime/operation.hpp"

namespace culvert::random {

struct Distribution {
    enum class Kind : uint8_t { uniform, normal, log_normal, poisson, integers, bits };

    Kind kind;
    double mean = 0;
    double deviation = 0;
    uint64_t lowest = 0;  // As two's complement.
    uint64_t highest = 0;
};

/// A vendor's generator.
class Sequence {
public:
    Sequence() = default;
    Sequence(const Sequence&) = delete;
    Sequence& operator=(const Sequence&) = delete;
    virtual ~Sequence() = default;

    /// Writes the values from an offset on to a packed vector: bits to a 32-bit one, and uniform, normal or log-normal
    /// values to a float32 or float64 one.
    virtual void fill(Operation& op, const Distribution& distribution, uint64_t offset, const View& target) = 0;
};

/// What a back end fills for the generators other than Philox, which needs none.
class Routines : public Extension {
public:
    static constexpr culvert_library library = CULVERT_LIBRARY_RANDOM;

    virtual std::unique_ptr<Sequence> open(culvert_generator generator, uint64_t seed, int64_t dimensions) = 0;
};

}  // namespace culvert::random
