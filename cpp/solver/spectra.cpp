// Singular values and eigenvalues.
#include <culvert/dense.h>

#include "solver/backend.hpp"
#include "solver/decompositions.hpp"
#include "solver/dense_checks.hpp"
#include "solver/tall_svd.hpp"

namespace culvert::solver {
namespace {

constexpr int64_t largest_with_eigenvectors = 32766;  // 1 + 6n + 2n² elements.

void eigen(Stream& stream, const Block& a, const Options& options, Result values, Result* vectors) {
    Operation op(stream);
    const auto triangle = triangle_option(options);
    declare_dense(op, a);
    require_square(a.shape, "a");
    values.declare(op, "values", real_type(a.type), {a.rows()});
    if (vectors != nullptr) vectors->declare(op, "vectors", a.type, a.shape, {&values});
    if (vectors != nullptr) require_workspace(op, a.rows(), largest_with_eigenvectors, "eigenvectors");
    require_room(op, a.type, {a.shape, {a.rows(), (vectors != nullptr ? 3 : 1) * a.rows()}});
    if (vectors != nullptr) vectors->in(op);
    if (values.in(op).size() == 0) return;
    const WorkingCopy matrix = hermitian_copy(op, a, triangle);
    const Block scaled = op.allocate(real_type(a.type), {a.rows()});
    converge(op, "eigenvalues",
             [&](const View& failure) { op.backend<Routines>().heevd(matrix, scaled, vectors != nullptr, failure); });
    matrix.unscale(op, scaled, values.in(op));
    if (vectors != nullptr) copy(op, matrix, vectors->in(op));
}

}  // namespace

void svd(Stream& stream, const Block& a, const Options& options, Result u, Result s, Result vh) {
    Operation op(stream);
    options.allow({CULVERT_OPTION_FULL});
    const bool full = options.flag(CULVERT_OPTION_FULL, "full");
    declare_dense(op, a);
    const View tall = as_tall(a);
    const int64_t k = tall.columns();
    require_svd_room(op, a, full ? tall.rows() : k);
    u.declare(op, "u", a.type, {a.rows(), full ? a.rows() : k});
    s.declare(op, "s", real_type(a.type), {k}, {&u});
    vh.declare(op, "vh", a.type, {full ? a.columns() : k, a.columns()}, {&u, &s});
    const bool wide = a.rows() < a.columns();
    const View left = wide ? vh.in(op).adjoint() : u.in(op);
    const View right = wide ? u.in(op).adjoint() : vh.in(op);
    if (s.in(op).size() == 0) return copy(op, identity(op, a.type, left.shape), left);
    const TallSvd parts(op, working_copy(op, tall), true);
    copy(op, parts.u(left.columns()), left);
    copy(op, parts.vh(), right);
    parts.write_values(s.in(op));
}

void svd_values(Stream& stream, const Block& a, Result s) {
    Operation op(stream);
    declare_dense(op, a);
    require_svd_room(op, a, 0);
    s.declare(op, "s", real_type(a.type), {std::min(a.rows(), a.columns())});
    if (s.in(op).size() > 0) TallSvd(op, working_copy(op, as_tall(a)), false).write_values(s.in(op));
}

void eigh(Stream& stream, const Block& a, const Options& options, Result values, Result vectors) {
    eigen(stream, a, options, values, &vectors);
}

void eigh_values(Stream& stream, const Block& a, const Options& options, Result values) {
    eigen(stream, a, options, values, nullptr);
}

}  // namespace culvert::solver
