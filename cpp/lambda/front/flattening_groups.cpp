// Every thread of a group runs the group's own code, with the same values, and shares out the items of each phase.
#include <bit>
#include <limits>

#include "lambda/front/flattener.hpp"

namespace culvert::lambda {
namespace {

int64_t neutral_bits(Op op, Type type) {
    return dispatch_among<int32_t, int64_t, float, double>(type, [&]<class T>() -> int64_t {
        using Limits = std::numeric_limits<T>;
        const T highest = Limits::has_infinity ? Limits::infinity() : Limits::max();
        const T lowest = Limits::has_infinity ? -Limits::infinity() : Limits::min();
        return std::bit_cast<std::conditional_t<sizeof(T) == 4, int32_t, int64_t>>(op == Op::add       ? T{}
                                                                                   : op == Op::minimum ? highest
                                                                                                       : lowest);
    });
}

}  // namespace

void Flattener::obey_for_group(const Order& order) {
    const auto [first, second] = order.arguments;
    if (order.code >= Code::phase && builder_.phase >= 0)
        refuse("start a phase within a phase; write a plain loop there, or end the first phase");
    if (order.code == Code::phase) return phase(static_cast<int>(first), std::nullopt);
    if (order.code == Code::collect) {
        const auto op = static_cast<Op>(first);
        const auto type = static_cast<Type>(second);
        require_sound((op == Op::add || op == Op::minimum || op == Op::maximum) &&
                          is_type(static_cast<culvert_type>(second)) && working_type(type) == type,
                      "a group cannot collect in that way");
        return phase(1, std::pair(op, type));
    }
    const std::vector<Value> values = pop(order.code == Code::group_size ? 1 : 2);
    expect(values[0], Kind::group);
    if (order.code == Code::group_size) return push(builder_.constant(program_.group_size));
    if (order.code == Code::group_index) {
        const int64_t axis = program_.known(integer(values[1])).value_or(-1);
        if (axis < 0 || axis >= program_.axes)
            refuse(text("ask for a group's index, unless the axis is a constant below the launch's ", program_.axes));
        return push(builder_.given(Action::index, program_.index, axis));
    }
    const Value& array = expect(values[1], Kind::memory);
    const Storage& storage = program_.storages[array.path[0]];
    if (array.path.size() > 1 || array.type != CULVERT_INT32 || storage.space != Storage::Space::shared ||
        storage.extents.rank() > 1)
        refuse("take prefix sums of anything but one array of ints that its group has made");
    push(builder_.add({.action = Action::prefix_sums, .storages = array.path}));
}

// With no axes, it has an item for each thread.
void Flattener::phase(int axes, std::optional<std::pair<Op, Type>> total) {
    require_sound(axes <= most_axes, "a phase has too many axes");
    const Value body = expect(pop(), Kind::closure);
    std::vector<Id> counts;
    for (const Value& count : pop(axes))
        counts.push_back(
            builder_.apply(Op::maximum, {builder_.convert(integer(count), Type::int32), builder_.constant(0)}));
    expect(pop(), Kind::group);
    if (axes == 0) counts.push_back(builder_.constant(program_.group_size));
    Id items = builder_.convert(counts[0], Type::int64);
    for (size_t axis = 1; axis < counts.size(); ++axis) items = builder_.apply(Op::multiply, {items, counts[axis]});
    const int64_t known = program_.known(items).value_or(INT64_MAX);
    // It is compared as unsigned, so that it may pass the highest int.
    const Type counter = counts.size() == 1 || known <= INT32_MAX ? Type::int32 : Type::int64;
    items = builder_.convert(items, counter);

    builder_.phase = phases_++;
    groups_cells_.clear();
    for (const auto& [cell, value] : state_.cells) groups_cells_.insert(cell);
    const State before = state_;
    builder_.add({.action = Action::begin_phase});
    const Type type = total ? total->second : Type::int32;
    const Id neutral = builder_.constant(total ? neutral_bits(total->first, type) : 0, type);
    const auto jump = [&](int target, std::vector<BasicBlock::Move> moves) {
        program_.blocks[builder_.block].moves = std::move(moves);
        builder_.jump(target);
    };

    const bool repeats = known > program_.group_size;
    Id item = builder_.convert(builder_.given(Action::thread, Type::int32), counter);
    Id sum = neutral;
    const int head = repeats ? builder_.new_block() : -1;
    if (repeats) {
        const Id start = std::exchange(item, builder_.phi(counter, head));
        sum = builder_.phi(type, head);
        jump(head, {{item, start}, {sum, neutral}});
        builder_.block = head;
    }
    const auto [inside, outside] = builder_.branch(builder_.apply(Op::below, {item, items}));
    builder_.block = inside;
    program_.phase_items.resize(phases_);
    program_.phase_items.back() = item;
    std::vector<Value> arguments = body.parts;
    Id rest = item;
    for (size_t axis = counts.size(); axis-- > 0;) {
        const Id own =
            builder_.convert(axis > 0 ? builder_.apply(Op::modulo_unsigned, {rest, counts[axis]}) : rest, Type::int32);
        if (axis > 0) rest = builder_.apply(Op::divide_unsigned, {rest, counts[axis]});
        const int64_t place = static_cast<int64_t>(counts.size()) << 2 | static_cast<int64_t>(axis);
        arguments.insert(
            arguments.begin() + std::ssize(body.parts),
            number(builder_.add({.action = Action::within, .operands = {own, counts[axis]}, .number = place})));
    }
    require_sound(std::ssize(arguments) == assembly_.procedures[body.id].parameters,
                  "a phase has the wrong parameters");
    for (Value& argument : arguments) push(std::move(argument));
    const bool returns = invoke(body.id);
    const Id next =
        returns && total ? builder_.apply(total->first, {sum, builder_.convert(step_of(pop()), type)}) : sum;

    if (repeats) {
        if (returns)
            jump(head, {{item, builder_.apply(Op::add, {item, builder_.constant(program_.group_size)})}, {sum, next}});
        builder_.block = outside;
    } else {
        const int end = builder_.new_block();
        sum = builder_.phi(type, end);
        if (returns) jump(end, {{sum, next}});
        builder_.block = outside;
        jump(end, {{sum, neutral}});
        builder_.block = end;
    }
    builder_.add({.action = Action::end_phase});
    builder_.phase = -1;
    state_ = before;
    if (total) push(builder_.add({.action = Action::collect, .type = type, .operands = {sum}, .op = total->first}));
}

}  // namespace culvert::lambda
