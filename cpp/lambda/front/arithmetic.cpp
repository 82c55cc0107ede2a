#include "lambda/front/arithmetic.hpp"

namespace culvert::lambda {
namespace {

#define CULVERT_DESCRIBE_OP(name, arity, takes, gives, sign) \
    OpFacts{#name, arity, OpFacts::Takes::takes, OpFacts::Gives::gives, sign},
constexpr std::array op_facts{CULVERT_LAMBDA_OPS(CULVERT_DESCRIBE_OP)};

std::optional<int64_t> unwrapped(Op op, Type type, int64_t a, int64_t b) {
    const uint64_t mask = type == Type::int32 ? UINT32_MAX : UINT64_MAX;
    const uint64_t x = static_cast<uint64_t>(a) & mask;
    const uint64_t y = static_cast<uint64_t>(b) & mask;
    const int64_t count = b & (8 * size_of(type) - 1);
    if (is_division(op) && b <= 0) return std::nullopt;
    switch (op) {
        case Op::add: return x + y;
        case Op::subtract: return x - y;
        case Op::multiply: return x * y;
        case Op::divide: return a / b;
        case Op::modulo: return a % b;
        case Op::divide_unsigned: return x / y;
        case Op::modulo_unsigned: return x % y;
        case Op::negate: return 0 - x;
        case Op::bit_and: return a & b;
        case Op::bit_or: return a | b;
        case Op::bit_xor: return a ^ b;
        case Op::shift_left: return x << count;
        case Op::shift_right: return a >> count;
        case Op::shift_unsigned: return x >> count;
        case Op::less: return a < b;
        case Op::at_most: return a <= b;
        case Op::equal: return a == b;
        case Op::unequal: return a != b;
        case Op::below: return x < y;
        case Op::not_above: return x <= y;
        case Op::minimum: return std::min(a, b);
        case Op::maximum: return std::max(a, b);
        case Op::multiply_carries: return x != 0 && y > mask / x;
        default: return std::nullopt;
    }
}

}  // namespace

const OpFacts& facts_of(Op op) { return op_facts.at(static_cast<size_t>(op)); }

std::optional<Op> op_named(std::string_view name) {
    const auto* found = std::ranges::find(op_facts, name, &OpFacts::name);
    return found != op_facts.end() ? std::optional(static_cast<Op>(found - op_facts.begin())) : std::nullopt;
}

int64_t wrapped(int64_t value, Type through) {
    switch (through) {
        case Type::int8: return static_cast<int8_t>(value);
        case Type::uint8: return static_cast<uint8_t>(value);
        case Type::int16: return static_cast<int16_t>(value);
        case Type::uint16: return static_cast<uint16_t>(value);
        case Type::int32:
        case Type::uint32: return static_cast<int32_t>(value);
        default: return value;
    }
}

std::optional<int64_t> fold(Op op, Type type, int64_t a, int64_t b) {
    const std::optional<int64_t> value = unwrapped(op, type, a, b);
    return value ? std::optional(wrapped(*value, type)) : std::nullopt;
}

}  // namespace culvert::lambda
