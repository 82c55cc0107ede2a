#include "blas/symmetric.hpp"

#include "blas/product.hpp"

namespace culvert::blas {
namespace {

bool is_usable(const View& b) { return b.rank() == 1 ? is_plain_vector(b) : Matrix::is_column_major(b); }

void multiply(Operation& op, Symmetry symmetry, Side side, Triangle triangle, Coefficient alpha, View a, View b,
              Coefficient beta, View c) {
    if (c.size() == 0) return;
    if (c.rank() == 2 && !is_usable(c)) {
        side = opposite(side);
        triangle = opposite(triangle);
        for (View* view : {&a, &b, &c}) *view = view->transpose();
    }
    // The other triangle of the mirror image is the same matrix.
    if (std::abs(a.strides[0]) > std::abs(a.strides[1])) {
        a = symmetry == Symmetry::hermitian ? a.adjoint() : a.transpose();
        triangle = opposite(triangle);
    }
    // Conjugating both sides of the equation copies the vectors in place of the matrix.
    if (a.conjugated && c.rank() == 1 && alpha.on_device == nullptr && beta.on_device == nullptr) {
        for (View* view : {&a, &b, &c}) *view = view->conjugate();
        alpha = alpha.conjugate(a.type);
        beta = beta.conjugate(a.type);
    }
    const bool usable = is_usable(c) && !c.overlaps(a) && !c.overlaps(b);
    accumulate(op, alpha, beta, c, usable, false, [&](const auto& scale, const auto& keep, const View& target) {
        const PackedInput square(op, a, is_usable(a));
        const PackedInput other(op, b, is_usable(b));
        op.backend<Routines>().symm(symmetry, side, triangle, scale, *square, *other, keep, target);
    });
}

void update(Operation& op, Symmetry symmetry, Triangle triangle, const Coefficient& alpha, const View& a,
            const Coefficient& beta, const View& c, Type scalars) {
    const auto run = [&](const Coefficient& scale, const Coefficient& keep, const View& target) {
        const bool mirrored = Matrix::is_column_major(symmetry == Symmetry::hermitian ? a.adjoint() : a.transpose());
        const PackedInput factor(op, a, is_usable(a) || mirrored);
        op.backend<Routines>().syrk(symmetry, triangle, scale, *factor, keep, target);
    };
    const bool empty = a.size() == 0 || alpha.is(scalars, 0);
    if (!empty && alpha.on_device == nullptr && beta.on_device == nullptr) {
        return with_output(op, c, is_usable(c) && !c.overlaps(a), Contents::needed,
                           [&](const View& target) { run(alpha, beta, target); });
    }
    const Block product = op.allocate(c.type, c.shape, Layout::column_major);
    clear(op, product);
    if (!empty) run(Coefficient::of(scalars, 1), Coefficient::of(scalars, 0), product);
    const Block own = triangle_mask(op, c.shape, {triangle, Diagonal::stored});
    const Block other = triangle_mask(op, c.shape, {opposite(triangle), Diagonal::unit});
    evaluate(op, where(own, weigh(alpha, scalars, product) + weigh(beta, scalars, c)) + where(other, c), c);
    if (symmetry == Symmetry::hermitian) make_diagonal_real(op, c);
}

// A Hermitian result needs real coefficients. On the device they may be of either type: the real part is read.
Coefficient read_real(Operation& op, const Scalar& scalar, Type type, const char* name, View& storage) {
    if (scalar.array == nullptr || !is_complex(scalar.array->type)) return op.read(scalar, real_type(type), name);
    storage = op.read(scalar, type, name).on_device->part(false);
    return {.element = {}, .on_device = &storage};
}

}  // namespace

void symv(Stream& stream, Symmetry symmetry, Triangle triangle, const Scalar& alpha, const Block& a, const Block& x,
          const Scalar& beta, const Block& y) {
    Operation op(stream);
    require_vector(op.read(x, "x"), "x");
    require_square_multiplies(Side::left, op.read(a, "a"), x, "x");
    require_holds_product(a.shape, a.type, op.write(y, "y"));
    const Coefficient scale = op.read(alpha, a.type, "alpha");
    multiply(op, symmetry, Side::left, triangle, scale, a, x, op.read(beta, a.type, "beta"), y);
}

void symm(Stream& stream, Symmetry symmetry, Side side, Triangle triangle, const Scalar& alpha, const Block& a,
          const Block& b, const Scalar& beta, const Block& c) {
    Operation op(stream);
    require_matrix(op.read(b, "b"), "b");
    require_square_multiplies(side, op.read(a, "a"), b, "b");
    require_same_type(a.type, "a", c.type, "c");
    require_shape(op.write(c, "c"), "c", b.shape);
    const Coefficient scale = op.read(alpha, a.type, "alpha");
    multiply(op, symmetry, side, triangle, scale, a, b, op.read(beta, a.type, "beta"), c);
}

void syrk(Stream& stream, Symmetry symmetry, Triangle triangle, const Scalar& alpha, const Block& a, const Scalar& beta,
          const Block& c) {
    Operation op(stream);
    require_matrix(op.read(a, "a"), "a");
    require_field(a.type, "a");
    require_same_type(a.type, "a", c.type, "c");
    require_shape(op.write(c, "c"), "c", {a.rows(), a.rows()});
    const bool hermitian = symmetry == Symmetry::hermitian;
    std::array<View, 2> parts;
    const Coefficient scale =
        hermitian ? read_real(op, alpha, a.type, "alpha", parts[0]) : op.read(alpha, a.type, "alpha");
    const Coefficient keep = hermitian ? read_real(op, beta, a.type, "beta", parts[1]) : op.read(beta, a.type, "beta");
    const Type scalars = hermitian ? real_type(a.type) : a.type;
    if (c.size() == 0) return;
    if (is_usable(c)) return update(op, symmetry, triangle, scale, a, keep, c, scalars);
    update(op, symmetry, opposite(triangle), scale, hermitian ? a.conjugate() : View(a), keep, c.transpose(), scalars);
}

}  // namespace culvert::blas
