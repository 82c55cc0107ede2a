#include <numeric>

#include "solver/dense/decompositions.hpp"
#include "solver/dense/elimination.hpp"
#include "solver/dense/scaled_copy.hpp"
#include "solver/dense_checks.hpp"
#include "solver/factoring/equilibration.hpp"
#include "solver/scaling_jobs.hpp"

namespace culvert::solver {
namespace {

struct Product {
    Determinant determinant;
    double least_pivot = 1;
};

// The scaling brings every column to about 1.
Product multiply_pivots(Operation& op, const View& a, const Scaling& scaling) {
    const Elimination made = eliminate(op, a, scaling, Lines(a.columns(), 1.0));
    Product product{{a.type, {made.is_odd ? -1.0 : 1.0, 0}}};
    Determinant& result = product.determinant;
    for (const Lines* exponents : {&made.scaling.rows, &made.scaling.columns})
        result.exponent -= static_cast<int64_t>(std::reduce(exponents->begin(), exponents->end()));
    dispatch(a.type, [&]<class T>() {
        for (const T pivot : to_host<T>(op, made.lu.diagonal())) {
            const auto value = convert<Complex<double>>(pivot);
            result.multiply(value);
            product.least_pivot = std::min(product.least_pivot, size_of_parts(value));
        }
    });
    return product;
}

Determinant determinant_of(Operation& op, const View& a) {
    if (a.size() == 0) return {a.type};

    Scaling plain{balancing(finite_row_maxima(op, a)), {}};
    plain.columns = balancing(column_maxima(op, a, powers_of_two(plain.rows)));
    const Product first = multiply_pivots(op, a, plain);
    // A small pivot is what is left of a cancellation, which a poor scaling may have caused.
    const bool is_even = spread(plain.rows) + spread(plain.columns) <= even_spread;
    if (first.least_pivot > (is_even ? std::sqrt(epsilon(a.type)) : 0x1p-6)) return first.determinant;
    const Levels levels = levels_of(op, a);
    const std::optional<Scaling> matched = matched_scaling(levels, geometric_scaling(levels).columns, Watchers(op));
    return matched ? multiply_pivots(op, a, *matched).determinant : Determinant{a.type, {0, 0}};
}

}  // namespace

Determinant determinant(Stream& stream, const Block& a) {
    Operation op(stream);
    require(a.rank() <= 2, "a has shape ", a.shape, "; for a stack of matrices, ask for their determinants");
    declare_dense(op, a);
    require_square(a.shape, "a");
    require_room(op, a.type, {a.shape});
    return determinant_of(op, a);
}

void determinants(Stream& stream, const Block& a, const Options& options, Result value, Result logarithm) {
    Operation op(stream);
    options.allow({});
    Stack stack(op, a);
    const Shape& shape = stack.outline().shape;
    require_square(shape, "a");
    require_room(op, a.type, {shape});
    value.declare(op, "y", a.type, stack.of({}));
    logarithm.declare(op, "logarithm", real_type(a.type), stack.of({}));
    const View values = stack.output(value).expand(1);
    const View logarithms = logarithm.wanted() ? stack.output(logarithm).expand(1) : View{};
    if (shape[0] == 0) {
        fill(op, Coefficient::of(a.type, 1), values);
        if (logarithm.wanted()) clear(op, logarithms);
        return;
    }
    stack.run(
        Stack::room(double_of(a.type), {shape}),
        [&]<class T>(const StackJob<T>& job) {
            return StackedDeterminant<T>{job, Stack::grids<T>(values), Stack::grids<Real<T>>(logarithms)};
        },
        [&](int64_t i) {
            const Determinant found = determinant_of(op, stack.matrices().index(0, i));
            evaluate(op, Expression(logarithm.wanted() ? found.sign() : found.value(), Source::bound_numbers),
                     values.index(0, i));
            if (logarithm.wanted()) evaluate(op, found.logarithm(), logarithms.index(0, i));
        });
}

}  // namespace culvert::solver
