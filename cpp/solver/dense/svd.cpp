// The singular value decomposition.
#include <culvert/dense.h>

#include "solver/dense/decompositions.hpp"
#include "solver/dense/rotation_jobs.hpp"
#include "solver/dense/stack.hpp"
#include "solver/dense/tall_svd.hpp"

namespace culvert::solver {
namespace {

void decompose(Stream& stream, const Block& a, bool full, Result u, Result s, Result vh) {
    Operation op(stream);
    Stack stack(op, a);
    const int64_t m = std::max(stack.rows(), stack.columns());
    const int64_t k = std::min(stack.rows(), stack.columns());
    const int64_t basis = !u.wanted() ? 0 : full ? m : k;
    require_svd_room(op, stack.outline(), basis);
    u.declare(op, "u", a.type, stack.of({stack.rows(), full ? stack.rows() : k}));
    s.declare(op, "s", real_type(a.type), stack.of({k}), {&u});
    vh.declare(op, "vh", a.type, stack.of({full ? stack.columns() : k, stack.columns()}), {&u, &s});

    const bool wide = stack.rows() < stack.columns();
    const auto turned = [&](const View& all) {
        return wide && all.rank() > 0 ? all.matrix_transpose().conjugate() : all;
    };
    const View tall = turned(stack.matrices());
    const View left = turned(stack.output(wide ? vh : u));
    const View right = turned(stack.output(wide ? u : vh));
    const View values = stack.output(s);
    stack.run(
        stack.room_for_rotations({{m, std::max(basis, k)}, {basis > 0 ? k : 0, k}}),
        [&]<class T>(const StackJob<T>& job) {
            return StackedSvd<T>{{Stack::grids<T>(tall), static_cast<int>(m), static_cast<int>(k), job.doubts},
                                 static_cast<int>(basis),
                                 Stack::grids<T>(left),
                                 Stack::grids<Real<T>>(values),
                                 Stack::grids<T>(right)};
        },
        [&](int64_t i) {
            if (k == 0) return copy(op, identity(op, a.type, {m, basis}), left.index(0, i));
            const TallSvd parts(op, scaled_copy(op, tall.index(0, i)), basis > 0);
            if (basis > 0) {
                copy(op, parts.u(basis), left.index(0, i));
                copy(op, parts.vh(), right.index(0, i));
            }
            parts.write_values(values.index(0, i));
        });
}

}  // namespace

void svd(Stream& stream, const Block& a, const Options& options, Result u, Result s, Result vh) {
    options.allow({CULVERT_OPTION_FULL});
    decompose(stream, a, options.flag(CULVERT_OPTION_FULL, "full"), u, s, vh);
}

void svd_values(Stream& stream, const Block& a, Result s) {
    decompose(stream, a, false, Result(nullptr), s, Result(nullptr));
}

}  // namespace culvert::solver
