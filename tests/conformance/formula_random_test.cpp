// Seeded formulas over arrays of every real type, against exact arithmetic.
#include <cfloat>

#include "formulas.hpp"

namespace {

__extension__ using Whole = __int128;

constexpr int count = 48;

struct Kind {
    const char* name;
    culvert_type type;
    int bits;  // Of a floating-point type's significand.
    bool is_signed;

    [[nodiscard]] Whole lowest() const { return is_signed ? -(Whole{1} << (bits - 1)) : 0; }
    [[nodiscard]] Whole highest() const { return lowest() + (Whole{1} << bits) - 1; }
    [[nodiscard]] Whole saturated(Whole x) const { return std::clamp(x, lowest(), highest()); }
    [[nodiscard]] Whole wrapped(Whole x) const { return ((x - lowest()) & ((Whole{1} << bits) - 1)) + lowest(); }
};

constexpr std::array<Kind, 9> wholes{{{"int8", CULVERT_INT8, 8, true},
                                      {"uint8", CULVERT_UINT8, 8, false},
                                      {"int16", CULVERT_INT16, 16, true},
                                      {"uint16", CULVERT_UINT16, 16, false},
                                      {"int32", CULVERT_INT32, 32, true},
                                      {"uint32", CULVERT_UINT32, 32, false},
                                      {"int64", CULVERT_INT64, 64, true},
                                      {"bool", CULVERT_BOOL, 1, false},
                                      {"uint64", CULVERT_UINT64, 64, false}}};
constexpr const Kind& int64 = wholes[6];
constexpr std::array<Kind, 4> reals{{{"float16", CULVERT_FLOAT16, 11, true},
                                     {"bfloat16", CULVERT_BFLOAT16, 8, true},
                                     {"float32", CULVERT_FLOAT32, 24, true},
                                     {"float64", CULVERT_FLOAT64, 53, true}}};

// One element. An error of infinity stands for a value that the manual leaves to wrap, or that overflows.
struct Exact {
    long double value = 0;
    long double error = 0;
    bool fails = false;
};

struct Term {
    std::string text;
    std::array<Exact, count> at{};
    bool in_float64 = false;  // Whether it is sure to be.
};

class RandomFormulas : public WithFormulas {
protected:
    void SetUp() override {
        WithFormulas::SetUp();
        for (const Kind& kind : wholes) add_array(kind, [&] { return static_cast<long double>(draw_whole(kind)); });
        // Many of these lie beside an integer of the arrays above, and tie with it once that is rounded.
        for (const Kind& kind : reals) {
            add_array(kind, [&, i = 0]() mutable {
                const long double near = leaves[4 + 2 * pick(3)].at[i++].value;
                int exponent = 0;
                const long double part =
                    std::frexp(kind.bits < 24 || pick(2) == 0 ? (pick(2001) - 1000) / 16.0L : near, &exponent);
                return std::ldexp(std::rint(std::ldexp(part, kind.bits)), exponent - kind.bits);
            });
        }
    }

    int pick(int choices) { return static_cast<int>(generator() % choices); }

    Whole draw_whole(const Kind& kind) {
        if (pick(8) == 0) return pick(2) == 0 ? kind.lowest() + pick(2) : kind.highest() - pick(2);
        const Whole size = generator() >> (63 - pick(pick(2) == 0 ? std::min(kind.bits, 5) : kind.bits));
        return kind.saturated(kind.is_signed && pick(2) == 0 ? -size : size);
    }

    template <class F>
    void add_array(const Kind& kind, F draw) {
        Term leaf{std::string("a_") + kind.name, {}, kind.type == CULVERT_FLOAT64};
        Numbers values;
        for (Exact& element : leaf.at) values.emplace_back(element.value = draw());
        bindings.emplace_back(leaf.text, array(kind.type, values));
        leaves.push_back(leaf);
    }

    template <class F>
    static Term each(const std::string& text, const Term& a, const Term& b, F compute) {
        Term made{"(" + text + ")", {}, a.in_float64 || b.in_float64};
        for (int i = 0; i < count; ++i) {
            made.at[i] = compute(a.at[i], b.at[i]);
            made.at[i].fails |= a.at[i].fails || b.at[i].fails;
            if (std::isinf(a.at[i].error + b.at[i].error) || std::isnan(made.at[i].error)) made.at[i].error = INFINITY;
        }
        return made;
    }

