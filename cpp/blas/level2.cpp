#include "blas/level2.hpp"

#include "blas/backend.hpp"
#include "blas/gemm.hpp"
#include "blas/product.hpp"

namespace culvert::blas {
namespace {

void declare_factors(Operation& op, const Block& a, const Block& x) {
    require_matrix(op.read(a, "a"), "a");
    require_floating(a.type, "a");
    require_multiplies(a.shape, a.type, op.read(x, "x"));
}

void multiply(Operation& op, const Coefficient& alpha, const View& a, const View& x, const Coefficient& beta,
              const View& y) {
    if (is_half(a.type)) return gemm(op, alpha, a, x.expand(1), beta, y.expand(1));
    const bool usable = is_plain_vector(y) && !y.overlaps(a) && !y.overlaps(x);
    accumulate(op, alpha, beta, y, usable, a.size() == 0, [&](const auto& scale, const auto& keep, const View& target) {
        const PackedInput matrix(op, a, Matrix::fits(a));
        const PackedInput vector(op, x, is_plain_vector(x));
        op.backend<Routines>().gemv(scale, *matrix, *vector, keep, target);
    });
}

}  // namespace

Block gemv(Stream& stream, const Block& a, const Block& x) {
    Operation op(stream);
    declare_factors(op, a, x);
    Block y = op.allocate(sum_type(a.type), {a.rows()});
    multiply(op, Coefficient::of(y.type, 1), a, x, Coefficient::of(y.type, 0), y);
    return y;
}

void gemv(Stream& stream, const Scalar& alpha, const Block& a, const Block& x, const Scalar& beta, const Block& y) {
    Operation op(stream);
    declare_factors(op, a, x);
    require_holds_product(a.shape, a.type, op.write(y, "y"));
    const Coefficient scale = op.read(alpha, y.type, "alpha");
    multiply(op, scale, a, x, op.read(beta, y.type, "beta"), y);
}

void ger(Stream& stream, const Scalar& alpha, const Block& x, const Block& y, const Block& a) {
    Operation op(stream);
    require_vector(op.read(x, "x"), "x");
    require_vector(op.read(y, "y"), "y");
    require_field(x.type, "x");
    require_same_type(x.type, "x", y.type, "y");
    require_same_type(x.type, "x", a.type, "a");
    require_shape(op.write(a, "a"), "a", {x.size(), y.size()});
    gemm(op, op.read(alpha, a.type, "alpha"), x.expand(1), y.expand(0), Coefficient::of(a.type, 1), a);
}

void subtract_product(Operation& op, const View& a, const View& b, const View& c) {
    if (a.size() == 0 || c.size() == 0) return;
    const Coefficient minus_one = Coefficient::of(a.type, -1);
    const Coefficient one = Coefficient::of(a.type, 1);
    if (c.columns() == 1) return op.backend<Routines>().gemv(minus_one, a, b.index(1, 0), one, c.index(1, 0));
    op.backend<Routines>().gemm(minus_one, a, b, one, c, Precision::full);
}

}  // namespace culvert::blas
