#include "primitives/accumulate_jobs.hpp"
#include "primitives/primitives.hpp"
#include "primitives/scan.hpp"

namespace culvert::primitives {
namespace {

// Calls work<How, T>() for a sum or a product. Integers wrap alike with or without a sign.
template <class F>
void dispatch_arithmetic(Combine how, Type type, F work) {
    dispatch_among<uint64_t, float, double, Complex<float>, Complex<double>>(
        is_integer(type) ? Type::uint64 : type, [&]<class T>() {
            how == Combine::add ? work.template operator()<Combine::add, T>()
                                : work.template operator()<Combine::multiply, T>();
        });
}

// `y` may be `x`. The totals of the pieces are themselves columns to accumulate.
template <Combine How, class T>
void accumulate_columns(Operation& op, const T* x, T* y, int64_t lines, int64_t extent, int64_t inner) {
    using Job = AlongColumns<How, T>;
    using Kept = typename Job::Kept;
    const int64_t pieces = divide_up(extent, Job::piece);
    const Block memory = op.allocate(type_of<Kept>(), {pieces > 1 ? lines * pieces : 0});
    Kept* totals = pieces > 1 ? memory.data<Kept>() : nullptr;
    if (totals != nullptr) {
        run_job(op, lines * pieces, Job{x, y, totals, nullptr, extent, inner});
        accumulate_columns<How, Kept>(op, totals, totals, lines, pieces, inner);
    }
    run_job(op, lines * pieces, Job{x, y, nullptr, totals, extent, inner});
}

void run_segments(Operation& op, Combine how, const Segments& segments, const View& x, const View& y, bool reduces) {
    const auto run = [&]<Combine How, class T>() {
        scan(op, 1, x.size(),
             WithinSegments<How, T>{segments.starts.data<uint8_t>(), segments.order.data<int64_t>(), x.data<T>(),
                                    y.data<T>(), x.size(), reduces});
    };
    if (how == Combine::add || how == Combine::multiply) return dispatch_arithmetic(how, x.type, run);
    dispatch_among<int64_t, uint64_t, float, double>(x.type, [&]<class T>() {
        how == Combine::minimum ? run.template operator()<Combine::minimum, T>()
                                : run.template operator()<Combine::maximum, T>();
    });
}

}  // namespace

void accumulate(Operation& op, Combine how, const View& x, int axis, const View& y) {
    if (x.size() == 0) return;
    const int64_t extent = x.shape[axis];
    const int64_t inner = inner_of(x.shape, axis);
    dispatch_arithmetic(how, x.type, [&]<Combine How, class T>() {
        if (inner == 1) return scan(op, x.size() / extent, extent, AlongRows<How, T>{x.data<T>(), y.data<T>()});
        accumulate_columns<How>(op, x.data<T>(), y.data<T>(), x.size() / extent, extent, inner);
    });
}

void scan_segments(Operation& op, Combine how, const Segments& segments, const View& x, const View& y) {
    run_segments(op, how, segments, x, y, false);
}

void reduce_segments(Operation& op, Combine how, const Segments& segments, const View& x, const View& y) {
    run_segments(op, how, segments, x, y, true);
}

}  // namespace culvert::primitives
