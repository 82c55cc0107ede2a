#include "blas/level1.hpp"

#include "blas/backend.hpp"

namespace culvert::blas {
namespace {

void require_field_vector(const View& x, const char* name) {
    require_vector(x, name);
    require_field(x.type, name);
}

void require_pair(const View& x, const View& y) {
    require_field_vector(x, "x");
    require_vector(y, "y");
    require_same_type(x.type, "x", y.type, "y");
    require(x.size() == y.size(), "x has ", x.size(), " elements but y has ", y.size(), "; the lengths must match");
}

// Whether a vendor's routine can read a coefficient while it writes an output.
bool is_plain(const Coefficient& alpha, const View& output) {
    return alpha.on_device == nullptr || (!alpha.on_device->conjugated && !alpha.on_device->overlaps(output));
}

[[gnu::noinline]] void scale_any_view(Operation& op, const Coefficient& factor, const View& x) {
    evaluate(op, Expression(factor, x.type) * x, x);
}

}  // namespace

// Flattened, because for a short vector the call is all of the cost.
[[gnu::flatten]] void scal(Stream& stream, const Scalar& alpha, const Block& x) {
    Operation op(stream);
    require_field_vector(op.write(x, "x"), "x");
    const Coefficient factor = op.read(alpha, x.type, "alpha");
    if (is_plain_vector(x) && is_plain(factor, x)) return op.backend<Routines>().scal(factor, x);
    scale_any_view(op, factor, x);
}

void axpy(Stream& stream, const Scalar& alpha, const Block& x, const Block& y) {
    Operation op(stream);
    require_pair(op.read(x, "x"), op.write(y, "y"));
    const Coefficient factor = op.read(alpha, x.type, "alpha");
    if (x.size() == 0 || factor.is_zero(x.type)) return;
    if (is_plain_vector(x) && is_plain_vector(y) && !x.overlaps(y) && is_plain(factor, y)) {
        return op.backend<Routines>().axpy(factor, x, y);
    }
    evaluate(op, Expression(factor, x.type) * x + y, y);
}

culvert_scalar dot(Stream& stream, const Block& x, const Block& y, const Destination& result) {
    Operation op(stream);
    require_pair(op.read(x, "x"), op.read(y, "y"));
    return deliver(op, x.type, result, [&](const View& target) {
        if (x.size() == 0) return clear(op, target);
        const View& first = y.conjugated ? y : x;
        const View& second = y.conjugated ? x : y;
        const StagedInput left(op, first, is_forward(first));
        const StagedInput right(op, second, is_plain_vector(second));
        op.backend<Routines>().dot(*left, *right, target);
    });
}

culvert_scalar nrm2(Stream& stream, const Block& x, const Destination& result) {
    Operation op(stream);
    require_field_vector(op.read(x, "x"), "x");
    return deliver(op, real_type(x.type), result, [&](const View& target) { nrm2(op, x, target); });
}

void nrm2(Operation& op, const View& x, const View& result) {
    if (x.size() == 0) return clear(op, result);
    View forward = is_forward(x) ? x : x.slice(0, x.size() - 1, -1, -1);
    forward.conjugated = false;
    op.backend<Routines>().nrm2(forward, result);
}

}  // namespace culvert::blas
