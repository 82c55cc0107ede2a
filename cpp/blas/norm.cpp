#include "blas/norm.hpp"

#include "base/enumeration.hpp"
#include "blas/level1.hpp"

namespace culvert::blas {

void require_norm(culvert_norm kind) {
    require(enumerations::norm.has(kind), "norm is ", kind, ", which names no norm");
}

culvert_scalar norm(Stream& stream, const Block& a, culvert_norm kind, const Destination& result) {
    Operation op(stream);
    require_norm(kind);
    require_field(op.read(a, "a").type, "a");
    require(a.rank() == 1 || a.rank() == 2, "a has shape ", a.shape, "; it must be a vector or a matrix");
    return deliver(op, real_type(a.type), result, [&](const View& target) { norm(op, a, kind, target); });
}

void norm(Operation& op, const View& a, culvert_norm kind, const View& result) {
    const bool vector = a.rank() == 1;
    if (kind == CULVERT_NORM_FROBENIUS) {
        if (vector) return nrm2(op, a, result);
        const PackedInput packed(op, a, a.is_packed() || a.is_packed(Layout::column_major));
        return nrm2(op, ((*packed).is_packed() ? *packed : (*packed).transpose()).reshape({a.size()}), result);
    }
    if (vector || kind == CULVERT_NORM_MAX) {
        return reduce(op, kind == CULVERT_NORM_ONE ? Reducer::sum : Reducer::maximum, abs(a), result);
    }
    const Block sums = op.allocate(result.type, kind == CULVERT_NORM_ONE ? Shape{1, a.columns()} : Shape{a.rows(), 1});
    reduce(op, Reducer::sum, abs(a), sums);
    reduce(op, Reducer::maximum, sums, result);
}

}  // namespace culvert::blas
