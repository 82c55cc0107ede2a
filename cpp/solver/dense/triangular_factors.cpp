// LU, Cholesky and QR as arrays.
#include <culvert/dense.h>

#include <numeric>

#include "solver/backend.hpp"
#include "solver/dense/decompositions.hpp"
#include "solver/dense/elimination.hpp"
#include "solver/dense/scaled_copy.hpp"
#include "solver/dense/survey.hpp"
#include "solver/dense_checks.hpp"
#include "solver/reflections.hpp"

namespace culvert::solver {
namespace {

using blas::Diagonal;
using blas::Triangle;

void write_upper(Operation& op, const View& factors, const View& target) {
    blas::copy_triangle(op, {Triangle::upper, Diagonal::stored}, factors.slice(0, 0, target.rows()), target);
}

// The factors are those of W A C, and W moves with the rows.
void unscale_lu(Operation& op, const Elimination& made, const View& l, const View& u) {
    Lines lowered(made.order.size());
    std::ranges::transform(made.order, lowered.begin(), [&](int64_t row) { return -made.scaling.rows[row]; });
    const Block rows = to_device(op, lowered);
    const View pivot_rows = rows.slice(0, 0, u.rows());
    rescale(op, l, rows.expand(1), pivot_rows, l, -1);
    rescale(op, u, pivot_rows.expand(1), to_device(op, made.scaling.columns), u, -1);
    require_no_overflow(op, u, "u");
}

void factor_by_qr(Operation& op, const View& a, const View& q, const View& r) {
    if (a.size() == 0) return copy(op, identity(op, a.type, q.shape), q);
    Lines scaling = taming(finite_column_maxima(op, a), a.type);
    const bool is_scaled = std::ranges::any_of(scaling, [](double exponent) { return exponent != 0; });
    const Block exponents = is_scaled ? to_device(op, std::move(scaling)) : Block();
    const Block none = is_scaled ? to_device(op, Lines{0.0}) : Block();
    const Block qr = op.allocate(a.type, a.shape, Layout::column_major);
    is_scaled ? rescale(op, a, none, exponents, qr) : copy(op, a, qr);
    const Reflections reflections(op, qr);
    write_upper(op, qr, r);
    if (is_scaled) {
        rescale(op, r, none, exponents, r, -1);
        require_no_overflow(op, r, "r");
    }
    reflections.write_basis(op, qr, q);
}

}  // namespace

void lu_factors(Stream& stream, const Block& a, Result p, Result l, Result u) {
    Operation op(stream);
    declare_dense(op, a);
    const int64_t k = std::min(a.rows(), a.columns());
    p.declare(op, "p", Type::int64, {a.rows()});
    l.declare(op, "l", a.type, {a.rows(), k}, {&p});
    u.declare(op, "u", a.type, {k, a.columns()}, {&p, &l});
    require_room(op, a.type, {a.shape, {a.rows(), k}, {k, a.columns()}});
    // A matrix with no columns takes no room, however many rows it has.
    op.budget().require(16 * static_cast<double>(a.rows()), "the permutation of ", a.rows(), " rows");
    for (const Result* result : {&p, &l, &u}) result->in(op);
    std::vector<int64_t> order;
    if (k > 0) {
        Lines maxima = finite_column_maxima(op, a);
        const Scaling scaling{Lines(a.rows(), 0.0), taming(maxima, a.type)};
        std::ranges::transform(maxima, powers_of_two(scaling.columns), maxima.begin(), std::multiplies{});
        Elimination made = eliminate(op, a, scaling, std::move(maxima));
        blas::copy_triangle(op, {Triangle::lower, Diagonal::unit}, made.lu.slice(1, 0, k), l.in(op));
        write_upper(op, made.lu, u.in(op));
        if (made.is_scaled) unscale_lu(op, made, l.in(op), u.in(op));
        order = std::move(made.order);
    } else {
        order.resize(a.rows());
        std::iota(order.begin(), order.end(), 0);
    }
    upload(op, {order.data(), p.in(op).bytes()}, p.in(op));
}

void cholesky_factor(Stream& stream, const Block& a, const Options& options, Result l) {
    Operation op(stream);
    const auto triangle = triangle_option(options);
    Stack stack(op, a);
    const Shape& shape = stack.outline().shape;
    require_square(shape, "a");
    l.declare(op, "l", a.type, a.shape);
    require_room(op, a.type, {shape, shape});
    const View factors = stack.output(l);
    stack.run(
        Stack::room(a.type, {shape}),
        [&]<class T>(const StackJob<T>& job) {
            return StackedCholesky<T>{job, reading_of(triangle), Stack::grids<T>(factors)};
        },
        [&](int64_t i) { factor_by_cholesky(op, stack.matrices().index(0, i), triangle, factors.index(0, i)); });
}

void factor_by_cholesky(Operation& op, const View& a, std::optional<Triangle> triangle, const View& l) {
    const Block factor = op.allocate(a.type, a.shape, Layout::column_major);
    if (triangle) blas::mirror_triangle(op, *triangle, a, factor);
    const View& whole = triangle ? factor : a;
    Survey survey(op, whole, CULVERT_METHOD_CHOLESKY);
    if (survey.asymmetry) fail_unmirrored(a.type, *survey.asymmetry, CULVERT_NOT_POSITIVE_DEFINITE);
    const Block exponents = to_device(op, balancing_roots(std::move(survey.diagonal)));
    rescale(op, whole, exponents.expand(1), exponents, factor);
    blas::make_diagonal_real(op, factor);
    const int64_t pivot = failed_pivot(op, [&](const View& failure) { op.backend<Routines>().potrf(factor, failure); });
    if (pivot >= 0) fail_pivot(CULVERT_METHOD_CHOLESKY, pivot);
    // A vendor's test of a pivot may let NaN through.
    if (const auto at = find_not_finite(op, factor.diagonal().expand(1))) fail_pivot(CULVERT_METHOD_CHOLESKY, at->row);
    rescale(op, factor, to_device(op, Lines{0.0}), exponents.expand(1), factor, -1);
    blas::copy_triangle(op, {Triangle::lower, Diagonal::stored}, factor, l);
}

void qr_factors(Stream& stream, const Block& a, const Options& options, Result q, Result r) {
    Operation op(stream);
    options.allow({CULVERT_OPTION_FULL});
    Stack stack(op, a);
    const int64_t m = stack.rows();
    const int64_t n = stack.columns();
    const int64_t inner = options.flag(CULVERT_OPTION_FULL, "full") ? m : std::min(m, n);
    require_room(op, a.type, {{m, n}, {m, 2 * inner}, {inner, n}});
    q.declare(op, "q", a.type, stack.of({m, inner}));
    r.declare(op, "r", a.type, stack.of({inner, n}), {&q});
    const View bases = stack.output(q);
    const View uppers = stack.output(r);
    stack.run(
        Stack::room(a.type, {{m, n}, {m, inner}}),
        [&]<class T>(const StackJob<T>& job) {
            return StackedQr<T>{job, static_cast<int>(inner), Stack::grids<T>(bases), Stack::grids<T>(uppers)};
        },
        [&](int64_t i) { factor_by_qr(op, stack.matrices().index(0, i), bases.index(0, i), uppers.index(0, i)); });
}

}  // namespace culvert::solver
