// Singular values and eigenvalues, and least squares by the first.
#include <culvert/dense.h>

#include "blas/gemm.hpp"
#include "solver/backend.hpp"
#include "solver/decompositions.hpp"
#include "solver/dense_checks.hpp"
#include "solver/working_copy.hpp"

namespace culvert::solver {
namespace {

template <class F>
void converge(Operation& op, const char* what, F routine) {
    if (failed_pivot(op, routine) >= 0)
        fail(CULVERT_NOT_CONVERGED, "the iteration for the ", what, " did not converge");
}

// The SVD of a tall or square matrix that is not empty. A tall one is first reduced to the R of its QR, so that the
// iteration only ever sees a square.
class TallSvd {
public:
    TallSvd(Operation& op, const View& a, bool with_vectors)
        : op_(op), qr_(working_copy(op, a)), n_(a.columns()), values_(op.allocate(real_type(a.type), {n_})) {
        Block square = qr_;
        if (a.rows() > n_) {
            tau_ = op.allocate(a.type, {n_});
            op.backend<Routines>().geqrf(qr_, tau_);
            square = op.allocate(a.type, {n_, n_}, Layout::column_major);
            blas::copy_triangle(op, {blas::Triangle::upper, blas::Diagonal::stored}, qr_.slice(0, 0, n_), square);
        }
        if (with_vectors) vectors_ = op.allocate(a.type, {n_, n_, 2}, Layout::column_major);
        converge(op, "singular values", [&](const View& failure) {
            op.backend<Routines>().gesvd(square, values_, with_vectors ? &vectors_ : nullptr, failure);
        });
    }

    void write_values(const View& s) const { qr_.unscale(op_, values_, s); }
    [[nodiscard]] View vh() const { return vectors_.index(2, 1); }

    /// With n columns, or as many as the matrix has rows.
    [[nodiscard]] Block u(int64_t columns) const {
        Block u = identity(op_, qr_.type, {qr_.rows(), columns});
        copy(op_, vectors_.index(2, 0), u.slice(0, 0, n_).slice(1, 0, n_));
        if (tau_.owner) op_.backend<Routines>().unmqr(qr_, tau_, false, u);
        return u;
    }

    /// The singular values above a share of the largest.
    [[nodiscard]] int64_t rank(double tolerance) const {
        const Lines sizes = to_lines(op_, values_, values_.shape);
        return std::ranges::count_if(sizes, [&](double size) { return size > tolerance * sizes.front(); });
    }

    /// Divides each of the leading rows of a matrix by its singular value.
    void divide_rows(const View& x) const {
        evaluate(op_, Expression(x) / values_.slice(0, 0, x.rows()).expand(1) * std::ldexp(1.0, qr_.exponent), x);
    }

private:
    Operation& op_;
    WorkingCopy qr_;
    int64_t n_;
    Block values_;
    Block tau_;
    Block vectors_;
};

// The SVD of a wide matrix is that of its adjoint, with the two sets of vectors exchanged.
View as_tall(const View& a) { return a.rows() < a.columns() ? a.adjoint() : a; }

// The host's LAPACK counts its workspace in 32 bits. It would find that out only after the copies, and a tall
// matrix's whole QR.
void require_workspace(const Operation& op, int64_t n, int64_t largest, const char* what) {
    if (op.device().is_host() && n > largest) {
        fail(CULVERT_UNSUPPORTED, "the matrix's smaller size is ", n, ", past the limit of ", largest, " for ", what,
             " on the CPU");
    }
}

constexpr int64_t largest_with_singular_vectors = 20723;  // (5n + 8)n elements.
constexpr int64_t largest_with_eigenvectors = 32766;      // 1 + 6n + 2n².

void require_svd_room(const Operation& op, const View& a, int64_t u_columns) {
    const Shape tall = as_tall(a).shape;
    if (u_columns > 0) require_workspace(op, tall[1], largest_with_singular_vectors, "singular vectors");
    require_room(op, a.type, {a.shape, {tall[0], 2 * u_columns}, {tall[1], 4 * tall[1]}});
}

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
    const WorkingCopy matrix = hermitian_copy(op, a, triangle, CULVERT_INVALID_ARGUMENT);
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
    const TallSvd parts(op, tall, true);
    copy(op, parts.u(left.columns()), left);
    copy(op, parts.vh(), right);
    parts.write_values(s.in(op));
}

void svd_values(Stream& stream, const Block& a, Result s) {
    Operation op(stream);
    declare_dense(op, a);
    require_svd_room(op, a, 0);
    s.declare(op, "s", real_type(a.type), {std::min(a.rows(), a.columns())});
    if (s.in(op).size() > 0) TallSvd(op, as_tall(a), false).write_values(s.in(op));
}

void eigh(Stream& stream, const Block& a, const Options& options, Result values, Result vectors) {
    eigen(stream, a, options, values, &vectors);
}

void eigh_values(Stream& stream, const Block& a, const Options& options, Result values) {
    eigen(stream, a, options, values, nullptr);
}

int64_t least_squares(Stream& stream, const Block& a, const Block& b, const Options& options, Result x) {
    Operation op(stream);
    options.allow({CULVERT_OPTION_RANK_TOLERANCE});
    declare_dense(op, a);
    const View tall = as_tall(a);
    const double tolerance = options.real(CULVERT_OPTION_RANK_TOLERANCE, "rank tolerance",
                                          epsilon(a.type) * static_cast<double>(tall.rows()));
    x.declare(op, "x", a.type, solution_shape(a.type, a.shape, op.read(b, "b")));
    require_svd_room(op, a, tall.columns());
    if (a.size() == 0) {
        clear(op, x.in(op));
        return 0;
    }
    const TallSvd parts(op, tall, true);
    const int64_t rank = parts.rank(tolerance);
    const Block u = parts.u(tall.columns());
    const View v = parts.vh().adjoint();
    const bool wide = a.rows() < a.columns();
    const View sides = as_columns(b);
    const Block weights = op.allocate(a.type, {rank, sides.columns()}, Layout::column_major);
    blas::gemm(op, (wide ? v : u).slice(1, 0, rank).adjoint(), sides, weights);
    parts.divide_rows(weights);
    blas::gemm(op, (wide ? u : v).slice(1, 0, rank), weights, as_columns(x.in(op)));
    return rank;
}

}  // namespace culvert::solver
