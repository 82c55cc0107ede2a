// Scaling rows and columns by powers of two. The powers are kept as exponents, so that they have any size.
#pragma once

#include "array/transfer.hpp"
#include "solver/scaling_jobs.hpp"

namespace culvert::solver {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// One number for each row or column.
using Lines = HostVector<double>;

/// Entry (i, j) is multiplied by two to the power rows[i] + columns[j].
struct Scaling {
    Lines rows;
    Lines columns;
};

/// A Scaling as two float64 vectors on the device.
struct Exponents {
    Exponents() = default;
    Exponents(Operation& op, const Scaling& scaling)
        : rows(to_device(op, scaling.rows)), columns(to_device(op, scaling.columns)) {}

    Block rows;
    Block columns;
};

/// A matrix as jobs see it.
template <class T>
Grid<T> grid_of(const View& a) {
    return {a.data<T>(), a.strides[0], a.strides[1], a.conjugated};
}

/// The exponents that bring sizes into [1, 2). That of zero is 0.
Lines balancing(Lines sizes);

/// The exponents that, on both sides, bring a matrix's diagonal to about 1.
Lines balancing_roots(Lines diagonal);

Lines powers_of_two(Lines exponents);

/// The largest exponent less the smallest.
double spread(const Lines& exponents);

/// The spread of the exponents of those sizes that are not zero.
double spread_of_sizes(const Lines& sizes);

/// target = source × 2^(first + sign × second), for matrices. The exponents are float64, and repeat as in a formula.
/// One that is not finite counts as 0. The target may be the source itself.
void rescale(Operation& op, const View& source, const View& first, const View& second, const View& target,
             int sign = 1);

/// For each column of a matrix, the exponent that brings its largest entry between 2^lowest and 2^highest, once the
/// rows are scaled by their own exponents.
Block column_shifts(Operation& op, const View& a, const View& row_exponents, double lowest, double highest);

}  // namespace culvert::solver