    template <class F>
    static Term each_whole(const std::string& text, const Term& a, const Term& b, F compute) {
        return each(text, a, b, [&](Exact x, Exact y) {
            const Whole value = compute(static_cast<Whole>(x.value), static_cast<Whole>(y.value));
            return value == int64.saturated(value) ? Exact{static_cast<long double>(value)} : Exact{0, INFINITY};
        });
    }

    static Term choice(const Term& condition, const Term& a, const Term& b) {
        Term made{"(" + condition.text + " ? " + a.text + " : " + b.text + ")"};
        for (int i = 0; i < count; ++i) {
            made.at[i] = condition.at[i].value != 0 ? a.at[i] : b.at[i];
            made.at[i].fails |= condition.at[i].fails;
            if (condition.at[i].error > 0) made.at[i].error = INFINITY;
        }
        return made;
    }

    static Term number(long double value, const std::string& text) {
        Term made{"(" + text + ")"};
        made.at.fill({value});
        return made;
    }

    Term comparison(int depth) {
        const Term a = pick(3) == 0 ? leaves[pick(13)] : whole(depth - 1);
        const Term b = pick(2) == 0 ? leaves[pick(13)] : whole(depth - 1);
        const int which = pick(6);
        const char* mark = std::array{" < ", " <= ", " > ", " >= ", " == ", " != "}[which];
        Term made = each(a.text + mark + b.text, a, b, [&](Exact x, Exact y) {
            const auto order = x.value <=> y.value;
            return Exact{std::array{order < 0, order <= 0, order > 0, order >= 0, order == 0, order != 0}[which] ? 1.0L
                                                                                                                 : 0};
        });
        made.in_float64 = false;
        return made;
    }

    Term whole(int depth) {
        if (depth <= 0) {
            const int64_t literal = std::array<int64_t, 8>{1, 2, -3, 7, 100, -1000, 70'000, 5'000'000'000}[pick(8)];
            return pick(4) == 0 ? number(literal, std::to_string(literal)) : leaves[pick(8)];
        }
        const Term a = whole(depth - 1);
        const Term b = whole(pick(depth));
        const Kind& kind = wholes[pick(7)];
        const std::string cast = kind.name + ("(" + a.text + ")");
        const auto divided = [&](const std::string& text, auto compute) {
            const Term zero = number(0, "0");
            Term quotient = each_whole(text, a, b, [&](Whole x, Whole y) { return y != 0 ? compute(x, y) : 0; });
            return choice(b, quotient, zero);
        };
        const auto floored = [](Whole x, Whole y) { return (x % y + y) % y; };
        const int places = pick(70);
        switch (pick(15)) {
            case 0: return each_whole(a.text + " + " + b.text, a, b, std::plus{});
            case 1: return each_whole(a.text + " - " + b.text, a, b, std::minus{});
            case 2: return each_whole(a.text + " * " + b.text, a, b, std::multiplies{});
            case 3: return divided(a.text + " % " + b.text, std::modulus{});
            case 4: return divided("remainder(" + a.text + ", " + b.text + ")", floored);
            case 5: return divided(a.text + " // " + b.text, [&](Whole x, Whole y) { return (x - floored(x, y)) / y; });
            case 6:
                return each_whole("min(" + a.text + ", " + b.text + ")", a, b,
                                  [](Whole x, Whole y) { return std::min(x, y); });
            case 7:
                return each_whole("abs(" + a.text + ") * sign(" + b.text + ")", a, b, [](Whole x, Whole y) {
                    // The size of the lowest int64 wraps.
                    return x == int64.lowest() ? -x : (x < 0 ? -x : x) * ((y > 0) - (y < 0));
                });
            case 8: return choice(comparison(depth), a, b);
            case 9: return comparison(depth);
            case 10:
                return each_whole("~" + cast, a, a, [&](Whole x, Whole) { return kind.wrapped(~kind.saturated(x)); });
            case 11:
                return each_whole(cast + " << " + std::to_string(places), a, a, [&](Whole x, Whole) {
                    return places < 64 ? kind.wrapped(kind.saturated(x) * (Whole{1} << places)) : 0;
                });
            case 12:
                return each_whole(a.text + " >> " + std::to_string(places), a, a,
                                  [&](Whole x, Whole) { return x >> places; });
            case 13:
                return each_whole("xor(" + cast + ", " + kind.name + "(" + b.text + "))", a, b,
                                  [&](Whole x, Whole y) { return kind.saturated(x) ^ kind.saturated(y); });
            default:
                return each(a.text + "^3", a, a, [](Exact x, Exact) {
                    const long double cube = x.value * x.value * x.value;
                    // The cube of an unsigned value may or may not get the last bit.
                    if (cube >= 0x1p63L && cube < 0x1p64L) return Exact{0, INFINITY};
                    return cube >= -0x1p63L && cube < 0x1p63L ? Exact{cube} : Exact{0, 0, true};
                });
        }
    }

