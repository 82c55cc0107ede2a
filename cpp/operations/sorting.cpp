#include "operations/sorting.hpp"

#include "operations/packing.hpp"

namespace culvert::operations {
namespace {

using primitives::Direction;

// Calls write(rows) with a packed matrix that has a row for each line along an axis, or with null for no result.
template <class F>
void write_rows(Operation& op, const View* result, int axis, const View& input, F write) {
    if (result == nullptr) return write(nullptr);
    write_packed(op, result->move_axis(axis, result->rank() - 1), {&input}, [&](const View& target) {
        const View rows = target.reshape({-1, result->shape[axis]});
        write(&rows);
    });
}

Direction direction_of(const Options& options) {
    options.allow({CULVERT_OPTION_DESCENDING});
    return options.flag(CULVERT_OPTION_DESCENDING, "descending") ? Direction::falling : Direction::rising;
}

}  // namespace

void sort(Operation& op, Direction direction, const Block& x, int axis, const View* values, const View* indices) {
    if ((values != nullptr ? values : indices)->size() == 0) return;
    const Block lines(x.move_axis(axis, x.rank() - 1), x.owner);
    // A true bool may be any byte.
    const Block keys = x.type == Type::boolean ? converted(op, lines, x.type) : packed(op, lines);
    const View rows = keys.reshape({-1, x.shape[axis]});
    write_rows(op, values, axis, keys, [&](const View* sorted) {
        write_rows(op, indices, axis, keys, [&](const View* positions) {
            if (sorted != nullptr && positions != nullptr) return sort_first(op, direction, rows, {sorted, positions});
            primitives::sort(op, direction, rows, nullptr, {sorted, positions});
        });
    });
}

void sort(Stream& stream, const Block& x, int axis, const Options& options, Result y) {
    Operation op(stream);
    const Direction direction = direction_of(options);
    axis = op.read(x, "x").axis(axis);
    require_ordered(x.type, "x");
    y.declare(op, "y", x.type, x.shape);
    sort(op, direction, x, axis, &y.in(op), nullptr);
}

void argsort(Stream& stream, const Block& x, int axis, const Options& options, Result indices) {
    Operation op(stream);
    const Direction direction = direction_of(options);
    axis = op.read(x, "x").axis(axis);
    require_ordered(x.type, "x");
    indices.declare(op, "indices", Type::int64, x.shape);
    sort(op, direction, x, axis, nullptr, &indices.in(op));
}

void top_k(Stream& stream, const Block& x, int64_t k, int axis, const Options& options, Result values, Result indices) {
    Operation op(stream);
    options.allow({CULVERT_OPTION_SMALLEST});
    const bool smallest = options.flag(CULVERT_OPTION_SMALLEST, "smallest");
    axis = op.read(x, "x").axis(axis);
    require_ordered(x.type, "x");
    require(k >= 0 && k <= x.shape[axis], "k is ", k, "; it must be from 0 to the axis's extent, ", x.shape[axis]);
    Shape shape = x.shape;
    shape[axis] = k;
    values.declare(op, "values", x.type, shape);
    indices.declare(op, "indices", Type::int64, shape, {&values});
    sort(op, smallest ? Direction::rising : Direction::falling, x, axis, &values.in(op), &indices.in(op));
}

}  // namespace culvert::operations
