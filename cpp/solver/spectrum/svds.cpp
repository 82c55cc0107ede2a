// The largest singular values of a are the largest eigenvalues of [0 a; aᴴ 0]. Those of aᴴ a would lose the small ones.
#include "blas/gemm.hpp"
#include "solver/backend.hpp"
#include "solver/dense_checks.hpp"
#include "solver/operators/columns.hpp"
#include "solver/spectrum/pencil.hpp"
#include "solver/spectrum/spectrum.hpp"

namespace culvert::solver::spectrum {
namespace {

// Orthonormal columns, as many as the given ones, that span them. For a value of zero, any will do that those lack.
Block completed(Operation& op, const View& given) {
    const int64_t count = given.columns();
    Subspace space(op, given.type, given.rows(), count, [&](const View& x, const View& y) { copy(op, x, y); }, {});
    space.extend(clone(op, given));
    for (uint64_t seed = 1; space.size() < count; ++seed) {
        if (seed == 12) fail(CULVERT_NOT_CONVERGED, "the singular vectors could not be completed");
        space.extend(noise_like(op, given.type, {given.rows(), count - space.size()}, seed));
    }
    return clone(op, space.vectors(0, count));
}

struct Sided {
    Block applied(const Map& map, const View& x, int64_t rows) const {
        const Block y = op.allocate(x.type, {rows, x.columns()});
        map(x, y);
        return y;
    }

    // The best triplets within the two halves of the eigenvectors.
    void write_triplets(const View& found, const View& u, const View& s, const View& vh) const {
        const int64_t count = found.columns();
        const Block left = completed(op, found.slice(0, 0, u.rows()));
        const Block right = completed(op, found.slice(0, u.rows(), found.rows()));
        const Block small = op.allocate(found.type, {count, count}, Layout::column_major);
        const Block turns = op.allocate(found.type, {count, count, 2}, Layout::column_major);
        const Block values = op.allocate(Type::float64, {count});
        blas::gemm(op, left.adjoint(), applied(forward, right, u.rows()), small);
        converge(op, "singular values",
                 [&](const View& failure) { op.backend<Routines>().gesvd(small, values, &turns, failure); });
        evaluate(op, Expression(values) * unit, s);
        require_no_overflow(op, s, "a singular value");
        for (const auto& [basis, turn, result] :
             {std::tuple(left, turns.index(2, 0), u), {right, turns.index(2, 1).adjoint(), vh.adjoint()}}) {
            const Block turned = op.allocate(found.type, basis.shape);
            blas::gemm(op, basis, turn, turned);
            copy(op, turned, result);
        }
    }

    // They are those of the triplets as they are once rounded.
    void write_residuals(const View& u, const View& s, const View& vh, const View& residuals) const {
        const Block left = converted(op, u, double_of(u.type));
        const Block right = converted(op, vh.adjoint(), left.type);
        const Expression values = Expression(s).cast(Type::float64) / unit;
        const Block squares = op.allocate(Type::float64, {2, s.size()});
        square_columns(op, Expression(applied(forward, right, left.rows())) - Expression(left) * values,
                       squares.index(0, 0));
        square_columns(op, Expression(applied(backward, left, right.rows())) - Expression(right) * values,
                       squares.index(0, 1));
        evaluate(op, maximum(squares.index(0, 0), squares.index(0, 1)).then(Opcode::sqrt) * unit, residuals);
    }

    Operation& op;
    Map forward;
    Map backward;
    double unit;  // The caller's matrix is the maps' times this.
};

}  // namespace

int64_t svds(Stream& stream, const Operator& a, int64_t count, const Options& options, Result u, Result s, Result vh,
             Result residuals) {
    options.allow({CULVERT_OPTION_TOLERANCE, CULVERT_OPTION_STEP_LIMIT});
    const double tolerance = tolerance_of(options, a.type);
    const int64_t limit = step_limit_of(options);
    const int64_t rows = a.rows();
    const int64_t most = std::min(rows, a.columns());
    require(count >= 0 && count <= most, "count is ", count, " but a is ", a.shape, "; it must be from 0 to ", most);
    Operation op(stream);
    op.require_live("a search for singular values");
    a.declare(op, "a");
    u.declare(op, "u", a.type, {rows, count});
    s.declare(op, "s", real_type(a.type), {count});
    vh.declare(op, "vh", a.type, {count, a.columns()});
    residuals.declare(op, "residuals", real_type(a.type), {count});
    for (const Result* result : {&u, &s, &vh, &residuals}) result->in(op);
    if (count == 0) return 0;

    const Widened forward(op, a, "a");
    Widened backward = forward;
    backward.applied = forward.applied.adjoint(op, "a");
    const Sided sided{op, forward.map(op), backward.map(op), std::ldexp(1.0, -forward.exponent)};
    const Map both = [&](const View& x, const View& y) {
        sided.forward(x.slice(0, rows, x.rows()), y.slice(0, 0, rows));
        sided.backward(x.slice(0, 0, rows), y.slice(0, rows, y.rows()));
    };
    // Each half has only a part of an eigenvector's length.
    const Pencil pencil{.type = double_of(a.type),
                        .rows = rows + a.columns(),
                        .a = both,
                        .row_sums = estimate_row_sums(op, both, double_of(a.type), rows + a.columns()),
                        .epsilon = forward.rounding(),
                        .count = count,
                        .tolerance = tolerance / 2,
                        .is_absolute = true,
                        .key = std::identity{}};
    int64_t steps = 0;
    const Found found = search(op, pencil, lanczos(op, pencil, {}), {}, steps, limit);
    require_converged(found, pencil, steps, limit);
    sided.write_triplets(found.vectors, u.in(op), s.in(op), vh.in(op));
    sided.write_residuals(u.in(op), s.in(op), vh.in(op), residuals.in(op));
    const double worst = reduce_to_host(op, Reducer::maximum, residuals.in(op), Type::float64);
    const double largest = reduce_to_host(op, Reducer::maximum, s.in(op), Type::float64);
    if (!(worst <= std::max(tolerance, 4096 * epsilon(a.type)) * largest)) {
        fail_at(steps, CULVERT_NOT_CONVERGED, "the singular vectors did not converge: the worst residual is ",
                worst / largest, " of the largest value, above the tolerance of ", tolerance,
                "; check that the adjoint is the operator's own");
    }
    return steps;
}

}  // namespace culvert::solver::spectrum
