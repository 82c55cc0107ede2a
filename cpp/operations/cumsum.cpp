#include "compute/job.hpp"
#include "operations/cumsum_jobs.hpp"
#include "operations/operations.hpp"
#include "operations/packing.hpp"

namespace culvert::operations {
namespace {

// `y` may be `x`. The sums of the pieces are themselves a line to accumulate.
template <class T, class Sum>
void accumulate(Operation& op, const T* x, T* y, int64_t lines, int64_t extent, int64_t inner) {
    using Job = Accumulate<T, Sum>;
    const int64_t pieces = divide_up(extent, Job::piece);
    const Block memory = op.allocate(type_of<Sum>(), {pieces > 1 ? lines * pieces : 0});
    Sum* totals = pieces > 1 ? memory.data<Sum>() : nullptr;
    if (totals != nullptr) {
        run_job(op, lines * pieces, Job{x, y, totals, nullptr, extent, inner});
        accumulate<Sum, Sum>(op, totals, totals, lines, pieces, inner);
    }
    run_job(op, lines * pieces, Job{x, y, nullptr, totals, extent, inner});
}

}  // namespace

void cumsum(Stream& stream, const Block& x, int axis, const Options& options, Result y) {
    Operation op(stream);
    options.allow({});
    op.read(x, "x").require_axis(axis);
    const Type type = total_type(x.type);
    y.declare(op, "y", type, x.shape);
    if (y.in(op).size() == 0) return;
    const Block terms = packed_as(op, x, type);
    write_packed(op, y.in(op), {&terms}, [&](const View& target) {
        // Integers wrap alike with or without a sign.
        dispatch_among<uint64_t, float, double, Complex<float>, Complex<double>>(
            is_integer(type) ? Type::uint64 : type, [&]<class T>() {
                accumulate<T, std::conditional_t<is_integer_v<T>, T, Wide<T>>>(op, terms.data<T>(), target.data<T>(),
                                                                               x.size() / x.shape[axis], x.shape[axis],
                                                                               inner_of(x.shape, axis));
            });
    });
}

}  // namespace culvert::operations
