#include "compute/job.hpp"
#include "operations/operations.hpp"
#include "operations/packing.hpp"
#include "operations/take.hpp"
#include "operations/top_k_jobs.hpp"

namespace culvert::operations {
namespace {

// The indices of the best k of each line, in the shape of the result.
Block rank(Operation& op, const View& x, int axis, int64_t k, bool smallest) {
    const int64_t inner = inner_of(x.shape, axis);
    int64_t length = x.shape[axis];
    const int64_t lines = x.size() / length;
    op.budget().require(2.0 * sizeof(Candidate) * static_cast<double>(x.size()), "ranking ", x.size(), " elements");
    Block from = op.allocate(Type::int64, {x.size(), 2});
    Block to = op.allocate(Type::int64, {x.size(), 2});
    dispatch_all(x.type, [&]<class T>() {
        if constexpr (!is_complex_v<T>)
            run_job(op, x.size(), Nominate<T>{x.data<T>(), from.data<Candidate>(), length, inner, smallest});
    });
    // A merge sort that drops what can no longer be among the best.
    for (int64_t run = 1; run < length; std::swap(from, to)) {
        const int64_t merged_run = std::min(2 * run, k);
        const int64_t merged_length = length / (2 * run) * merged_run + std::min(length % (2 * run), merged_run);
        run_job(op, lines * length,
                MergeRuns{from.data<Candidate>(), to.data<Candidate>(), length, run, merged_length, merged_run});
        length = merged_length;
        run = merged_run;
    }
    Shape shape = x.shape;
    shape[axis] = k;
    Block indices = op.allocate(Type::int64, shape);
    copy(op, from.index(1, 1).slice(0, 0, lines * k).reshape({-1, inner, k}).permute({0, 2, 1}),
         indices.reshape({-1, k, inner}));
    return indices;
}

}  // namespace

void top_k(Stream& stream, const Block& x, int64_t k, int axis, const Options& options, Result values, Result indices) {
    Operation op(stream);
    options.allow({CULVERT_OPTION_SMALLEST});
    const bool smallest = options.flag(CULVERT_OPTION_SMALLEST, "smallest");
    op.read(x, "x").require_axis(axis);
    require(!is_complex(x.type), "x is ", x.type, ", and complex numbers have no order");
    require(k >= 0 && k <= x.shape[axis], "k is ", k, "; it must be from 0 to the axis's extent, ", x.shape[axis]);
    Shape shape = x.shape;
    shape[axis] = k;
    values.declare(op, "values", x.type, shape);
    indices.declare(op, "indices", Type::int64, shape, {&values});
    if (values.in(op).size() + indices.in(op).size() == 0) return;
    const Block packed = packed_as(op, x, x.type);
    const Block best = rank(op, packed, axis, k, smallest);
    gather(op, packed, axis, best, k, true, nullptr, values.in(op));
    copy(op, best, indices.in(op));
}

}  // namespace culvert::operations
