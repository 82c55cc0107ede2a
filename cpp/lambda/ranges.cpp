#include "lambda/ranges.hpp"

#include <bit>
#include <cmath>

namespace culvert::lambda {
namespace {

constexpr Range no_range{1, 0, false};

// Products that stay under this cannot overflow on the host.
constexpr double vast = 0x1p62;

Range all_of(Type type) {
    const int bits = static_cast<int>(8 * size_of(type));
    if (bits == 64) return {INT64_MIN, INT64_MAX, true};
    const int64_t count = int64_t{1} << bits;
    return is_unsigned(type) ? Range{0, count - 1, true} : Range{-count / 2, count / 2 - 1, true};
}

Range within(Type type, int64_t low, int64_t high) {
    const Range all = all_of(type);
    return low >= all.low && high <= all.high ? Range{low, high, false} : all;
}

Range sum(Type type, const Range& a, int64_t low, int64_t high) {
    if ((low < 0 && a.low < INT64_MIN - low) || (high > 0 && a.high > INT64_MAX - high)) return all_of(type);
    return within(type, a.low + low, a.high + high);
}

double reach(const Range& a) { return std::max(-static_cast<double>(a.low), static_cast<double>(a.high)); }

Range truth(bool is_sure, bool is_possible) { return {is_sure ? 1 : 0, is_possible ? 1 : 0, false}; }

int64_t moved(int64_t value, int64_t by) { return value == INT64_MIN || value == INT64_MAX ? value : value + by; }

Range arithmetic(const Rule& rule, const Range& a, const Range& b) {
    const Type type = rule.type;
    const Range any = all_of(type);
    switch (rule.kind) {
        case Rule::Kind::add: return sum(type, a, b.low, b.high);
        case Rule::Kind::subtract: return b.low > INT64_MIN ? sum(type, a, -b.high, -b.low) : any;
        case Rule::Kind::multiply: {
            if (reach(a) * reach(b) >= vast) return any;
            const auto [low, high] = std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
            return within(type, low, high);
        }
        // `number` is 1 where the operands are unsigned.
        case Rule::Kind::divide:
            if (b.low < 1 || (rule.number != 0 && a.low < 0)) return any;
            return {std::min(a.low / b.low, a.low / b.high), std::max(a.high / b.low, a.high / b.high), false};
        case Rule::Kind::modulo:
            if (b.low < 1) return any;
            if (a.low >= 0) return {0, std::min(a.high, b.high - 1), false};
            return {rule.number != 0 ? 0 : 1 - b.high, b.high - 1, false};
        case Rule::Kind::bit_and:
            if (a.low < 0 && b.low < 0) return any;
            return {0, std::min(a.low < 0 ? b.high : a.high, b.low < 0 ? a.high : b.high), false};
        case Rule::Kind::bit_or:
            if (a.low < 0 || b.low < 0) return any;
            return {0,
                    static_cast<int64_t>((uint64_t{1} << std::bit_width(static_cast<uint64_t>(a.high | b.high))) - 1),
                    false};
        default:
            if (b.low < 0 || b.high >= 8 * size_of(type)) return any;
            if (rule.number != 0 && a.low < 0) return b.low > 0 ? Range{0, any.high >> (b.low - 1), false} : any;
            return {std::min(a.low >> b.low, a.low >> b.high), std::max(a.high >> b.low, a.high >> b.high), false};
    }
}

Range of_two(const Rule& rule, const Range& a, const Range& b) {
    switch (rule.kind) {
        case Rule::Kind::minimum: return {std::min(a.low, b.low), std::min(a.high, b.high), false};
        case Rule::Kind::maximum: return {std::max(a.low, b.low), std::max(a.high, b.high), false};
        case Rule::Kind::narrow: return within(rule.type, a.low, a.high);
        case Rule::Kind::less:
            return rule.number < 0 ? truth(a.high < b.low, a.low < b.high) : truth(a.high <= b.low, a.low <= b.high);
        case Rule::Kind::equal: return truth(a.low == b.high && a.high == b.low, a.low <= b.high && b.low <= a.high);
        case Rule::Kind::up_to: return {a.low, std::min(a.high, moved(b.high, rule.number)), a.wrapped};
        case Rule::Kind::from: return {std::max(a.low, moved(b.low, rule.number)), a.high, a.wrapped};
        case Rule::Kind::under:
            return b.low < 0
                       ? a
                       : Range{std::max<int64_t>(a.low, 0), std::min(a.high, moved(b.high, rule.number)), a.wrapped};
        case Rule::Kind::except:
            if (b.low != b.high) return a;
            return {moved(a.low, a.low == b.low ? 1 : 0), moved(a.high, a.high == b.low ? -1 : 0), a.wrapped};
        default: return arithmetic(rule, a, b);
    }
}

Range of_rule(const Rule& rule, const int64_t* arguments, const Range* ranges) {
    if (rule.kind == Rule::Kind::exactly) return {rule.number, rule.number, false};
    if (rule.kind == Rule::Kind::argument && arguments != nullptr)
        return {arguments[rule.number], arguments[rule.number], false};
    if (rule.kind <= Rule::Kind::argument) return all_of(rule.type);
    const Range& a = ranges[rule.operands[0]];
    const Range& b = rule.operands[1] >= 0 ? ranges[rule.operands[1]] : a;
    if (rule.kind < Rule::Kind::either) return a.is_empty() || b.is_empty() ? no_range : of_two(rule, a, b);
    if (rule.kind >= Rule::Kind::is_inside) {
        const bool holds = rule.kind == Rule::Kind::is_inside ? a.low >= 0 && a.high < b.low
                           : rule.kind == Rule::Kind::is_zero ? a.low == 0 && a.high == 0
                                                              : !a.wrapped;
        return truth(holds || a.is_empty(), holds || a.is_empty());
    }
    if (rule.kind == Rule::Kind::sum_below) {
        const Range& end = ranges[rule.operands[2]];
        if (a.is_empty() || b.is_empty()) return no_range;
        const Range plain = sum(rule.type, a, b.low, b.high);
        if (plain.wrapped || a.low < 0 || end.low < 0) return plain;
        return {plain.low, std::min(plain.high, end.high - 1), false};
    }
    if (a.is_empty() || b.is_empty()) return a.is_empty() ? b : a;
    Range both{std::min(a.low, b.low), std::max(a.high, b.high), false};
    if (rule.kind == Rule::Kind::steps && !b.wrapped) {
        const Range& step = ranges[rule.operands[2]];
        if (step.low >= 0) both.low = a.low;
        if (step.high <= 0) both.high = a.high;
    }
    return both;
}

}  // namespace

void evaluate(std::span<const Rule> rules, const int64_t* arguments, Range* ranges) {
    for (Range* next = ranges; const Rule& rule : rules) *next++ = of_rule(rule, arguments, ranges);
}

}  // namespace culvert::lambda
