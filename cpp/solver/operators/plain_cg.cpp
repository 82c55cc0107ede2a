#include "solver/operators/plain_cg.hpp"

#include "compute/elementwise.hpp"
#include "solver/operators/passes.hpp"
#include "sparse/algebra.hpp"

namespace culvert::solver {

PlainSolve plain_cg(Operation& op, const sparse::Csr& a, const Approximation& preconditioner, const View& b,
                    double tolerance, int64_t most_steps) {
    const auto inner = [&](const View& x, const Expression& y) {
        return reduce_to_host(op, Reducer::sum, (y * x.conjugate()).then(Opcode::real), Type::float64);
    };
    const Block diagonal = op.allocate(b.type, b.shape);
    sparse::diagonal(op, a, diagonal.index(1, 0));
    const Block r = clone(op, b);
    const Block p = op.allocate(b.type, b.shape);
    const Block q = op.allocate(b.type, b.shape);
    PlainSolve made{PlainSolve::End::unfinished, 0, op.allocate(b.type, b.shape)};
    clear(op, made.x);
    const auto squares = [&] { return inner(r, where(abs(diagonal), Expression(r) / abs(diagonal))); };
    const double goal = tolerance * tolerance * squares();
    for (double last = 0; !(squares() <= goal); ++made.steps) {
        if (made.steps == most_steps) return made;
        preconditioner.apply(op, r, q);
        const double rho = inner(r, q);
        made.steps == 0 ? copy(op, q, p) : evaluate(op, Expression(p) * (rho / last) + q, p);
        multiply_rows(op, a, p, q);
        const double curvature = inner(p, q);
        if (!(rho > 0) || !(curvature > 0)) return {PlainSolve::End::indefinite, made.steps, made.x};
        evaluate(op, Expression(p) * (rho / curvature) + made.x, made.x);
        evaluate(op, Expression(r) - Expression(q) * (rho / curvature), r);
        last = rho;
    }
    made.end = PlainSolve::End::converged;
    return made;
}

}  // namespace culvert::solver
