#include "core/job.hpp"
#include "kernel/axis_jobs.hpp"
#include "kernel/map.hpp"

namespace culvert::kernel {
namespace {

int64_t inner_of(const Shape& shape, int axis) {
    return Shape(std::span(shape.begin() + axis + 1, shape.end())).product();
}

Block packed_as(Operation& op, const Block& x, Type type) {
    if (x.type == type && x.is_packed()) return x;
    Block made = op.allocate(type, x.shape);
    copy(op, x, made);
    return made;
}

// Calls write(target) with a packed array that is none of the inputs.
template <class F>
void write_packed(Operation& op, const View& result, std::initializer_list<const View*> inputs, F write) {
    if (result.is_packed() && std::ranges::none_of(inputs, [&](const View* input) { return input->overlaps(result); }))
        return write(result);
    const Block stand_in = op.allocate(result.type, result.shape);
    write(stand_in);
    copy(op, stand_in, result);
}

// `count` is the extent of the result's middle axis. With no alarm, the indices are known to be inside the axis.
void gather(Operation& op, const View& x, int axis, const View& indices, int64_t count, bool per_element,
            int64_t* alarm, const View& y) {
    write_packed(op, y, {&x, &indices}, [&](const View& target) {
        dispatch_among<uint8_t, uint16_t, uint32_t, uint64_t, Complex<double>>(bits_type(x.type), [&]<class T>() {
            run_job(op, y.size(),
                    Take<T>{x.data<T>(), indices.data<int64_t>(), target.data<T>(), x.shape[axis], count,
                            inner_of(x.shape, axis), per_element, alarm});
        });
    });
}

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

void take(Stream& stream, const Block& x, const Block& indices, int axis, const Options& options, Result y) {
    Operation op(stream);
    options.allow({CULVERT_OPTION_CHECK_INDICES});
    const bool checks = options.flag(CULVERT_OPTION_CHECK_INDICES, "check indices", true);
    if (checks) op.require_live("a wait for the check of the indices; turn that option off");
    op.read(x, "x").require_axis(axis);
    require(is_integer(op.read(indices, "indices").type), "indices is ", indices.type,
            "; it must be of an integer type");
    Shape shape = x.shape;
    shape.erase(axis);
    for (int i = 0; i < indices.rank(); ++i) shape.insert(axis + i, indices.shape[i]);
    y.declare(op, "y", x.type, shape);
    const Block list = packed_as(op, indices, Type::int64);
    if (const First stray =
            checks ? total_of(op, list.size(), FindStray{list.data<int64_t>(), x.shape[axis]}) : First{};
        stray.found()) {
        fail_at(stray.index, CULVERT_INVALID_ARGUMENT, "the index ",
                to_host<int64_t>(op, list.reshape({-1}).index(0, stray.index))[0], ", element ", stray.index,
                " of indices, is outside axis ", axis, " of an array of shape ", x.shape);
    }
    const Block alarm = checks ? Block() : op.alarm();
    gather(op, packed_as(op, x, x.type), axis, list, list.size(), false, checks ? nullptr : alarm.data<int64_t>(),
           y.in(op));
    op.heed_own_alarm();
}

void arange(Stream& stream, Type type, const Shape& shape, const Options& options, Result y) {
    Operation op(stream);
    options.allow({});
    const int64_t count = View::packed(type, shape).size();
    if (count > 0) to_element(culvert_integer(count - 1), type, "the last element");
    y.declare(op, "y", type, shape);
    write_packed(op, y.in(op), {}, [&](const View& target) {
        dispatch_all(type, [&]<class T>() { run_job(op, count, Count<T>{target.data<T>()}); });
    });
}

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

}  // namespace culvert::kernel