    Term real(int depth) {
        if (depth <= 0) return leaves[9 + pick(4)];
        Term a = real(depth - 1);
        Term b = pick(2) == 0 ? whole(depth - 1) : pick(3) == 0 ? number(0.3L, "0.3") : real(pick(depth));
        if (pick(2) == 0) std::swap(a, b);
        // Each operand may be rounded, and so is the result.
        const long double unit = a.in_float64 || b.in_float64 ? 0x1p-52L : 0x1p-23L;
        const auto loose = [&](Exact x) { return x.error + unit * std::abs(x.value); };
        const auto rounded = [&](long double value, long double error) {
            return Exact{value,
                         std::abs(value) + error < FLT_MAX ? error + unit * std::abs(value) + FLT_MIN : INFINITY};
        };
        switch (pick(4)) {
            case 0:
                return each(a.text + " - " + b.text, a, b,
                            [&](Exact x, Exact y) { return rounded(x.value - y.value, loose(x) + loose(y)); });
            case 1:
                return each(a.text + " * " + b.text, a, b, [&](Exact x, Exact y) {
                    return rounded(x.value * y.value,
                                   loose(x) * (std::abs(y.value) + loose(y)) + loose(y) * std::abs(x.value));
                });
            case 2:
                return each("max(" + a.text + ", " + b.text + ")", a, b,
                            [&](Exact x, Exact y) { return rounded(std::max(x.value, y.value), loose(x) + loose(y)); });
            default: {
                Term chosen = choice(comparison(depth), a, b);
                for (Exact& x : chosen.at) x.error = loose(x);
                chosen.in_float64 = a.in_float64 || b.in_float64;
                return chosen;
            }
        }
    }

    // Returns how many elements it could judge.
    int check(const Term& term) {
        culvert_array result = nullptr;
        culvert_status status = queue(term.text, bindings, &result);
        if (status == CULVERT_OK) status = culvert_stream_synchronize(stream);
        const bool vague = std::ranges::any_of(term.at, [](Exact x) { return std::isinf(x.error); });
        const bool fails = std::ranges::any_of(term.at, [](Exact x) { return x.fails && !std::isinf(x.error); });
        if (fails || (vague && status != CULVERT_OK)) {
            EXPECT_FAILS(status, CULVERT_INVALID_ARGUMENT, "overflows") << term.text;
            return 0;
        }
        EXPECT_EQ(status, CULVERT_OK) << term.text << ": " << culvert_error_message();
        if (status != CULVERT_OK) return 0;
        const Numbers values = values_of(result);
        const auto* whole = std::ranges::find(wholes, type_of(result), &Kind::type);
        const auto* real = std::ranges::find(reals, type_of(result), &Kind::type);
        int judged = 0;
        for (int i = 0; i < count; ++i) {
            auto [value, error, unused] = term.at[i];
            if (std::isinf(error) || (type_of(result) == CULVERT_FLOAT16 && std::abs(value) + error > 65000)) continue;
            if (whole != wholes.end()) value = whole->saturated(static_cast<Whole>(value));
            if (real != reals.end())
                error += std::ldexp(std::abs(value) + error, -real->bits) + (real->bits == 11 ? 0x1p-25L : 0);
            const long double actual = values[values.size() > 1 ? i : 0].real();
            EXPECT_LE(std::abs(actual - value), error)
                << term.text << " gives " << actual << ", not " << value << ", at " << i;
            ++judged;
        }
        culvert_discard(result);
        return judged;
    }

    Bindings bindings;
    std::vector<Term> leaves;
};
ALSO_ON_OPENCL(RandomFormulas);

TEST_P(RandomFormulas, agree_with_exact_arithmetic) {
    // Elsewhere each one is a kernel to compile.
    const int formulas = on("cpu") ? 2000 : on("cuda") ? 120 : 10;
    int judged = 0;
    for (int i = 0; i < formulas && !HasFailure(); ++i)
        judged += check(i % 2 == 0 ? whole(1 + pick(3)) : real(1 + pick(3)));
    EXPECT_GT(judged, formulas * count / 2);
}

}  // namespace
