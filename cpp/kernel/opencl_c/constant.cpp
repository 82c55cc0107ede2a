#include "kernel/opencl_c/constant.hpp"

#include <charconv>

namespace culvert::kernel::opencl_c {
namespace {

struct Integer {
    uint64_t bits;
    bool is_unsigned = false;

    [[nodiscard]] int64_t value() const { return static_cast<int64_t>(bits); }
};

Integer truth(bool holds) { return {holds ? 1U : 0U}; }

Integer literal(const Token& token) {
    std::string_view digits = token.text;
    if (digits.size() == 3 && digits[0] == '\'') return {static_cast<uint64_t>(digits[1])};
    const std::string_view suffix = digits.substr(digits.find_last_not_of("uUlL") + 1);
    digits.remove_suffix(suffix.size());
    const char prefix = digits.size() > 2 && digits[0] == '0' ? static_cast<char>(digits[1] | ' ') : '\0';
    const int base = prefix == 'x' ? 16 : prefix == 'b' ? 2 : digits.starts_with('0') ? 8 : 10;
    digits.remove_prefix(base == 16 || base == 2 ? 2 : 0);
    Integer number{0};
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number.bits, base);
    if (error != std::errc() || end != digits.data() + digits.size())
        reject(token, "expected an integer literal, but found ", Quoted{token.text});
    number.is_unsigned = number.value() < 0 || suffix.find_first_of("uU") != std::string_view::npos;
    return number;
}

// A divisor is not zero.
Integer apply(std::string_view mark, Integer a, Integer b) {
    const bool is_unsigned = a.is_unsigned || b.is_unsigned;
    const auto number = [&](uint64_t bits) { return Integer{bits, is_unsigned}; };
    const auto less = [&](Integer x, Integer y) { return is_unsigned ? x.bits < y.bits : x.value() < y.value(); };
    if (mark == "||") return truth(a.bits != 0 || b.bits != 0);
    if (mark == "&&") return truth(a.bits != 0 && b.bits != 0);
    if (mark == "==" || mark == "!=") return truth((a.bits == b.bits) == (mark == "=="));
    if (mark == "<" || mark == ">=") return truth(less(a, b) == (mark == "<"));
    if (mark == ">" || mark == "<=") return truth(less(b, a) == (mark == ">"));
    if (mark == "<<") return {a.bits << b.bits % 64, a.is_unsigned};
    if (mark == ">>") return {a.is_unsigned ? a.bits >> b.bits % 64 : a.value() >> b.bits % 64, a.is_unsigned};
    switch (mark[0]) {
        case '|': return number(a.bits | b.bits);
        case '^': return number(a.bits ^ b.bits);
        case '&': return number(a.bits & b.bits);
        case '+': return number(a.bits + b.bits);
        case '-': return number(a.bits - b.bits);
        case '*': return number(a.bits * b.bits);
        default: break;
    }
    // The least integer over -1 would trap.
    const uint64_t quotient = is_unsigned ? a.bits / b.bits : b.value() == -1 ? -a.bits : a.value() / b.value();
    return number(mark == "/" ? quotient : a.bits - quotient * b.bits);
}

// A part that is not `live` is one that && or ?: skips, and may divide by zero.
class Evaluator {
public:
    Evaluator(std::span<const Token> tokens, const Token& at) : rest_(tokens), at_(at) {}

    int64_t run() {
        const Integer result = conditional(true);
        if (!rest_.empty()) reject(at_, "expected an operator, but found ", Quoted{next()});
        return result.value();
    }

private:
    [[nodiscard]] std::string_view next() const { return rest_.empty() ? "" : rest_.front().text; }

    const Token& take() {
        if (rest_.empty()) reject(at_, "the constant expression ends too soon");
        return std::exchange(rest_, rest_.subspan(1)).front();
    }

    void expect(std::string_view mark) {
        if (take().text != mark) reject(at_, "expected ", Quoted{mark}, " in the constant expression");
    }

    Integer conditional(bool live) {
        const Deeper deeper(depth_, at_);
        const Integer condition = binary(1, live);
        if (next() != "?") return condition;
        take();
        const Integer yes = conditional(live && condition.bits != 0);
        expect(":");
        const Integer no = conditional(live && condition.bits == 0);
        return {condition.bits != 0 ? yes.bits : no.bits, yes.is_unsigned || no.is_unsigned};
    }

    Integer binary(int least, bool live) {
        Integer left = unary(live);
        while (precedence(next()) >= least) {
            const std::string_view mark = take().text;
            Integer right = binary(precedence(mark) + 1, live && mark != (left.bits != 0 ? "||" : "&&"));
            if ((mark == "/" || mark == "%") && right.bits == 0) {
                if (live) reject(at_, "the constant expression divides by zero");
                right.bits = 1;
            }
            left = apply(mark, left, right);
        }
        return left;
    }

    Integer unary(bool live) {
        const Deeper deeper(depth_, at_);
        const Token& token = take();
        if (token.text == "(") {
            const Integer inner = conditional(live);
            expect(")");
            return inner;
        }
        if (token.text.size() > 1 || token.text.find_first_of("+-~!") != 0) return literal(token);
        const Integer operand = unary(live);
        if (token.text == "!") return truth(operand.bits == 0);
        return {token.text == "+"   ? operand.bits
                : token.text == "-" ? -operand.bits
                                    : ~operand.bits,
                operand.is_unsigned};
    }

    std::span<const Token> rest_;
    const Token& at_;
    int depth_ = 0;
};

}  // namespace

int64_t evaluate_constant(std::span<const Token> tokens, const Token& at) { return Evaluator(tokens, at).run(); }

}  // namespace culvert::kernel::opencl_c
