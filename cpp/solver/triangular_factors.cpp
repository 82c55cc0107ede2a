// LU, Cholesky and QR as arrays, and what follows from them at once.
#include <culvert/dense.h>

#include <numbers>
#include <numeric>

#include "solver/backend.hpp"
#include "solver/decompositions.hpp"
#include "solver/dense_checks.hpp"
#include "solver/factorization.hpp"
#include "solver/working_copy.hpp"

namespace culvert::solver {
namespace {

using blas::Diagonal;
using blas::Triangle;

// A zero pivot is no failure here: the factors exist all the same.
Block eliminate(Operation& op, const View& a) {
    Routines& lapack = op.backend<Routines>();
    Block pivots = op.allocate(lapack.pivot_type(), {std::min(a.rows(), a.columns())});
    lapack.getrf(a, pivots, op.allocate(Type::int32, {}));
    return pivots;
}

// Calls exchange(i, j) for each exchange of two rows.
template <class F>
void for_each_exchange(Operation& op, const View& pivots, F exchange) {
    dispatch_among<int32_t, int64_t>(pivots.type, [&]<class I>() {
        for (int64_t i = 0; const int64_t partner : to_host<I>(op, pivots)) {
            if (partner - 1 != i) exchange(i, partner - 1);
            ++i;
        }
    });
}

void write_upper(Operation& op, const WorkingCopy& factors, const View& target) {
    const Block mask = blas::triangle_mask(op, target.shape, {Triangle::upper, Diagonal::stored});
    factors.unscale(op, where(mask, factors.slice(0, 0, target.rows())), target);
}

int exponent_of(Complex<double> x) {
    return x == Complex<double>{} ? 0 : std::ilogb(std::max(std::fabs(x.re), std::fabs(x.im)));
}

culvert_scalar to_number(Complex<double> x, Type type) {
    return is_complex(type) ? culvert_complex(x.re, x.im) : culvert_real(x.re);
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
    std::vector<int64_t> order(a.rows());
    std::iota(order.begin(), order.end(), 0);
    if (k > 0) {
        const WorkingCopy lu = working_copy(op, a);
        const Block pivots = eliminate(op, lu);
        blas::copy_triangle(op, {Triangle::lower, Diagonal::unit}, lu.slice(1, 0, k), l.in(op));
        write_upper(op, lu, u.in(op));
        for_each_exchange(op, pivots, [&](int64_t i, int64_t j) { std::swap(order[i], order[j]); });
    }
    upload(op, {order.data(), p.in(op).bytes()}, p.in(op));
}

void cholesky_factor(Stream& stream, const Block& a, const Options& options, Result l) {
    Operation op(stream);
    const auto triangle = triangle_option(options);
    declare_dense(op, a);
    require_square(a.shape, "a");
    l.declare(op, "l", a.type, a.shape);
    require_room(op, a.type, {a.shape, a.shape});
    if (l.in(op).size() == 0) return;
    WorkingCopy factor = hermitian_copy(op, a, triangle, CULVERT_NOT_POSITIVE_DEFINITE);
    const int64_t pivot = failed_pivot(op, [&](const View& failure) { op.backend<Routines>().potrf(factor, failure); });
    if (pivot >= 0) fail_pivot(CULVERT_METHOD_CHOLESKY, pivot);
    factor.exponent /= 2;
    factor.unscale(op, where(blas::triangle_mask(op, a.shape, {Triangle::lower, Diagonal::stored}), factor), l.in(op));
}

void qr_factors(Stream& stream, const Block& a, const Options& options, Result q, Result r) {
    Operation op(stream);
    options.allow({CULVERT_OPTION_FULL});
    declare_dense(op, a);
    const int64_t k = std::min(a.rows(), a.columns());
    const int64_t inner = options.flag(CULVERT_OPTION_FULL, "full") ? a.rows() : k;
    require_room(op, a.type, {a.shape, {a.rows(), 2 * inner}, {inner, a.columns()}});
    q.declare(op, "q", a.type, {a.rows(), inner});
    r.declare(op, "r", a.type, {inner, a.columns()}, {&q});
    for (const Result* result : {&q, &r}) result->in(op);
    const Block basis = identity(op, a.type, {a.rows(), inner});
    if (k > 0) {
        const WorkingCopy qr = working_copy(op, a);
        const Block tau = op.allocate(a.type, {k});
        op.backend<Routines>().geqrf(qr, tau);
        op.backend<Routines>().unmqr(qr.slice(1, 0, k), tau, false, basis);
        write_upper(op, qr, r.in(op));
    }
    copy(op, basis, q.in(op));
}

void inverse(Stream& stream, const Block& a, Result inverse) {
    Operation op(stream);
    declare_dense(op, a);
    require_square(a.shape, "a");
    inverse.declare(op, "inverse", a.type, a.shape);
    require_room(op, a.type, {a.shape, {a.rows(), 4 * a.rows()}});
    const std::unique_ptr<Factored> factored = factor(op, a, CULVERT_METHOD_AUTO, 0);
    solve(op, *factored, identity(op, a.type, a.shape), inverse.in(op));
}

Determinant determinant(Stream& stream, const Block& a) {
    Operation op(stream);
    declare_dense(op, a);
    require_square(a.shape, "a");
    require_room(op, a.type, {a.shape});
    Determinant result{a.type};
    if (a.size() == 0) return result;

    // Each row is scaled on its own, so that rows of very different sizes keep their precision.
    Lines factors = finite_row_maxima(op, a);
    for (double& factor : factors) {
        const int exponent = balancing_exponent(factor, a.type);
        factor = std::ldexp(1.0, exponent);
        result.exponent -= exponent;
    }
    const Block lu = op.allocate(a.type, a.shape, Layout::column_major);
    evaluate(op, Expression(a) * upload_factors(op, factors, a.type).expand(1), lu);
    for_each_exchange(op, eliminate(op, lu), [&](int64_t, int64_t) { result.fraction = -result.fraction; });
    dispatch(a.type, [&]<class T>() {
        for (const T pivot : to_host<T>(op, lu.diagonal())) {
            const auto value = convert<Complex<double>>(pivot);
            const Complex<double> product = result.fraction * shifted(value, -exponent_of(value));
            result.fraction = shifted(product, -exponent_of(product));
            result.exponent += exponent_of(value) + exponent_of(product);
        }
    });
    // Adding zero turns a negative zero into a plain one.
    result.fraction += {};
    return result;
}

culvert_scalar Determinant::value() const {
    return to_number(shifted(fraction, static_cast<int>(std::clamp<int64_t>(exponent, -4000, 4000))), type);
}

culvert_scalar Determinant::sign() const {
    return to_number(fraction == Complex<double>{} ? fraction : fraction / magnitude(fraction), type);
}

double Determinant::logarithm() const {
    return std::log(magnitude(fraction)) + static_cast<double>(exponent) * std::numbers::ln2;
}

}  // namespace culvert::solver
