#include "solver/dense/tall_svd.hpp"

#include "blas/gemm.hpp"
#include "log/log.hpp"
#include "solver/backend.hpp"
#include "solver/dense_checks.hpp"

namespace culvert::solver {
namespace {

constexpr int64_t largest_with_singular_vectors = 20723;  // (5n + 8)n elements.

}  // namespace

TallSvd::TallSvd(Operation& op, ScaledCopy a, bool with_vectors)
    : op_(op), qr_(std::move(a)), n_(qr_.columns()), values_(op.allocate(real_type(qr_.type), {n_})) {
    Block square = qr_;
    if (qr_.rows() > n_) {
        q_.emplace(op, qr_);
        square = op.allocate(qr_.type, {n_, n_}, Layout::column_major);
        blas::copy_triangle(op, {blas::Triangle::upper, blas::Diagonal::stored}, qr_.slice(0, 0, n_), square);
    }
    const Block sums = op.allocate(qr_.type, {n_, 1});
    if (with_vectors) {
        vectors_ = op.allocate(qr_.type, {n_, n_, 2}, Layout::column_major);
        reduce(op, Reducer::sum, square, sums);
        const bool has_room = op.budget().allows(16 * static_cast<double>(square.bytes()));
        if (has_room && op.backend<Routines>().try_quick_svd(op, square, values_, vectors_)) {
            if (row_sum_error(sums) <= 16 * epsilon(qr_.type) * std::sqrt(static_cast<double>(n_))) return;
            logs::debug("The polar SVD of a ", qr_.shape, " matrix was not accurate, so the usual method takes over");
        }
    }
    converge(op, "singular values", [&](const View& failure) {
        op.backend<Routines>().gesvd(square, values_, with_vectors ? &vectors_ : nullptr, failure);
    });
    // Some releases of cuSOLVER report success with wrong vectors once their workspace passes 2³¹ elements.
    if (with_vectors && !(row_sum_error(sums) <= std::max(0.01, 64 * epsilon(qr_.type) * static_cast<double>(n_))))
        fail(CULVERT_NOT_CONVERGED, "the singular vectors of this ", qr_.shape, " matrix do not multiply back to it");
}

// How far the factors' product is from the matrix's row sums, against the largest singular value.
double TallSvd::row_sum_error(const View& sums) const {
    const Block weights = op_.allocate(qr_.type, {1, n_});
    const Block found = op_.allocate(qr_.type, {n_, 1});
    reduce(op_, Reducer::sum, Expression(vh().transpose()) * values_, weights);
    reduce(op_, Reducer::sum, Expression(vectors_.index(2, 0)) * weights, found);
    const Expression gaps = abs(Expression(found) - sums) / (Expression(values_.slice(0, 0, 1)) + 0x1p-100);
    return reduce_to_host(op_, Reducer::maximum, gaps, Type::float64);
}

Block TallSvd::u(int64_t columns) const {
    Block u = identity(op_, qr_.type, {qr_.rows(), columns});
    copy(op_, vectors_.index(2, 0), u.slice(0, 0, n_).slice(1, 0, n_));
    if (q_) q_->apply(op_, qr_, false, u);
    return u;
}

Lines TallSvd::leading_values(double tolerance) const {
    Lines shares = to_lines(op_, values_, values_.shape);
    const double largest = shares.front();
    std::erase_if(shares, [&](double size) { return size <= tolerance * largest; });
    for (double& share : shares) share /= largest;
    return shares;
}

void TallSvd::solve(int64_t rank, bool adjoint, const View& b, const View& x) const {
    const View u = vectors_.index(2, 0).slice(1, 0, rank);
    const View v = vh().adjoint().slice(1, 0, rank);
    const Block long_side = op_.allocate(b.type, {qr_.rows(), b.columns()}, Layout::column_major);
    const View top = long_side.slice(0, 0, n_);
    const Block weights = op_.allocate(b.type, {rank, b.columns()}, Layout::column_major);
    adjoint ? clear(op_, long_side) : copy(op_, b, long_side);
    if (q_ && !adjoint) q_->apply(op_, qr_, true, long_side);
    blas::gemm(op_, (adjoint ? v : u).adjoint(), adjoint ? b : top, weights);
    evaluate(op_, Expression(weights) / values_.slice(0, 0, rank).expand(1) * std::ldexp(1.0, qr_.exponent), weights);
    blas::gemm(op_, adjoint ? u : v, weights, adjoint ? top : x);
    if (q_ && adjoint) q_->apply(op_, qr_, false, long_side);
    if (adjoint) copy(op_, long_side, x);
}

void require_svd_room(const Operation& op, const View& a, int64_t u_columns) {
    const Shape tall = as_tall(a).shape;
    if (u_columns > 0) require_workspace(op, tall[1], largest_with_singular_vectors, "singular vectors");
    require_room(op, a.type, {a.shape, {tall[0], 2 * u_columns}, {tall[1], 4 * tall[1]}});
}

}  // namespace culvert::solver
