#include "operations/arrays/searching.hpp"

#include "compute/job.hpp"
#include "operations/arrays/promotion.hpp"
#include "operations/arrays/searching_jobs.hpp"
#include "operations/groups.hpp"
#include "operations/packing.hpp"
#include "operations/sorting.hpp"

namespace culvert::operations {
namespace {

// The type in which one array is compared with another. Only a 64-bit integer stays one beside a floating-point array.
Type search_type(Type own, Type other) {
    const Type type = common_type(own, other);
    if (!is_floating(type) || (!is_integer(own) && !is_integer(other))) return total_type(type);
    return own == Type::int64 || own == Type::uint64 ? own : Type::float64;
}

Expression number(int64_t value) { return {culvert_integer(value), Source::bound_numbers}; }

}  // namespace

void bisect(Operation& op, const Block& sorted, const Block& values, bool passes_equal, const View& places) {
    const Block list = packed_as(op, sorted, search_type(sorted.type, values.type));
    const Block wanted = packed_as(op, values, search_type(values.type, sorted.type));
    dispatch_among<int64_t, uint64_t, float, double>(list.type, [&]<class S>() {
        dispatch_among<int64_t, uint64_t, float, double>(wanted.type, [&]<class T>() {
            if constexpr (is_same<S, T> || (is_same<S, double> && is_integer_v<T>) ||
                          (is_integer_v<S> && is_same<T, double>)) {
                run_job(
                    op, wanted.size(),
                    Bisect<S, T>{list.data<S>(), list.size(), wanted.data<T>(), places.data<int64_t>(), passes_equal});
            }
        });
    });
}

void searchsorted(Stream& stream, const Block& x, const Block& values, const Options& options, Result places) {
    Operation op(stream);
    options.allow({CULVERT_OPTION_RIGHT});
    const bool right = options.flag(CULVERT_OPTION_RIGHT, "right");
    require_vector(op.read(x, "x"), "x");
    require_ordered(x.type, "x");
    require_ordered(op.read(values, "values").type, "values");
    places.declare(op, "places", Type::int64, values.shape);
    bisect(op, x, values, right, places.in(op));
}

void isin(Stream& stream, const Block& x, const Block& members, const Options& options, Result y) {
    Operation op(stream);
    options.allow({});
    require_ordered(op.read(x, "x").type, "x");
    require_ordered(op.read(members, "members").type, "members");
    y.declare(op, "y", Type::boolean, x.shape);
    const int64_t count = members.size();
    if (y.in(op).size() == 0 || count == 0) return clear(op, y.in(op));
    const Block all = packed(op, members);
    const Block sorted = op.allocate(all.type, {count});
    sort(op, primitives::Direction::rising, {all.reshape({count}), all.owner}, 0, &sorted, nullptr);
    const Block places = op.allocate(Type::int64, x.shape);
    const Block nearest = op.allocate(all.type, x.shape);
    bisect(op, sorted, x, false, places);
    evaluate(op, Expression(places).then(Opcode::minimum, number(count - 1)), places);
    gather(op, sorted, primitives::pointing_at(places, count), nearest);
    evaluate(op, Expression(x).then(Opcode::equal, nearest), y.in(op), Author::user);
}

void nonzero(Stream& stream, const Block& x, const Options& options, Result indices) {
    Operation op(stream);
    options.allow({});
    op.require_live("a search, whose size depends on the data");
    require(op.read(x, "x").rank() > 0, "x has no axes, and so no indices");
    const Block flags = packed_as(op, x, Type::boolean);
    const Block places = op.allocate(Type::int64, {primitives::count_true(op, flags)});
    primitives::select(op, flags, nullptr, places);
    indices.declare(op, "indices", Type::int64, {x.rank(), places.size()});
    for (int axis = 0; axis < x.rank() && indices.in(op).size() > 0; ++axis) {
        const Expression line =
            Expression(places).then(Opcode::floor_divide, number(primitives::inner_of(x.shape, axis)));
        evaluate(op, line.then(Opcode::remainder, number(x.shape[axis])), indices.in(op).index(0, axis));
    }
}

void unique(Stream& stream, const Block& x, const Options& options, Result values, Result indices, Result inverse,
            Result counts) {
    Operation op(stream);
    options.allow({});
    op.require_live("a search, whose size depends on the data");
    op.read(x, "x");
    const Groups groups(op, x, indices.wanted() || inverse.wanted());
    const int64_t count = primitives::count_true(op, groups.starts);
    values.declare(op, "values", x.type, {count});
    primitives::select(op, groups.starts, &groups.sorted, values.in(op));
    indices.declare(op, "indices", Type::int64, {count});
    if (indices.wanted()) primitives::select(op, groups.starts, &groups.order, indices.in(op));

    if (counts.wanted()) {
        counts.declare(op, "counts", Type::int64, {count});
        const Block bounds = op.allocate(Type::int64, {count + 1});
        primitives::select(op, groups.starts, nullptr, bounds.slice(0, 0, count));
        fill(op, {Element::of(x.size())}, bounds.index(0, count));
        evaluate(op, Expression(bounds.slice(0, 1, count + 1)) - bounds.slice(0, 0, count), counts.in(op));
    }

    if (!inverse.wanted()) return;
    inverse.declare(op, "inverse", Type::int64, x.shape);
    const Block flags = converted(op, groups.starts, Type::int64);
    const Block numbers = op.allocate(Type::int64, flags.shape);
    if (count > 0) clear(op, flags.index(0, 0));
    accumulate(op, primitives::Combine::add, flags, 0, numbers);
    scatter(op, primitives::Combine::replace, numbers, x.size(), primitives::pointing_at(groups.order, x.size()),
            inverse.in(op));
}

}  // namespace culvert::operations
