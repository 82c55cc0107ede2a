// Solving with a factorization: scale, solve, refine, and undo the scaling.
#include <cmath>
#include <limits>

#include "blas/level2.hpp"
#include "core/elementwise.hpp"
#include "solver/factorization.hpp"
#include "sparse/algebra.hpp"

namespace culvert::solver {
namespace {

void declare(Operation& op, const Factored& f) {
    if (f.factors) {
        f.factors->declare(op);
        op.read(f.row_factors, "factorization");
        op.read(f.column_factors, "factorization");
    }
    if (f.matrix) {
        const auto* dense = std::get_if<Block>(&*f.matrix);
        dense != nullptr ? void(op.read(*dense, "factorization"))
                         : std::get<sparse::Csr>(*f.matrix).read(op, "factorization");
    }
}

// The worst of ‖r‖ / (‖A‖ ‖y‖ + ‖b‖) over the columns, in the infinity norm.
double backward_error(Operation& op, double matrix_norm, const View& residual, const View& y, const View& b) {
    const int64_t sides = b.columns();
    const Block maxima = op.allocate(Type::float64, {3, sides});
    int64_t row = 0;
    for (const View* part : {&residual, &y, &b}) reduce(op, Reducer::maximum, abs(*part), maxima.index(0, row++));
    const HostVector<double> sizes = to_host<double>(op, maxima);
    double worst = 0;
    for (int64_t j = 0; j < sides; ++j) {
        const double error = sizes[j] / (matrix_norm * sizes[sides + j] + sizes[2 * sides + j]);
        if (error > worst) worst = error;
    }
    return worst;
}

// Stops at rounding level, or once a step fails to halve the error, as it must where no exact solution exists.
void refine(Operation& op, const Factored& f, const ScaledMatrix& matrix, const View& b, const View& y) {
    const Block residual = op.allocate(f.type, b.shape, Layout::column_major);
    const Block correction = op.allocate(f.type, y.shape, Layout::column_major);
    double previous = std::numeric_limits<double>::infinity();
    for (int64_t step = 0; step < f.refinement_steps; ++step) {
        copy(op, b, residual);
        if (const auto* dense = std::get_if<Block>(&matrix)) {
            blas::subtract_product(op, *dense, y, residual);
        } else {
            sparse::subtract_product(op, std::get<sparse::Csr>(matrix), y, residual);
        }
        const double error = backward_error(op, f.infinity_norm, residual, y, b);
        if (error <= epsilon(f.type) / 2 || error > previous / 2 || (step > 0 && error <= 2 * epsilon(f.type))) return;
        previous = error;
        f.factors->solve(op, residual, correction, false);
        evaluate(op, Expression(y) + correction, y);
    }
}

}  // namespace

void solve(Operation& op, const Factored& f, const View& b, const View& x) {
    if (!f.factors || x.size() == 0) return clear(op, x);
    const View sides = as_columns(b);
    const View solutions = as_columns(x);
    const Block scaled = op.allocate(f.type, sides.shape, Layout::column_major);
    const Block y = op.allocate(f.type, solutions.shape, Layout::column_major);
    evaluate(op, Expression(sides) * f.row_factors.expand(1), scaled);
    f.factors->solve(op, f.matrix ? clone(op, scaled, Layout::column_major) : scaled, y, false);
    if (f.matrix) refine(op, f, *f.matrix, scaled, y);
    evaluate(op, Expression(y) * f.column_factors.expand(1), solutions);
}

void solve(Stream& stream, const Factorization& factorization, const Block& b, Result x) {
    const std::shared_ptr<const Factored> factored = factorization.current();
    Operation op(stream);
    op.require_live("a solve");
    op.require_device(factorization.device(), "factorization");
    declare(op, *factored);
    x.declare(op, "x", factored->type, solution_shape(factored->type, factored->shape, op.read(b, "b")));
    solve(op, *factored, b, x.in(op));
}

}  // namespace culvert::solver
