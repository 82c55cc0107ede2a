// The singular value decomposition.
#include <culvert/dense.h>

#include "solver/dense/decompositions.hpp"
#include "solver/dense/tall_svd.hpp"

namespace culvert::solver {

void svd(Stream& stream, const Block& a, const Options& options, Result u, Result s, Result vh) {
    Operation op(stream);
    options.allow({CULVERT_OPTION_FULL});
    const bool full = options.flag(CULVERT_OPTION_FULL, "full");
    declare_dense(op, a);
    const View tall = as_tall(a);
    const int64_t k = tall.columns();
    require_svd_room(op, a, full ? tall.rows() : k);
    u.declare(op, "u", a.type, {a.rows(), full ? a.rows() : k});
    s.declare(op, "s", real_type(a.type), {k}, {&u});
    vh.declare(op, "vh", a.type, {full ? a.columns() : k, a.columns()}, {&u, &s});
    const bool wide = a.rows() < a.columns();
    const View left = wide ? vh.in(op).adjoint() : u.in(op);
    const View right = wide ? u.in(op).adjoint() : vh.in(op);
    if (s.in(op).size() == 0) return copy(op, identity(op, a.type, left.shape), left);
    const TallSvd parts(op, scaled_copy(op, tall), true);
    copy(op, parts.u(left.columns()), left);
    copy(op, parts.vh(), right);
    parts.write_values(s.in(op));
}

void svd_values(Stream& stream, const Block& a, Result s) {
    Operation op(stream);
    declare_dense(op, a);
    require_svd_room(op, a, 0);
    s.declare(op, "s", real_type(a.type), {std::min(a.rows(), a.columns())});
    if (s.in(op).size() > 0) TallSvd(op, scaled_copy(op, as_tall(a)), false).write_values(s.in(op));
}

}  // namespace culvert::solver
