#include "lambda/front/builder.hpp"

#include <bit>
#include <cfloat>
#include <cmath>

namespace culvert::lambda {

void Builder::reset() {
    program_.steps.clear();
    program_.blocks.clear();
    given_.clear();
    phase = -1;
}

int Builder::new_block() {
    program_.blocks.emplace_back();
    return static_cast<int>(program_.blocks.size() - 1);
}

std::pair<int, int> Builder::branch(Id condition) {
    bool holds = true;
    for (; is_truth(condition) && program_[condition].op == Op::equal; holds = !holds) {
        const std::vector<Id>& sides = program_[condition].operands;
        if (!is_truth(sides[0]) || program_.known(sides[1]) != 0) break;
        condition = sides[0];
    }
    const int yes = new_block();
    const int no = new_block();
    program_.blocks[block].condition = condition;
    program_.blocks[block].targets = {yes, no};
    return holds ? std::pair(yes, no) : std::pair(no, yes);
}

Id Builder::add(Step step) {
    step.block = block;
    step.where = where;
    step.phase = phase;
    program_.steps.push_back(std::move(step));
    return program_.blocks[block].steps.emplace_back(static_cast<Id>(program_.steps.size() - 1));
}

Id Builder::given(Action action, Type type, int64_t number, std::vector<int> storages) {
    const auto [entry, is_new] =
        given_.try_emplace({action, type, number, storages}, static_cast<Id>(program_.steps.size()));
    if (is_new)
        program_.steps.push_back({.action = action, .type = type, .number = number, .storages = std::move(storages)});
    return entry->second;
}

Id Builder::phi(Type type, int of_block) {
    program_.steps.push_back({.action = Action::phi, .type = type, .block = of_block, .phase = phase});
    return static_cast<Id>(program_.steps.size() - 1);
}

Id Builder::real(double value, Type type) {
    return constant(
        type == Type::float32 ? std::bit_cast<int32_t>(static_cast<float>(value)) : std::bit_cast<int64_t>(value),
        type);
}

std::optional<double> Builder::known_real(Id id) const {
    const std::optional<int64_t> bits = program_.known(id);
    if (!bits || !is_floating(type(id))) return std::nullopt;
    return type(id) == Type::float32 ? std::bit_cast<float>(static_cast<int32_t>(*bits)) : std::bit_cast<double>(*bits);
}

Id Builder::apply(Op op, std::vector<Id> operands) {
    const OpFacts& facts = facts_of(op);
    // .NET mixes an int with a native one, and a float with a double.
    const size_t alike = is_shift(op) || op == Op::ldexp ? 1 : op == Op::choose ? 2 : operands.size();
    Type common = type(operands[0]);
    for (size_t i = 1; i < operands.size(); ++i) {
        require_sound(is_floating(type(operands[i])) == (i < alike && is_floating(common)), "operands differ in type");
        if (i < alike) common = std::max(common, type(operands[i]));
    }
    for (size_t i = 0; i < operands.size(); ++i) operands[i] = convert(operands[i], i < alike ? common : Type::int32);
    require_sound(facts.takes != (is_floating(common) ? OpFacts::Takes::whole : OpFacts::Takes::real),
                  "an operand has the wrong type");
    if (const std::optional<Id> simple = simplified(op, operands)) return *simple;
    Type result = facts.gives == OpFacts::Gives::integer ? Type::int32 : common;
    if (facts.gives == OpFacts::Gives::other) {
        const bool is_wide = size_of(common) == 8;
        result =
            is_floating(common) ? (is_wide ? Type::int64 : Type::int32) : (is_wide ? Type::float64 : Type::float32);
        if (const auto bits = program_.known(operands[0])) return constant(*bits, result);
    }
    return add({.action = Action::compute, .type = result, .operands = std::move(operands), .op = op});
}

std::optional<Id> Builder::simplified(Op op, const std::vector<Id>& operands) {
    const Id a = operands.front();
    const Id b = operands.back();
    const std::optional<int64_t> last = program_.known(b);
    if (op == Op::choose) return last ? std::optional(operands[*last != 0 ? 0 : 1]) : std::nullopt;
    if (is_floating(type(a))) {
        if ((op == Op::pow || op == Op::strict_pow) && known_real(b) == 2) return apply(Op::multiply, {a, a});
        if (op == Op::divide_overflows) return constant(0);
        if (op != Op::below && op != Op::not_above) return std::nullopt;
        return apply(Op::equal, {apply(op == Op::below ? Op::at_most : Op::less, {b, a}), constant(0)});
    }
    if (!last) return std::nullopt;
    if (op == Op::unequal && last == 0 && is_truth(a)) return a;
    if (op == Op::divide_overflows && last != -1) return constant(0);
    const std::optional<int64_t> first = program_.known(a);
    const std::optional<int64_t> value = first ? fold(op, type(a), *first, *last) : std::nullopt;
    return value ? std::optional(constant(*value, is_test(op) ? Type::int32 : type(a))) : std::nullopt;
}

// Java has most functions only for doubles, where (float) Math.sin(x) is the way to write that of a float.
std::optional<Id> Builder::in_single_precision(const Step& step) {
    const bool is_function = facts_of(step.op).gives == OpFacts::Gives::library || step.op == Op::strict_pow;
    if (step.action != Action::compute || !is_function || step.op == Op::fma || step.op == Op::ldexp)
        return std::nullopt;
    const Op op = step.op;
    std::vector<Id> operands = step.operands;
    for (Id& operand : operands) {
        const std::optional<double> number = known_real(operand);
        if (number && std::fabs(*number) <= FLT_MAX && static_cast<float>(*number) == *number) {
            operand = real(*number, Type::float32);
        } else if (program_[operand].action == Action::convert &&
                   type(program_[operand].operands[0]) == Type::float32) {
            operand = program_[operand].operands[0];
        } else {
            return std::nullopt;
        }
    }
    return apply(op, std::move(operands));
}

Id Builder::convert(Id value, Type through, bool is_unsigned) {
    require_sound(is_integer(through) || working_type(through) == through, "a conversion's type is no plain number");
    const Type from = type(value);
    const Type to = working_type(through);
    if (from == to && size_of(through) == size_of(to)) return value;
    if (is_floating(from) && size_of(through) < 4) return convert(convert(value, Type::int32), through);
    if (const auto number = program_.known(value); number && is_integer(from) && is_integer(to))
        return constant(wrapped(is_unsigned && from == Type::int32 ? *number & UINT32_MAX : *number, through), to);
    if (from == Type::float64 && to == Type::float32) {
        if (const std::optional<Id> single = in_single_precision(program_[value])) return *single;
    }
    return add({.action = Action::convert,
                .type = to,
                .operands = {value},
                .number = is_unsigned ? 1 : 0,
                .through = through});
}

Id Builder::misfit(Id value, Type through, bool is_unsigned) {
    require_sound(is_integer(through), "only an integer can overflow");
    const int digits = static_cast<int>(8 * size_of(through)) - (culvert::is_unsigned(through) ? 0 : 1);
    if (is_floating(type(value))) {
        const Id whole = apply(Op::trunc, {value});
        const double end = std::ldexp(1.0, digits);
        return apply(Op::bit_or,
                     {apply(Op::below, {whole, real(culvert::is_unsigned(through) ? 0 : -end, type(value))}),
                      apply(Op::at_most, {real(end, type(value)), whole})});
    }
    const bool is_huge_if_negative = is_unsigned && type(value) == Type::int64;
    if (is_huge_if_negative && through == Type::uint64) return constant(0);
    const int64_t highest = digits >= 63 ? INT64_MAX : (int64_t{1} << digits) - 1;
    const int64_t lowest = is_huge_if_negative || culvert::is_unsigned(through) ? 0 : -highest - 1;
    const Id wide = convert(value, Type::int64, is_unsigned);
    return apply(Op::bit_or, {apply(Op::less, {wide, constant(lowest, Type::int64)}),
                              apply(Op::less, {constant(highest, Type::int64), wide})});
}

}  // namespace culvert::lambda
