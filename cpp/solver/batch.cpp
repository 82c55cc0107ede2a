#include "core/elementwise.hpp"
#include "core/job.hpp"
#include "solver/backend.hpp"
#include "solver/batch_jobs.hpp"
#include "solver/decompositions.hpp"

namespace culvert::solver {

void solve_batch(Stream& stream, const Block& a, const Block& b, const Options& options, Result x) {
    Operation op(stream);
    options.allow({});
    op.require_live("dense algebra");
    require(a.rank() == 3 && a.shape[1] == a.shape[2], "a has shape ", a.shape,
            "; it must be a batch of square matrices, batch×n×n");
    require_field(op.read(a, "a").type, "a");
    require_same_type(a.type, "a", op.read(b, "b").type, "b");
    const int64_t count = a.shape[0];
    const int64_t n = a.shape[1];
    require((b.rank() == 2 || b.rank() == 3) && b.shape[0] == count && b.shape[1] == n, "a is ", a.shape, " but b is ",
            b.shape, "; it must be ", count, "×", n, ", or that with a third axis of right-hand sides");
    x.declare(op, "x", a.type, b.shape);
    narrow(count, "the number of systems");
    narrow(std::max(n * n, b.rank() == 3 ? n * b.shape[2] : 0), "the number of elements in one system");
    op.budget().require(static_cast<double>(a.bytes() + b.bytes()), "the factors of ", count, " systems");
    if (x.in(op).size() == 0) return;

    const auto batch_last = [](const View& view) {
        return (view.rank() == 2 ? view.expand(2) : view).permute({1, 2, 0});
    };
    const Block scales = op.allocate(real_type(a.type), {n, 1, count}, Layout::column_major);
    const Block factors = op.allocate(a.type, {n, n, count}, Layout::column_major);
    const Block sides = op.allocate(a.type, batch_last(b).shape, Layout::column_major);
    dispatch(a.type, [&]<class T>() {
        reduce(op, Reducer::maximum, abs(batch_last(a)), scales);
        if (const First bad = total_of(op, scales.size(), BalanceRows<Real<T>>{scales.data<Real<T>>()}); bad.found()) {
            fail_at(bad.index / n, CULVERT_INVALID_ARGUMENT, "system ", bad.index / n, " has NaN or infinity in row ",
                    bad.index % n);
        }
        evaluate(op, Expression(batch_last(a)) * scales, factors);
        evaluate(op, Expression(batch_last(b)) * scales, sides);
        op.backend<Routines>().gesv_batch(op, factors, sides);
        if (const First lost = total_of(op, count * n, FindLostPivot<T>{factors.data<T>(), n}); lost.found()) {
            fail_at(lost.index / n, CULVERT_SINGULAR, "system ", lost.index / n, " is singular: pivot ", lost.index % n,
                    " is zero, to rounding");
        }
    });
    copy(op, sides, batch_last(x.in(op)));
}

}  // namespace culvert::solver
