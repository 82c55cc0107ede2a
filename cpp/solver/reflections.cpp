#include "solver/reflections.hpp"

#include "blas/triangle.hpp"
#include "solver/backend.hpp"

namespace culvert::solver {
namespace {

using blas::Diagonal;
using blas::Triangle;

// Each stack has at most an eighth of the rows that it came from.
int64_t block_height(Operation& op, int64_t columns) {
    return std::max(op.backend<Routines>().qr_block_rows(), 8 * columns);
}

// The leading rows of each block, with the blocks along a new first axis.
View tops(View matrix, int64_t blocks, int64_t height, int64_t rows) {
    matrix.shape = {blocks, rows, matrix.columns()};
    matrix.strides = {height, 1, matrix.strides[1]};
    return matrix;
}

int64_t addressable_columns(const View& matrix) {
    return std::clamp<int64_t>(INT32_MAX / blas::Matrix(matrix).leading, 1, 1 << 18);
}

}  // namespace

void reflect(Operation& op, const View& a, const View& tau, bool adjoint, const View& c) {
    if (c.size() == 0) return;
    // cuSOLVER's workspace also grows with the reflectors.
    const int64_t width = std::min<int64_t>(addressable_columns(a), 2048);
    const int64_t panels = divide_up(a.columns(), width);
    const int64_t sides = addressable_columns(c);
    for (int64_t turn = 0; turn < panels; ++turn) {
        const int64_t first = (adjoint ? turn : panels - 1 - turn) * width;
        const int64_t end = std::min(first + width, a.columns());
        for (int64_t side = 0; side < c.columns(); side += sides) {
            op.backend<Routines>().unmqr(
                a.slice(0, first, a.rows()).slice(1, first, end), tau.slice(0, first, end), adjoint,
                c.slice(0, first, c.rows()).slice(1, side, std::min(side + sides, c.columns())));
        }
    }
}

bool Reflections::splits(Operation& op, const Shape& shape) { return shape[0] >= 2 * block_height(op, shape[1]); }

Reflections::Reflections(Operation& op, const View& a) : height_(block_height(op, a.columns())) {
    const int64_t n = std::min(a.rows(), a.columns());
    const int64_t blocks = std::max<int64_t>(a.rows() / height_, 1);
    const View narrow = a.slice(1, 0, n);
    taus_ = op.allocate(a.type, {n, blocks}, Layout::column_major);
    for (int64_t i = 0; i < blocks; ++i) op.backend<Routines>().geqrf(part(narrow, i), taus_.index(1, i));
    reflect(op, narrow, taus_.index(1, 0), true, a.slice(1, n, a.columns()));
    if (blocks == 1) return;

    const Block upper = blas::triangle_mask(op, {n, n}, {Triangle::upper, Diagonal::stored});
    const Block below = blas::triangle_mask(op, {n, n}, {Triangle::lower, Diagonal::unit});
    stack_ = op.allocate(a.type, {blocks * n, n}, Layout::column_major);
    evaluate(op, where(upper, tops(a, blocks, height_, n)), tops(stack_, blocks, n, n));
    above_ = std::make_unique<Reflections>(op, stack_);
    evaluate(op, where(upper, stack_.slice(0, 0, n)) + where(below, a.slice(0, 0, n)), a.slice(0, 0, n));
}

void Reflections::apply(Operation& op, const View& a, bool adjoint, const View& c) const {
    const int64_t n = taus_.rows();
    const int64_t blocks = taus_.columns();
    const auto apply_above = [&] {
        const Block stacked = op.allocate(c.type, {blocks * n, c.columns()}, Layout::column_major);
        copy(op, tops(c, blocks, height_, n), tops(stacked, blocks, n, n));
        above_->apply(op, stack_, adjoint, stacked);
        copy(op, tops(stacked, blocks, n, n), tops(c, blocks, height_, n));
    };
    if (above_ && !adjoint) apply_above();
    for (int64_t i = 0; i < blocks; ++i) reflect(op, part(a.slice(1, 0, n), i), taus_.index(1, i), adjoint, part(c, i));
    if (above_ && adjoint) apply_above();
}

void Reflections::write_basis(Operation& op, const View& a, const View& q) const {
    // LAPACK's own routine spares the work on the identity's zeros, but counts its workspace in 32 bits.
    if (!above_ && q.shape == a.shape && a.size() <= 1 << 28) {
        op.backend<Routines>().ungqr(a, taus_);
        return copy(op, a, q);
    }
    const Block basis = op.allocate(q.type, q.shape, Layout::column_major);
    clear(op, basis);
    fill(op, Coefficient::of(q.type, 1), basis.diagonal());
    apply(op, a, false, basis);
    copy(op, basis, q);
}

std::vector<Block> Reflections::blocks() const {
    if (!above_) return {taus_};
    std::vector<Block> all = above_->blocks();
    all.insert(all.end(), {taus_, stack_});
    return all;
}

View Reflections::part(const View& matrix, int64_t index) const {
    return matrix.slice(0, index * height_, index + 1 < taus_.columns() ? (index + 1) * height_ : matrix.rows());
}

}  // namespace culvert::solver
