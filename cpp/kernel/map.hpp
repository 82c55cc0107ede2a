// Formulas, and the operations along an axis.
#pragma once

#include <culvert/map.h>

#include "blas/reduction.hpp"
#include "core/options.hpp"
#include "core/result.hpp"
#include "kernel/kernel.hpp"

namespace culvert::kernel {

struct Bound {
    std::string_view formula;
    std::string_view names;
    Arguments arguments;
};

Block map(Stream& stream, const Bound& bound, const Options& options);
void map(Stream& stream, const Bound& bound, const Options& options, const Block& result);

Block reduce(Stream& stream, culvert_reduction reduction, const Bound& bound, const Options& options);
void reduce(Stream& stream, culvert_reduction reduction, const Bound& bound, const Options& options,
            const Block& result);
culvert_scalar total(Stream& stream, culvert_reduction reduction, const Bound& bound, const blas::Destination& result);

void take(Stream& stream, const Block& x, const Block& indices, int axis, const Options& options, Result y);
void arange(Stream& stream, Type type, const Shape& shape, const Options& options, Result y);
void cumsum(Stream& stream, const Block& x, int axis, const Options& options, Result y);
void top_k(Stream& stream, const Block& x, int64_t k, int axis, const Options& options, Result values, Result indices);

}  // namespace culvert::kernel
