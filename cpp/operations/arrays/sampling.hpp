// Random orders and choices.
#pragma once

#include "random/generator.hpp"
#include "runtime/result.hpp"

namespace culvert::operations {

void permutation(Stream& stream, random::Generator& generator, int64_t count, const Options& options, Result y);
void shuffle(Stream& stream, random::Generator& generator, int axis, const Options& options, const Block& x);

/// `weights` may be null.
void choice(Stream& stream, random::Generator& generator, const Block& x, int64_t count, const Block* weights,
            const Options& options, Result y);

}  // namespace culvert::operations
