#include "solver/spectrum/pencil.hpp"

#include <culvert/iterative.h>

#include "solver/operators/columns.hpp"

namespace culvert::solver::spectrum {

Widened::Widened(Operation& op, const Operator& given, const char* name) : applied(given), given_type(given.type) {
    if (const sparse::Csr* matrix = given.as_sparse()) {
        const Balanced balanced = balance(op, in_type(op, *matrix, double_of(given.type)), name);
        applied = Operator(balanced);
        exponent = balanced.exponent;
        lightest = balanced.lightest > 0 ? balanced.lightest : 1;
        return;
    }
    const Block image = op.allocate(given.type, {given.rows(), 1});
    given.apply(op, noise_like(op, given.type, {given.columns(), 1}, 0), image);
    const double largest = reduce_to_host(op, Reducer::maximum, abs(image), Type::float64);
    require(std::isfinite(largest), name, " has NaN or infinity, or gives them");
    if (std::abs(balancing_exponent(largest, Type::float64)) > 16)
        exponent = balancing_exponent(largest, Type::float64);
    factor = std::ldexp(1.0, exponent);
}

Map Widened::map(Operation& op) const {
    return [&op, *this](const View& x, const View& y) {
        applied.apply(op, x, y);
        if (factor != 1) evaluate(op, Expression(y) * factor, y);
    };
}

Block estimate_row_sums(Operation& op, const Map& map, Type type, int64_t rows) {
    const Block sums = op.allocate(Type::float64, {rows});
    const Block images = image_of(op, map, noise_like(op, type, {rows, 4}, 0));
    reduce(op, Reducer::maximum, abs(images), sums.expand(1));
    evaluate(op, maximum(sums, std::max(total_of(op, rows, FindExtremes{sums.data<double>()}).smallest, DBL_MIN)),
             sums);
    return sums;
}

double tolerance_of(const Options& options, Type type) {
    return options.real(CULVERT_OPTION_TOLERANCE, "tolerance", real_type(type) == Type::float32 ? 1e-4 : 1e-8);
}

int64_t step_limit_of(const Options& options) {
    return options.get(CULVERT_OPTION_STEP_LIMIT, "step limit", INT64_MAX, 1000);
}

void require_converged(const Found& found, const Pencil& pencil, int64_t steps, int64_t limit) {
    if (found.has_converged) return;
    Error error(
        CULVERT_NOT_CONVERGED,
        text("the search did not converge, ", steps == limit ? "and reached its step limit" : "because it has stalled",
             ": after ", steps, steps == 1 ? " step " : " steps ", found.standing.settled, " of ", pencil.count,
             " values are found, and the worst relative residual is ", found.standing.residual,
             ", above the tolerance of ", pencil.tolerance),
        steps);
    error.residual = found.standing.residual;
    throw Error(error);
}

}  // namespace culvert::solver::spectrum
