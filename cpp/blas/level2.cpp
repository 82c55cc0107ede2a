#include "blas/level2.hpp"

#include "blas/backend.hpp"
#include "blas/product.hpp"

namespace culvert::blas {
namespace {

void declare_factors(Operation& op, const Block& a, const Block& x) {
    require_matrix(op.read(a, "a"), "a");
    require_field(a.type, "a");
    require_multiplies(a.shape, a.type, op.read(x, "x"));
}

void multiply(Operation& op, const Coefficient& alpha, const View& a, const View& x, const Coefficient& beta,
              const View& y) {
    const bool usable = is_plain_vector(y) && !y.overlaps(a) && !y.overlaps(x);
    accumulate(op, alpha, beta, y, usable, a.size() == 0, [&](const auto& scale, const auto& keep, const View& target) {
        const StagedInput matrix(op, a, Matrix::fits(a));
        const StagedInput vector(op, x, is_plain_vector(x));
        op.backend<Routines>().gemv(scale, *matrix, *vector, keep, target);
    });
}

}  // namespace

Block gemv(Stream& stream, const Block& a, const Block& x) {
    Operation op(stream);
    declare_factors(op, a, x);
    Block y = op.allocate(a.type, {a.rows()});
    multiply(op, Coefficient::of(a.type, 1), a, x, Coefficient::of(a.type, 0), y);
    return y;
}

void gemv(Stream& stream, const Scalar& alpha, const Block& a, const Block& x, const Scalar& beta, const Block& y) {
    Operation op(stream);
    declare_factors(op, a, x);
    require_holds_product(a.shape, a.type, op.write(y, "y"));
    const Coefficient scale = op.read(alpha, a.type, "alpha");
    multiply(op, scale, a, x, op.read(beta, a.type, "beta"), y);
}

void subtract_product(Operation& op, const View& a, const View& b, const View& c) {
    if (a.size() == 0 || c.size() == 0) return;
    const Coefficient minus_one = Coefficient::of(a.type, -1);
    const Coefficient one = Coefficient::of(a.type, 1);
    if (c.columns() == 1) return op.backend<Routines>().gemv(minus_one, a, b.index(1, 0), one, c.index(1, 0));
    op.backend<Routines>().gemm(minus_one, a, b, one, c);
}

}  // namespace culvert::blas
