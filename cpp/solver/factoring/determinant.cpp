#include "compute/elementwise.hpp"
#include "solver/direct/analysis.hpp"
#include "solver/factoring/factoring.hpp"

namespace culvert::solver {
namespace {

// In epsilons. Stable factors of a large indefinite matrix come near it.
constexpr double most_error = 4096;

// The backward error of one solve without refinement, in epsilons.
double error_of(Operation& op, const Factored& f, const ScaledMatrix& matrix) {
    Lines signs(f.shape[0]);
    for (size_t i = 0; i < signs.size(); ++i) signs[i] = noise(i);
    const Block b = converted(op, to_device(op, signs).expand(1), f.type, Layout::column_major);
    const Block r = clone(op, b, Layout::column_major);
    const Block y = op.allocate(f.type, b.shape, Layout::column_major);
    const Block terms = op.allocate(real_type(f.type), b.shape, Layout::column_major);
    f.factors->solve(op, r, y, false);
    residual(op, matrix, b, y, r, &terms);
    const auto largest = [&](const View& v) { return reduce_to_host(op, Reducer::maximum, abs(v), Type::float64); };
    return largest(r) / largest(terms) / epsilon(f.type);
}

}  // namespace

Determinant determinant_of(Operation& op, const Factored& f) {
    if (!f.factors) return {f.type};
    Determinant found{f.type};
    if (f.matrix && f.method != CULVERT_METHOD_QR && !f.delicate && error_of(op, f, *f.matrix) > most_error) {
        Analysis analysis;
        const auto* dense = std::get_if<Block>(&*f.matrix);
        found = determinant_of(op, dense != nullptr
                                       ? *factor(op, *dense, f.method, 0)
                                       : *factor(op, std::get<sparse::Csr>(*f.matrix), analysis, f.method, 0, nullptr));
    } else {
        found = f.factors->determinant(op);
    }
    const Expression exponents = Expression(f.exponents.rows) + f.exponents.columns;
    found.exponent -= static_cast<int64_t>(reduce_to_host(op, Reducer::sum, exponents, Type::float64));
    return found;
}

}  // namespace culvert::solver
