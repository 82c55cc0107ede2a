#include "operations/arrays/products.hpp"

#include "blas/gemm.hpp"
#include "blas/level1.hpp"
#include "operations/arrays/promotion.hpp"
#include "operations/packing.hpp"

namespace culvert::operations {
namespace {

// One matrix, or one for each of a stack along the first of three axes.
Block as_stack(Operation& op, const Block& x, const Shape& stack, Type type) {
    const Shape matrix = x.shape.part(x.rank() - 2, x.rank());
    const bool is_single = x.size() == matrix.product();
    Block all = is_single ? Block(x.reshape(matrix), x.owner) : Block(x.repeated(stack.followed_by(matrix)), x.owner);
    if (all.type != type || all.rank() > 3) all = packed_as(op, all, type);
    return is_single ? all : Block(all.reshape(Shape{-1}.followed_by(matrix)), all.owner);
}

// A GPU's BLAS takes up to twice as long as a reduction does to multiply a vector by a long, narrow matrix.
bool is_narrow(const Shape& product, const View& a) {
    const int64_t inner = a.shape[a.rank() - 1];
    const int64_t outputs = product.product();
    return std::min(product[0], product[1]) == 1 && (inner <= 64 || outputs <= 256) && outputs >= (1 << 20) / inner;
}

}  // namespace

void multiply(Operation& op, const Block& x, const Block& other, const Shape& stack, const View& y) {
    if (x.size() == 0 || other.size() == 0) return clear(op, y);
    const Block a = as_stack(op, x, stack, y.type);
    const Block b = as_stack(op, other, stack, y.type);
    const Shape matrix{a.shape[a.rank() - 2], b.shape[b.rank() - 1]};
    const View c = y.reshape(a.rank() + b.rank() > 4 ? Shape{-1}.followed_by(matrix) : matrix);
    if (op.device().is_host() && is_field(y.type) && c.rank() == 2 && c.size() == 1)
        return blas::dot(op, a.index(0, 0), b.index(1, 0), c.reshape({}));
    if (!is_floating(y.type) || matrix.product() == 1 ||
        (!op.device().is_host() && !is_complex(y.type) && is_narrow(matrix, a))) {
        return reduce(op, Reducer::sum, Expression(a.expand(a.rank())) * b.expand(b.rank() - 2),
                      c.expand(c.rank() - 1));
    }
    const auto stack_last = [](const View& view) { return view.rank() == 3 ? view.move_axis(0, 2) : view; };
    if (is_half(y.type)) return blas::gemm_rounded(op, stack_last(a), stack_last(b), stack_last(c));
    blas::gemm(op, stack_last(a), stack_last(b), stack_last(c));
}

void matmul(Stream& stream, const Block& x, const Block& other, const Options& options, Result y) {
    Operation op(stream);
    options.allow({});
    require(op.read(x, "x").rank() > 0 && op.read(other, "other").rank() > 0, "x has shape ", x.shape, " and other ",
            other.shape, "; each needs at least one axis");
    const Block a = x.rank() == 1 ? Block(x.expand(0), x.owner) : x;
    const Block b = other.rank() == 1 ? Block(other.expand(1), other.owner) : other;
    require(a.shape[a.rank() - 1] == b.shape[b.rank() - 2], "x is ", x.shape, " but other is ", other.shape,
            "; the inner sizes must match");
    const Shape stack = broadcast(a.shape.part(0, a.rank() - 2), b.shape.part(0, b.rank() - 2));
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
    const Shape inner = other.shape.part(0, count);
    require(x.shape.part(x.rank() - count, x.rank()) == inner, "x is ", x.shape, " but other is ", other.shape,
            "; the last ", count, " axes of x must match the first of other");
    const Shape rows = x.shape.part(0, x.rank() - count);
    const Shape columns = other.shape.part(count, other.rank());
    y.declare(op, "y", common_type(x.type, other.type), rows.followed_by(columns));
    const Block a = packed(op, x);
    const Block b = packed(op, other);
    multiply(op, {a.reshape({rows.product(), inner.product()}), a.owner},
             {b.reshape({inner.product(), columns.product()}), b.owner}, {}, y.in(op));
}

void tensordot(Stream& stream, const Block& x, const Block& other, const Shape& axes, const Shape& other_axes,
               const Options& options, Result y) {
    require(axes.rank() == other_axes.rank(), "there are ", axes.rank(), " axes of x but ", other_axes.rank(),
            " of other");
    const auto rest = [](const View& array, const Shape& summed) {
        Shape kept;
        for (int axis = 0; axis < array.rank(); ++axis) {
            if (std::ranges::none_of(summed, [&](int64_t given) { return array.axis(given) == axis; }))
                kept.insert(kept.rank(), axis);
        }
        return kept;
    };
    tensordot(stream, x.as(x.permute(rest(x, axes).followed_by(axes))),
              other.as(other.permute(other_axes.followed_by(rest(other, other_axes)))), axes.rank(), options, y);
}

void outer(Stream& stream, const Block& x, const Block& other, const Options& options, Result y) {
    Operation op(stream);
    options.allow({});
    require_vector(op.read(x, "x"), "x");
    require_vector(op.read(other, "other"), "other");
    y.declare(op, "y", common_type(x.type, other.type), {x.size(), other.size()});
    evaluate(op, Expression(x.expand(1)) * other, y.in(op));
}

void cross(Stream& stream, const Block& x, const Block& other, int axis, const Options& options, Result y) {
    Operation op(stream);
    options.allow({});
    const Shape shape = broadcast(op.read(x, "x").shape, op.read(other, "other").shape);
    if (axis >= 0) axis = View{.shape = shape}.axis(axis) - shape.rank();
    require(x.shape[x.axis(axis)] == 3 && other.shape[other.axis(axis)] == 3, "x is ", x.shape, " and other is ",
            other.shape, "; both must have the extent 3 along axis ", axis);
    y.declare(op, "y", common_type(x.type, other.type), shape);
    const auto part = [&](const View& vectors, int i) { return vectors.index(vectors.axis(axis), i % 3); };
    std::vector<Expression> values;
    std::vector<View> targets;
    for (int i = 0; i < 3; ++i) {
        values.push_back(Expression(part(x, i + 1)) * part(other, i + 2) -
                         Expression(part(x, i + 2)) * part(other, i + 1));
        targets.push_back(part(y.in(op), i));
    }
    evaluate(op, values, targets);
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
    y.declare(op, "y", common_type(x.type, other.type), terms.shape().part(0, last));
    reduce(op, Reducer::sum, terms, y.in(op).expand(last));
}

}  // namespace culvert::operations
