// Computing and reducing a user's formula.
#pragma once

#include <culvert/map.h>

#include "blas/reduction.hpp"
#include "handles/options.hpp"
#include "kernel/kernel.hpp"

namespace culvert::operations {

struct Bound {
    std::string_view formula;
    std::string_view names;
    kernel::Arguments arguments;
};

Block map(Stream& stream, const Bound& bound, const Options& options);
void map(Stream& stream, const Bound& bound, const Options& options, const Block& result);

Block reduce(Stream& stream, culvert_reduction reduction, const Bound& bound, const Options& options);
void reduce(Stream& stream, culvert_reduction reduction, const Bound& bound, const Options& options,
            const Block& result);
culvert_scalar total(Stream& stream, culvert_reduction reduction, const Bound& bound, const blas::Destination& result);

}  // namespace culvert::operations
