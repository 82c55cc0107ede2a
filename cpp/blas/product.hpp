// What the dense and the sparse products share.
#pragma once

#include "compute/packed_operand.hpp"

namespace culvert::blas {

inline void require_multiplies(const Shape& a, Type type, const View& x) {
    require_vector(x, "x");
    require_same_type(type, "a", x.type, "x");
    require(x.size() == a[1], "a is ", a, " but x has ", x.size(), " elements; it needs one for each column");
}

inline void require_product_type(Type factors, const View& product, const char* name) {
    if (!is_half(factors)) return require_same_type(factors, "a", product.type, name);
    require(product.type == Type::float32, name, " is ", product.type, "; a product of ", factors, " must be float32");
}

inline void require_holds_product(const Shape& a, Type type, const View& y) {
    require_vector(y, "y");
    require_product_type(type, y, "y");
    require(y.size() == a[0], "a is ", a, " but y has ", y.size(), " elements; it needs one for each row");
}

/// Sets y = alpha P + beta y for some product P, through product(alpha, beta, target), a vendor's routine with host
/// coefficients. `usable` says whether that can write `y` as it lies; if not, it gets a packed column-major stand-in.
/// With `empty`, P is zero and it is not called.
template <class F>
void accumulate(Operation& op, const Coefficient& alpha, const Coefficient& beta, const View& y, bool usable,
                bool empty, F&& product) {
    const Type type = y.type;
    if (y.size() == 0) return;
    if (empty || alpha.is(type, 0)) return evaluate(op, weigh(beta, type, y), y);
    if (alpha.on_device == nullptr && beta.on_device == nullptr) {
        const Contents contents = beta.is(type, 0) ? Contents::ignored : Contents::needed;
        return with_output(op, y, usable, contents, [&](const View& target) { product(alpha, beta, target); });
    }
    const Block plain = op.allocate(type, y.shape, Layout::column_major);
    product(Coefficient::of(type, 1), Coefficient::of(type, 0), plain);
    evaluate(op, weigh(alpha, type, plain) + weigh(beta, type, y), y);
}

}  // namespace culvert::blas
