#include "operations/arrays/joining.hpp"

#include "compute/elementwise.hpp"
#include "operations/arrays/creation.hpp"
#include "operations/arrays/promotion.hpp"
#include "operations/arrays/searching.hpp"
#include "operations/packing.hpp"
#include "primitives/primitives.hpp"

namespace culvert::operations {
namespace {

int64_t repeated_extent(int64_t extent, int64_t count) {
    require(count >= 0, "a count of repetitions is ", count, "; it cannot be negative");
    return View::packed(Type::uint8, {extent, count}).size();
}

// Copies a packed array to one whose axis holds each slice several times running, or else the whole axis several times.
void repeat_along(Operation& op, const View& x, int axis, bool each_slice, const View& y) {
    const int64_t inner = primitives::inner_of(x.shape, axis) * (each_slice ? 1 : x.shape[axis]);
    const View source = x.reshape({-1, 1, inner});
    const View target = y.reshape({source.shape[0], -1, inner});
    copy(op, source.repeated(target.shape), target);
}

// `moves` has the distance along each axis, which is less than its extent.
void roll_from(Operation& op, int axis, const Shape& moves, const View& x, const View& y) {
    if (axis == x.rank()) return copy(op, x, y);
    const int64_t extent = x.shape[axis];
    const int64_t moved = moves[axis];
    roll_from(op, axis + 1, moves, x.slice(axis, 0, extent - moved), y.slice(axis, moved, extent));
    if (moved > 0) roll_from(op, axis + 1, moves, x.slice(axis, extent - moved, extent), y.slice(axis, 0, moved));
}

}  // namespace

void concat(Stream& stream, std::vector<Block> arrays, int axis, const Options& options, Result y) {
    Operation op(stream);
    options.allow({});
    require(!arrays.empty(), "there are no arrays to join");
    axis = arrays[0].axis(axis);
    Type type = arrays[0].type;
    Shape shape = arrays[0].shape;
    int64_t extent = 0;
    for (size_t i = 0; i < arrays.size(); ++i) {
        const View& part = op.read(arrays[i], "an array");
        if (part.rank() == shape.rank()) shape[axis] = part.shape[axis];
        require(part.shape == shape, "arrays[", i, "] has shape ", part.shape, " but arrays[0] has shape ",
                arrays[0].shape, "; they may differ only along axis ", axis);
        type = common_type(type, part.type);
        extent = View::packed(Type::uint8, {extent + shape[axis]}).size();
    }
    shape[axis] = extent;
    y.declare(op, "y", type, shape);
    // On a GPU a small copy takes less time than its launch, so a few like ones share a launch. They move as bits.
    const auto is_like = [&](const Block& part) {
        return part.shape == arrays[0].shape && part.type == type && !part.conjugated;
    };
    const bool share_a_launch = !op.device().is_host() && !y.is_given() && arrays.size() <= 4 &&
                                y.in(op).bytes() <= 1 << 24 && std::ranges::all_of(arrays, is_like);
    std::vector<Expression> values;
    std::vector<View> targets;
    for (int64_t start = 0; const Block& part : arrays) {
        View target = y.in(op).slice(axis, start, start + part.shape[axis]);
        start += part.shape[axis];
        if (!share_a_launch) {
            copy(op, part, target);
            continue;
        }
        View source = part;
        source.type = target.type = bits_type(type);
        values.emplace_back(source);
        targets.push_back(target);
    }
    evaluate(op, values, targets);
}

void stack(Stream& stream, std::vector<Block> arrays, int axis, const Options& options, Result y) {
    for (size_t i = 0; i < arrays.size(); ++i) {
        require(arrays[i].shape == arrays[0].shape, "arrays[", i, "] has shape ", arrays[i].shape,
                " but arrays[0] has shape ", arrays[0].shape, "; the shapes must match");
    }
    for (Block& part : arrays) part = part.as(part.expand_dims(axis));
    concat(stream, std::move(arrays), axis, options, y);
}

void roll(Stream& stream, const Block& x, const Shape& shifts, const Shape& axes, const Options& options, Result y) {
    Operation op(stream);
    options.allow({});
    require(shifts.rank() == 1 || (shifts.rank() == axes.rank() && axes.rank() > 0), "there are ", shifts.rank(),
            " shifts for ", axes.rank(), " axes");
    const Shape shape = axes.rank() > 0 ? x.shape : Shape{x.size()};
    Shape moves;
    while (moves.rank() < shape.rank()) moves.insert(0, 0);
    for (int i = 0; i < std::max(axes.rank(), 1); ++i) {
        const int axis = axes.rank() > 0 ? x.axis(axes[i]) : 0;
        const int64_t extent = std::max<int64_t>(shape[axis], 1);
        moves[axis] = (moves[axis] + shifts[shifts.rank() > 1 ? i : 0] % extent + extent) % extent;
    }
    y.declare(op, "y", op.read(x, "x").type, x.shape);
    if (y.in(op).size() == 0) return;
    const Block source = axes.rank() > 0 ? x : packed(op, x);
    roll_from(op, 0, moves, source.reshape(shape), y.in(op).reshape(shape));
}

void repeat(Stream& stream, const Block& x, const Block& counts, int axis, const Options& options, Result y) {
    Operation op(stream);
    options.allow({});
    op.require_live("a repetition, whose size depends on the data");
    axis = op.read(x, "x").axis(axis);
    const Shape line{x.shape[axis]};
    require(is_integer(op.read(counts, "counts").type), "counts is ", counts.type, "; it must be of an integer type");
    if (counts.size() != 1 || counts.rank() > 1) require_shape(counts, "counts", line);
    const Block each = packed_as(op, counts.as(counts.repeated(line)), Type::int64);
    const double least = each.size() > 0 ? reduce_to_host(op, Reducer::minimum, each, Type::float64) : 0;
    require(least >= 0, "counts has the element ", least, "; none may be negative");
    const double total = reduce_to_host(op, Reducer::sum, Expression(each).cast(Type::float64), Type::float64);
    op.budget().require(16 * total, total, " repetitions");
    Shape shape = x.shape;
    shape[axis] = static_cast<int64_t>(std::min(total, 0x1p62));
    y.declare(op, "y", x.type, shape);
    if (y.in(op).size() == 0) return;
    const Block ends = op.allocate(Type::int64, line);
    const Block places = op.allocate(Type::int64, {shape[axis]});
    accumulate(op, primitives::Combine::add, each, 0, ends);
    bisect(op, ends, positions(op, shape[axis]), true, places);
    gather(op, packed(op, x), primitives::pointing_at(places, line[0], primitives::inner_of(shape, axis)), y.in(op));
}

void repeat(Stream& stream, const Block& x, int64_t count, int axis, const Options& options, Result y) {
    Operation op(stream);
    options.allow({});
    axis = op.read(x, "x").axis(axis);
    Shape shape = x.shape;
    shape[axis] = repeated_extent(shape[axis], count);
    y.declare(op, "y", x.type, shape);
    if (y.in(op).size() > 0) repeat_along(op, x.is_packed() ? x : clone(op, x), axis, true, y.in(op));
}

void tile(Stream& stream, Block x, Shape repetitions, const Options& options, Result y) {
    Operation op(stream);
    options.allow({});
    op.read(x, "x");
    while (x.rank() < repetitions.rank()) x = {x.expand(0), x.owner};
    while (repetitions.rank() < x.rank()) repetitions.insert(0, 1);
    Shape shape = x.shape;
    for (int axis = 0; axis < x.rank(); ++axis) shape[axis] = repeated_extent(shape[axis], repetitions[axis]);
    y.declare(op, "y", x.type, shape);
    if (y.in(op).size() == 0) return;
    if (x.shape == shape) return copy(op, x, y.in(op));
    Block done = x.is_packed() ? x : clone(op, x);
    for (int axis = x.rank() - 1;; --axis) {
        if (repetitions[axis] == 1) continue;
        Shape wider = done.shape;
        wider[axis] = shape[axis];
        if (wider == shape) return repeat_along(op, done, axis, false, y.in(op));
        const Block next = op.allocate(x.type, wider);
        repeat_along(op, done, axis, false, next);
        done = next;
    }
}

}  // namespace culvert::operations
