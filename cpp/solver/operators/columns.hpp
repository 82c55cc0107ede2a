// Vectors that lie in the columns of a matrix.
#pragma once

#include "array/transfer.hpp"
#include "compute/elementwise.hpp"
#include "compute/job.hpp"
#include "solver/operators/size_jobs.hpp"

namespace culvert::solver {

/// Writes the squares of their lengths, in float64.
inline void square_columns(Operation& op, const Expression& x, const View& squares) {
    const Expression size = abs(x).cast(Type::float64);
    reduce(op, Reducer::sum, size * size, squares);
}

/// It waits.
inline HostVector<double> column_lengths(Operation& op, const Expression& x) {
    const Block squares = op.allocate(Type::float64, {x.shape()[1]});
    square_columns(op, x, squares);
    HostVector<double> lengths = to_host<double>(op, squares);
    for (double& length : lengths) length = std::sqrt(length);
    return lengths;
}

/// A packed matrix of real numbers of either sign and of size 1 to 2, which depend on the seed alone.
inline Block noise_like(Operation& op, Type type, const Shape& shape, uint64_t seed) {
    const Block made = op.allocate(Type::float64, shape);
    run_job(op, made.size(), WriteNoise{seed << 44, made.data<double>()});
    return type == made.type ? made : converted(op, made, type);
}

}  // namespace culvert::solver
