#include "blas/level1.hpp"

#include "blas/backend.hpp"
#include "blas/level1_jobs.hpp"
#include "compute/job.hpp"
#include "runtime/aliases.hpp"

namespace culvert::blas {
namespace {

void require_field_vector(const View& x, const char* name) {
    require_vector(x, name);
    require_field(x.type, name);
}

void require_pair(const View& x, const View& y) {
    require_vector(x, "x");
    require_vector(y, "y");
    require_same_type(x.type, "x", y.type, "y");
    require(x.size() == y.size(), "x has ", x.size(), " elements but y has ", y.size(), "; the lengths must match");
}

// Whether a vendor's routine can read a coefficient while it writes an output.
bool is_plain(const Coefficient& alpha, const View& output) {
    return alpha.on_device == nullptr || (!alpha.on_device->conjugated && !alpha.on_device->overlaps(output));
}

[[gnu::noinline]] void scale_any_view(Operation& op, const Coefficient& factor, const View& x) {
    evaluate(op, Expression(factor, x.type) * x, x);
}

// Past this length, each thread of a GPU has so many terms that the vendor's sum loses digits.
constexpr int64_t longest_run = int64_t{1} << 26;

// A vector of what compute(first, end, result) gives for each run.
template <class F>
Block by_runs(Operation& op, int64_t size, Type type, F compute) {
    Block results = op.allocate(type, {divide_up(size, longest_run)});
    for (int64_t run = 0; run < results.size(); ++run)
        compute(run * longest_run, std::min((run + 1) * longest_run, size), results.index(0, run));
    return results;
}

}  // namespace

// Flattened, because for a short vector the call is all of the cost.
[[gnu::flatten]] void scal(Stream& stream, const Scalar& alpha, const Block& x) {
    Operation op(stream);
    require_field_vector(op.write(x, "x"), "x");
    const Coefficient factor = op.read(alpha, x.type, "alpha");
    if (is_plain_vector(x) && is_plain(factor, x)) return op.backend<Routines>().scal(factor, x);
    scale_any_view(op, factor, x);
}

void axpy(Stream& stream, const Scalar& alpha, const Block& x, const Block& y) {
    Operation op(stream);
    require_pair(op.read(x, "x"), op.write(y, "y"));
    require_field(x.type, "x");
    const Coefficient factor = op.read(alpha, x.type, "alpha");
    if (x.size() == 0 || factor.is(x.type, 0)) return;
    if (is_plain_vector(x) && is_plain_vector(y) && !x.overlaps(y) && is_plain(factor, y)) {
        return op.backend<Routines>().axpy(factor, x, y);
    }
    evaluate(op, weigh(factor, x.type, x) + y, y);
}

// NOLINTNEXTLINE(bugprone-exception-escape): this is the BLAS routine, which checks its arguments.
void swap(Stream& stream, const Block& x, const Block& y) {
    Operation op(stream);
    require_pair(op.write(x, "x"), op.write(y, "y"));
    require_field(x.type, "x");
    // Pivoting swaps a row with itself as a matter of course.
    if (aliases::same_elements(x, y)) return;
    require_apart(x, "x", y, "y");
    dispatch(x.type, [&]<class T>() { run_job(op, x.size(), Swap<T>{strided<T>(x), strided<T>(y)}); });
}

void rot(Stream& stream, const Scalar& c, const Scalar& s, const Block& x, const Block& y) {
    Operation op(stream);
    require_pair(op.write(x, "x"), op.write(y, "y"));
    require_field(x.type, "x");
    require_apart(x, "x", y, "y");
    std::array factors{op.read(c, real_type(x.type), "c"), op.read(s, x.type, "s")};
    std::array<Block, 2> copies;
    for (const int i : {0, 1}) {
        const View*& view = factors[i].on_device;
        if (view != nullptr && (view->overlaps(x) || view->overlaps(y))) view = &(copies[i] = clone(op, *view));
    }
    dispatch(x.type, [&]<class T>() {
        run_job(op, x.size(),
                Rotate<T>{number<Real<T>>(factors[0]), number<T>(factors[1]), strided<T>(x), strided<T>(y)});
    });
}

void geam(Stream& stream, const Scalar& alpha, const Block& a, const Scalar& beta, const Block& b, Result c) {
    Operation op(stream);
    require_field(op.read(a, "a").type, "a");
    require_same_type(a.type, "a", b.type, "b");
    require_shape(op.read(b, "b"), "b", a.shape);
    const Coefficient first = op.read(alpha, a.type, "alpha");
    const Coefficient second = op.read(beta, a.type, "beta");
    c.declare(op, "c", a.type, a.shape);
    evaluate(op, weigh(first, a.type, a) + weigh(second, a.type, b), c.in(op));
}

culvert_scalar asum(Stream& stream, const Block& x, const Destination& result) {
    Operation op(stream);
    require_field_vector(op.read(x, "x"), "x");
    return deliver(op, real_type(x.type), result, [&](const View& target) {
        if (x.size() == 0) return clear(op, target);
        dispatch(x.type,
                 [&]<class T>() { run_job(op, x.size(), SumOfSizes<T>{strided<T>(x), target.data<Real<T>>()}); });
    });
}

culvert_scalar find(Stream& stream, Extreme extreme, const Block& x, const Destination& result) {
    Operation op(stream);
    require_field_vector(op.read(x, "x"), "x");
    return deliver(op, Type::int64, result, [&](const View& target) {
        if (x.size() == 0) return fill(op, Coefficient::of(Type::int64, -1), target);
        dispatch(x.type, [&]<class T>() {
            run_job(op, x.size(), FindExtreme<T>{strided<T>(x), static_cast<double>(extreme), target.data<int64_t>()});
        });
    });
}

culvert_scalar dot(Stream& stream, const Block& x, const Block& y, const Destination& result) {
    Operation op(stream);
    require_pair(op.read(x, "x"), op.read(y, "y"));
    require_floating(x.type, "x");
    return deliver(op, sum_type(x.type), result, [&](const View& target) { dot(op, x, y, target); });
}

void dot(Operation& op, const View& x, const View& y, const View& target) {
    if (x.size() == 0) return clear(op, target);
    if (is_half(x.type)) return reduce(op, Reducer::sum, Expression(x) * y, target);
    const View& first = y.conjugated ? y : x;
    const View& second = y.conjugated ? x : y;
    const PackedInput left(op, first, is_forward(first));
    const PackedInput right(op, second, is_plain_vector(second));
    if (x.size() <= longest_run) return op.backend<Routines>().dot(*left, *right, target);
    const Block sums = by_runs(op, x.size(), x.type, [&](int64_t begin, int64_t end, const View& sum) {
        op.backend<Routines>().dot((*left).slice(0, begin, end), (*right).slice(0, begin, end), sum);
    });
    reduce(op, Reducer::sum, sums, target);
}

culvert_scalar nrm2(Stream& stream, const Block& x, const Destination& result) {
    Operation op(stream);
    require_vector(op.read(x, "x"), "x");
    require_floating(x.type, "x");
    return deliver(op, real_type(sum_type(x.type)), result, [&](const View& target) { nrm2(op, x, target); });
}

void nrm2(Operation& op, const View& x, const View& result) {
    if (x.size() == 0) return clear(op, result);
    if (is_half(x.type)) {
        return dispatch_among<Float16, BFloat16>(
            x.type, [&]<class T>() { run_job(op, x.size(), HalfLength<T>{strided<T>(x), result.data<float>()}); });
    }
    View forward = is_forward(x) ? x : x.slice(0, x.size() - 1, -1, -1);
    forward.conjugated = false;
    if (x.size() <= longest_run) return op.backend<Routines>().nrm2(forward, result);
    const Block lengths = by_runs(op, x.size(), result.type, [&](int64_t begin, int64_t end, const View& length) {
        op.backend<Routines>().nrm2(forward.slice(0, begin, end), length);
    });
    nrm2(op, lengths, result);
}

}  // namespace culvert::blas
