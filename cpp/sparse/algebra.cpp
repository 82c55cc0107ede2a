#include "sparse/algebra.hpp"

#include "blas/norm.hpp"
#include "blas/product.hpp"
#include "sparse/backend.hpp"

namespace culvert::sparse {
namespace {

void multiply(Operation& op, const Coefficient& alpha, const Csr& a, const View& x, const Coefficient& beta,
              const View& y) {
    const bool usable = y.is_packed() && !y.overlaps(x);
    const bool empty = a.entries() == 0 || alpha.is_zero(a.type());
    blas::accumulate(op, alpha, beta, y, usable, empty, [&](const auto& scale, const auto& keep, const View& target) {
        const StagedInput vector(op, x, x.is_packed());
        op.backend<Routines>().multiply(scale, a, false, *vector, keep, target);
    });
}

void to_dense(Operation& op, const Csr& a, const View& dense) {
    if (a.entries() == 0) return clear(op, dense);
    if (dense.is_packed()) return op.backend<Routines>().to_dense(a, dense);
    const Block packed = op.allocate(dense.type, dense.shape);
    op.backend<Routines>().to_dense(a, packed);
    copy(op, packed, dense);
}

}  // namespace

Block multiply(Stream& stream, const Csr& a, const Block& x) {
    Operation op(stream);
    a.read(op, "a");
    blas::require_multiplies(a.shape, a.type(), op.read(x, "x"));
    Block y = op.allocate(a.type(), {a.rows()});
    multiply(op, Coefficient::of(a.type(), 1), a, x, Coefficient::of(a.type(), 0), y);
    return y;
}

void multiply(Stream& stream, const Scalar& alpha, const Csr& a, const Block& x, const Scalar& beta, const Block& y) {
    Operation op(stream);
    a.read(op, "a");
    blas::require_multiplies(a.shape, a.type(), op.read(x, "x"));
    blas::require_holds_product(a.shape, a.type(), op.write(y, "y"));
    const Coefficient scale = op.read(alpha, a.type(), "alpha");
    multiply(op, scale, a, x, op.read(beta, a.type(), "beta"), y);
}

void subtract_product(Operation& op, const Csr& a, const View& b, const View& c) {
    for (int64_t j = 0; j < b.columns(); ++j) {
        multiply(op, Coefficient::of(a.type(), -1), a, b.index(1, j), Coefficient::of(a.type(), 1), c.index(1, j));
    }
}

culvert_scalar norm(Stream& stream, const Csr& a, culvert_norm kind, const blas::Destination& result) {
    Operation op(stream);
    blas::require_norm(kind);
    a.read(op, "a");
    return blas::deliver(op, real_type(a.type()), result, [&](const View& target) { norm(op, a, kind, target); });
}

void norm(Operation& op, const Csr& a, culvert_norm kind, const View& result) {
    if (a.entries() == 0 || kind == CULVERT_NORM_FROBENIUS || kind == CULVERT_NORM_MAX) {
        return blas::norm(op, a.values, kind, result);
    }
    // The sums of magnitudes are the product of the magnitudes with ones.
    const Type real = result.type;
    const bool by_column = kind == CULVERT_NORM_ONE;
    const Csr magnitudes{a.shape, a.offsets, a.indices, op.allocate(real, a.values.shape)};
    const Block ones = op.allocate(real, {by_column ? a.rows() : a.columns()});
    const Block sums = op.allocate(real, {by_column ? a.columns() : a.rows()});
    evaluate(op, abs(a.values), magnitudes.values);
    fill(op, Coefficient::of(real, 1), ones);
    op.backend<Routines>().multiply(Coefficient::of(real, 1), magnitudes, by_column, ones, {}, sums);
    reduce(op, Reducer::maximum, sums, result);
}

void require_affordable_dense(const Budget& budget, int64_t rows, int64_t columns, Type type) {
    budget.require(static_cast<double>(rows) * static_cast<double>(columns) * static_cast<double>(size_of(type)),
                   "a dense ", rows, "×", columns, " matrix");
}

Block to_dense(Stream& stream, const Csr& a) {
    Operation op(stream);
    a.read(op, "a");
    require_affordable_dense(op.budget(), a.rows(), a.columns(), a.type());
    Block dense = op.allocate(a.type(), a.shape);
    to_dense(op, a, dense);
    return dense;
}

void to_dense(Stream& stream, const Csr& a, const Block& dense) {
    Operation op(stream);
    a.read(op, "a");
    require_same_type(a.type(), "a", dense.type, "dense");
    require_shape(dense, "dense", a.shape);
    to_dense(op, a, op.write(dense, "dense"));
}

}  // namespace culvert::sparse
