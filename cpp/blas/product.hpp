// What the dense and the sparse product with a vector share.
#pragma once

#include "core/staged.hpp"

namespace culvert::blas {

inline void require_multiplies(const Shape& a, Type type, const View& x) {
    require_vector(x, "x");
    require_same_type(type, "a", x.type, "x");
    require(x.size() == a[1], "a is ", a, " but x has ", x.size(), " elements; it needs one for each column");
}

inline void require_holds_product(const Shape& a, Type type, const View& y) {
    require_vector(y, "y");
    require_same_type(type, "a", y.type, "y");
    require(y.size() == a[0], "a is ", a, " but y has ", y.size(), " elements; it needs one for each row");
}

/// Sets y = alpha A x + beta y, through product(alpha, beta, target), a vendor's routine with host coefficients.
/// `usable` says whether that routine can write `y` as it lies. With `empty`, A x is zero and it is not called.
template <class F>
void accumulate(Operation& op, const Coefficient& alpha, const Coefficient& beta, const View& y, bool usable,
                bool empty, F&& product) {
    const Type type = y.type;
    if (y.size() == 0) return;
    if (!empty && alpha.on_device == nullptr && beta.on_device == nullptr) {
        const Contents contents = beta.is_zero(type) ? Contents::ignored : Contents::needed;
        return with_output(op, y, usable, contents, [&](const View& target) { product(alpha, beta, target); });
    }
    const Expression kept = Expression(beta, type).then(Step::weigh, y);
    if (empty) return evaluate(op, kept, y);
    const Block plain = op.allocate(type, y.shape);
    product(Coefficient::of(type, 1), Coefficient::of(type, 0), plain);
    evaluate(op, Expression(alpha, type).then(Step::weigh, plain) + kept, y);
}

}  // namespace culvert::blas
