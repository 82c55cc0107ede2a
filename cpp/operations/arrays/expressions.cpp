#include "operations/arrays/expressions.hpp"

#include "operations/formula/functions.hpp"

namespace culvert::operations {
namespace {

void require_repeats_over(const Shape& shape, const char* name, const Shape& wider, const char* other) {
    require(broadcast(shape, wider) == wider, name, " has shape ", shape, ", which does not repeat over the shape ",
            wider, other);
}

Coefficient number_for(const Expression& number, const View& y) {
    return {to_element(to_scalar((*number).number, number.type()), y.type, "value")};
}

}  // namespace

Operand apply(Stream& stream, culvert_function function, std::vector<Operand> operands) {
    const ElementFunction& found = element_function(function);
    require(std::ssize(operands) == found.arguments, found.name, " takes ", found.arguments, " operands, and has ",
            operands.size());
    return Operand::build(stream, std::move(operands), found.call);
}

Operand cast(Stream& stream, const Operand& x, Type type) {
    return Operand::build(stream, {x}, [&](const auto& parts) { return parts[0].cast(type); });
}

Operand broadcast_to(Stream& stream, const Operand& x, const Shape& shape) {
    require_repeats_over(x.shape(), "x", View::packed(x.type(), shape).shape, "");
    return Operand::build(stream, {x}, [&](const auto& parts) { return parts[0].repeated(shape); });
}

Operand sliding_windows(Stream& stream, const Block& x, int64_t length, int axis) {
    axis = x.axis(axis);
    require(length >= 1 && length <= x.shape[axis], "length is ", length, "; it must be from 1 to the axis's extent, ",
            x.shape[axis]);
    View windows = x;
    windows.shape[axis] -= length - 1;
    windows.shape.insert(x.rank(), length);
    windows.strides.insert(x.rank(), x.strides[axis]);
    const Operand all(Block(windows, x.owner));
    return {stream, std::span(&all, 1), all.expression()};
}

void assign(Stream& stream, const Operand& value, const Block& y) {
    Operation op(stream);
    value.declare(op, "value");
    require_keeps_imaginary(value.expression(), op.write(y, "y").type);
    require_repeats_over(value.shape(), "value", y.shape, " of y");
    if (value.device() == nullptr) return fill(op, number_for(value.expression(), y), y);
    value.start(op, &y);
    evaluate(op, value.expression(), y, Author::user);
}

void assign_where(Stream& stream, const Operand& mask, const Operand& value, const Block& y) {
    require(mask.type() == Type::boolean, "mask is ", mask.type(), "; it must be bool, as a comparison gives");
    require_repeats_over(mask.shape(), "mask", y.shape, " of y");
    require_repeats_over(value.shape(), "value", y.shape, " of y");
    require_keeps_imaginary(value.expression(), y.type);
    // The elements that stay must not pass through the value's type.
    const auto choose = [&](const auto& parts) {
        if (value.device() != nullptr) return select(parts[0], parts[1].cast(y.type), parts[2]);
        return select(parts[0], Expression(number_for(parts[1], y), y.type), parts[2]);
    };
    assign(stream, Operand::build(stream, {mask, value, Operand(y)}, choose), y);
}

culvert_scalar item(Stream& stream, const Operand& x) {
    Operation op(stream);
    x.declare(op, "x");
    require(x.shape().product() == 1, "x has shape ", x.shape(), "; it must have one element");
    const View letter = op.mailbox(x.type());
    x.start(op);
    evaluate(op, x.expression(), letter, Author::user);
    return to_scalar(op.collect(), x.type());
}

}  // namespace culvert::operations
