#include "operations/arrays/products.hpp"

#include "blas/gemm.hpp"
#include "operations/arrays/promotion.hpp"
#include "operations/packing.hpp"

namespace culvert::operations {
namespace {

Shape part_of(const Shape& shape, int first, int end) {
    return Shape(std::span(shape.begin() + first, shape.begin() + end));
}

Shape joined(Shape shape, const Shape& more) {
    for (const int64_t extent : more) shape.insert(shape.rank(), extent);
    return shape;
}

// One matrix, or one for each of a stack along the first of three axes.
Block as_stack(Operation& op, const Block& x, const Shape& stack, Type type) {
    const Shape matrix = part_of(x.shape, x.rank() - 2, x.rank());
    const bool is_single = x.size() == matrix.product();
    Block all = is_single ? Block(x.reshape(matrix), x.owner) : Block(x.repeated(joined(stack, matrix)), x.owner);
    if (all.type != type || all.rank() > 3) all = packed_as(op, all, type);
    return is_single ? all : Block(all.reshape(joined({-1}, matrix)), all.owner);
}

// The inputs have at least two axes, and `y` is packed.
void multiply(Operation& op, const Block& x, const Block& other, const Shape& stack, const View& y) {
    if (x.size() == 0 || other.size() == 0) return clear(op, y);
    const Block a = as_stack(op, x, stack, y.type);
    const Block b = as_stack(op, other, stack, y.type);
    const Shape matrix{a.shape[a.rank() - 2], b.shape[b.rank() - 1]};
    const View c = y.reshape(a.rank() + b.rank() > 4 ? joined({-1}, matrix) : matrix);
    if (!is_floating(y.type)) {
        return reduce(op, Reducer::sum, Expression(a.expand(a.rank())) * b.expand(b.rank() - 2),
                      c.expand(c.rank() - 1));
    }
    const auto stack_last = [](const View& view) { return view.rank() == 3 ? view.move_axis(0, 2) : view; };
    const Block wider = is_half(y.type) ? op.allocate(sum_type(y.type), c.shape) : Block();
    blas::gemm(op, stack_last(a), stack_last(b), stack_last(is_half(y.type) ? wider : c));
    if (is_half(y.type)) copy(op, wider, c);
}

}  // namespace

void matmul(Stream& stream, const Block& x, const Block& other, const Options& options, Result y) {
    Operation op(stream);
    options.allow({});
    require(op.read(x, "x").rank() > 0 && op.read(other, "other").rank() > 0, "x has shape ", x.shape, " and other ",
            other.shape, "; each needs at least one axis");
    const Block a = x.rank() == 1 ? Block(x.expand(0), x.owner) : x;
    const Block b = other.rank() == 1 ? Block(other.expand(1), other.owner) : other;
    require(a.shape[a.rank() - 1] == b.shape[b.rank() - 2], "x is ", x.shape, " but other is ", other.shape,
            "; the inner sizes must match");
    const Shape stack = broadcast(part_of(a.shape, 0, a.rank() - 2), part_of(b.shape, 0, b.rank() - 2));
    Shape shape = stack;
    if (x.rank() > 1) shape.insert(shape.rank(), a.shape[a.rank() - 2]);
    if (other.rank() > 1) shape.insert(shape.rank(), b.shape[b.rank() - 1]);
    y.declare(op, "y", common_type(x.type, other.type), shape);
    multiply(op, a, b, stack, y.in(op));
}

void tensordot(Stream& stream, const Block& x, const Block& other, int count, const Options& options, Result y) {
    Operation op(stream);
    options.allow({});
    const int most = std::min(op.read(x, "x").rank(), op.read(other, "other").rank());
    require(count >= 0 && count <= most, "count is ", count, "; it must be from 0 to ", most);
    const Shape inner = part_of(other.shape, 0, count);
    require(part_of(x.shape, x.rank() - count, x.rank()) == inner, "x is ", x.shape, " but other is ", other.shape,
            "; the last ", count, " axes of x must match the first of other");
    const Shape rows = part_of(x.shape, 0, x.rank() - count);
    const Shape columns = part_of(other.shape, count, other.rank());
    y.declare(op, "y", common_type(x.type, other.type), joined(rows, columns));
    const Block a = packed(op, x);
    const Block b = packed(op, other);
    multiply(op, {a.reshape({rows.product(), inner.product()}), a.owner},
             {b.reshape({inner.product(), columns.product()}), b.owner}, {}, y.in(op));
}

void vecdot(Stream& stream, const Block& x, const Block& other, int axis, const Options& options, Result y) {
    Operation op(stream);
    options.allow({});
    const View a = x.move_axis(op.read(x, "x").axis(axis), x.rank() - 1);
    const View b = other.move_axis(op.read(other, "other").axis(axis), other.rank() - 1);
    require(a.shape[a.rank() - 1] == b.shape[b.rank() - 1], "x is ", x.shape, " but other is ", other.shape,
            "; they must match along axis ", axis);
    const Expression terms = Expression(a.conjugate()) * b;
    std::ignore = View::packed(Type::uint8, terms.shape());
    const int last = terms.shape().rank() - 1;
    y.declare(op, "y", common_type(x.type, other.type), part_of(terms.shape(), 0, last));
    reduce(op, Reducer::sum, terms, y.in(op).expand(last));
}

}  // namespace culvert::operations
