// The eigenvalues and eigenvectors of a Hermitian matrix.
#include "solver/backend.hpp"
#include "solver/dense/decompositions.hpp"
#include "solver/dense/scaled_copy.hpp"
#include "solver/dense_checks.hpp"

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
    const ScaledCopy matrix = hermitian_copy(op, a, triangle);
    const Block scaled = op.allocate(real_type(a.type), {a.rows()});
    converge(op, "eigenvalues",
             [&](const View& failure) { op.backend<Routines>().heevd(matrix, scaled, vectors != nullptr, failure); });
    matrix.unscale(op, scaled, values.in(op));
    if (vectors != nullptr) copy(op, matrix, vectors->in(op));
}

}  // namespace

void eigh(Stream& stream, const Block& a, const Options& options, Result values, Result vectors) {
    eigen(stream, a, options, values, &vectors);
}

void eigh_values(Stream& stream, const Block& a, const Options& options, Result values) {
    eigen(stream, a, options, values, nullptr);
}

}  // namespace culvert::solver
