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

void declare_assignment(Operation& op, const Operand& value, const Block& y) {
    value.declare(op, "value");
    require_keeps_imaginary(value.expression(), op.write(y, "y").type);
    require_repeats_over(value.shape(), "value", y.shape, " of y");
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

Operand meshgrid(Stream& stream, const std::vector<Block>& arrays, int which, bool matrix_indexing) {
    require(which >= 0 && which < std::ssize(arrays), "which is ", which, ", but there are ", arrays.size(), " arrays");
    const auto axis_of = [&](int i) { return !matrix_indexing && arrays.size() > 1 && i < 2 ? 1 - i : i; };
    Shape shape;
    for (int axis = 0; axis < std::ssize(arrays); ++axis) {
        require_vector(arrays[axis_of(axis)], "an array");
        shape.insert(axis, arrays[axis_of(axis)].size());
    }
    Block line = arrays[which];
    while (line.rank() < shape.rank() - axis_of(which)) line = {line.expand(1), line.owner};
    return broadcast_to(stream, Operand(line), shape);
}

Operand sliding_windows(Stream& stream, const Block& x, int64_t length, int axis) {
    const Operand all(x.as(x.windows(x.axis(axis), length)));
    return {stream, std::span(&all, 1), all.expression()};
}

void assign(Stream& stream, const Operand& value, const Block& y) {
    Operation op(stream);
    declare_assignment(op, value, y);
    if (value.device() == nullptr) return fill(op, number_for(value.expression(), y), y);
    value.start(op, std::array<View, 1>{y});
    evaluate(op, value.expression(), y, Author::user);
}

void assign_all(Stream& stream, const std::vector<Operand>& values, const std::vector<Block>& targets,
                const Options& options) {
    Operation op(stream);
    options.allow({});
    require(values.size() == targets.size(), "there are ", values.size(), " values but ", targets.size(), " targets");
    std::vector<Expression> expressions;
    std::vector<View> outputs;
    for (size_t i = 0; i < values.size(); ++i) {
        declare_assignment(op, values[i], targets[i]);
        for (const View& earlier : outputs) require_apart(earlier, "one target", targets[i], "another");
        expressions.push_back(values[i].expression());
        outputs.push_back(targets[i]);
    }
    for (const Operand& value : values) value.start(op, outputs);
    evaluate(op, expressions, outputs);
}

void assign_where(Stream& stream, const Operand& mask, Operand value, const Block& y) {
    require_mask(mask.type());
    require_repeats_over(mask.shape(), "mask", y.shape, " of y");
    require_repeats_over(value.shape(), "value", y.shape, " of y");
    require_keeps_imaginary(value.expression(), y.type);
    // A wider target widens the computation of the values, but not that of the mask.
    if (value.device() != nullptr && value.array() == nullptr && is_floating(value.type()) &&
        real_type(y.type) == Type::float64 && real_type(value.type()) != Type::float64)
        value = Operand(value.evaluated(stream, "value", y.type));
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
