#include "sparse/derive.hpp"

#include "sparse/backend.hpp"
#include "sparse/new_matrix.hpp"

namespace culvert::sparse {

Csr from_dense(Stream& stream, const Block& dense) {
    Operation op(stream);
    op.require_live("a new sparse matrix");
    require_matrix(op.read(dense, "dense"), "dense");
    require_field(dense.type, "dense");
    require_affordable(op.budget(), dense.rows(), dense.columns(), 0, dense.type);
    return dispatch(dense.type, [&]<class T>() {
        const Strided<T> first_row{dense.data<T>(), dense.strides[1], dense.conjugated};
        return build<T>(op, dense.shape,
                        DropZeros<T>{{}, first_row, dense.strides[0], static_cast<Index>(dense.columns())});
    });
}

Csr add(Stream& stream, const Scalar& alpha, const Csr& a, const Scalar& beta, const Csr& b) {
    Operation op(stream);
    declare(op, a, "a");
    declare(op, b, "b");
    require_same_type(a.type(), "a", b.type(), "b");
    require(a.shape == b.shape, "a is ", a.shape, " but b is ", b.shape, "; the shapes must match");
    const Coefficient first = op.read(alpha, a.type(), "alpha");
    const Coefficient second = op.read(beta, a.type(), "beta");
    return dispatch(a.type(), [&]<class T>() {
        return build<T>(op, a.shape,
                        AddRows<T>{{}, number<T>(first), a.as_rows<T>(), number<T>(second), b.as_rows<T>()});
    });
}

Csr multiply(Stream& stream, const Csr& a, const Csr& b) {
    Operation op(stream);
    declare(op, a, "a");
    declare(op, b, "b");
    require_same_type(a.type(), "a", b.type(), "b");
    require(a.columns() == b.rows(), "a is ", a.shape, " but b is ", b.shape, "; the inner sizes must match");
    return multiply(op, a, b);
}

Csr multiply(Operation& op, const Csr& a, const Csr& b) {
    const int64_t products = total_of(op, a.entries(), CountProducts{a.indices.data<Index>(), b.offsets.data<Index>()});
    if (products == 0) return without_entries(op, {a.rows(), b.columns()}, a.type());
    return op.backend<Routines>().multiply(op, a, b, products);
}

Csr transpose(Stream& stream, const Csr& a, bool conjugated) {
    Operation op(stream);
    declare(op, a, "a");
    return in_form(op, a, {true, conjugated});
}

Csr in_form(Operation& op, const Csr& a, Form form) {
    if (!form.transposed)
        return form.conjugated && is_complex(a.type()) ? a.with_values(clone(op, a.values.conjugate())) : a;
    if (a.entries() == 0) return without_entries(op, {a.columns(), a.rows()}, a.type());
    Csr made = op.backend<Routines>().transpose(op, a);
    if (form.conjugated) copy(op, made.values.conjugate(), made.values);
    return made;
}

}  // namespace culvert::sparse
