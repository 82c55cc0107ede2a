// The grammar, from the loosest binding:
//
//   formula = either ["?" formula ":" formula]      compared = sum [("<" | "<=" | ">" | ">=" | "==" | "!=") sum]
//   either  = both {"||" both}                      sum      = product {("+" | "-") product}
//   both    = compared {"&&" compared}              product  = signed {("*" | "/" | "%") signed}
//   signed  = ("-" | "+" | "!") signed | power      power    = value [("^" | "**") signed]
//   value   = number | name | name "(" formula {"," formula} ")" | "(" formula ")"
#include "kernel/formula.hpp"

#include <fast_float/fast_float.h>

#include <charconv>
#include <numbers>

#include "kernel/tokens.hpp"

namespace culvert::kernel {
namespace {

constexpr size_t longest_formula = 4096;
constexpr size_t most_steps = 1024;
constexpr int deepest_nesting = 64;

// The functions that are not called as their steps are.
constexpr std::array<std::pair<std::string_view, Step>, 7> renamed{{{"abs", Step::magnitude},
                                                                    {"conj", Step::conjugate},
                                                                    {"real", Step::real},
                                                                    {"imag", Step::imaginary},
                                                                    {"min", Step::minimum},
                                                                    {"max", Step::maximum},
                                                                    {"where", Step::select}}};

bool is_real_function(Step step) {
    return (step >= Step::sqrt && step < Step::add) || (step > Step::either && step < Step::select);
}
bool is_rounding(Step step) { return step >= Step::floor && step <= Step::rint; }
bool gives_fractions(Step step) { return step == Step::divide || (is_real_function(step) && !is_rounding(step)); }
bool gives_real(Step step) {
    return (step >= Step::magnitude && step <= Step::imaginary) || (step >= Step::less && step <= Step::either);
}
bool takes_only_real(Step step) {
    return is_real_function(step) || step == Step::remainder || (step >= Step::minimum && step <= Step::at_most);
}

std::optional<Step> function_named(std::string_view name) {
    if (const auto* found = std::ranges::find(renamed, name, &std::pair<std::string_view, Step>::first);
        found != renamed.end())
        return found->second;
    for (auto step = Step::input; step != Step::select; step = static_cast<Step>(static_cast<int>(step) + 1)) {
        if (is_real_function(step) && name == step_name(step)) return step;
    }
    return std::nullopt;
}

std::vector<std::string_view> split_names(std::string_view list, size_t arguments) {
    std::vector<std::string_view> names;
    for (size_t start = 0; !trimmed(list).empty() && start <= list.size();) {
        const size_t end = std::min(list.find(',', start), list.size());
        const std::string_view name = trimmed(list.substr(start, end - start));
        require(is_identifier(name) && all_tokens(name).size() == 1, "the name ", Quoted{name},
                " is not made of ASCII letters, digits and underscores");
        require(names.size() < arguments && std::ranges::count(names, name) == 0,
                names.size() < arguments ? text("the name ", name, " is given twice")
                                         : "there are more names than arguments");
        names.push_back(name);
        start = end + 1;
    }
    require(names.size() == arguments, "there are ", names.size(), " names but ", arguments, " arguments");
    return names;
}

// Each rule leaves its steps in the formula, and returns whether its value may be complex.
class Parser {
public:
    Parser(Formula& formula, std::string_view source, std::vector<std::string_view> names, const Arguments& arguments)
        : formula_(formula),
          program_(formula.expression.program),
          source_(source),
          names_(std::move(names)),
          arguments_(arguments) {}

    void run() {
        formula_.is_real = !conditional();
        if (at_ < source_.size()) refuse("an operator or the end is expected");
    }

private:
    template <class... Parts>
    [[noreturn]] void refuse(const Parts&... parts) const {
        fail_at(static_cast<int64_t>(at_), CULVERT_INVALID_ARGUMENT, "in the formula ", Quoted{source_},
                at_ < source_.size() ? text(", at ", Quoted{source_.substr(at_, 12)}) : ", at its end", ": ", parts...);
    }

    void skip_spaces() {
        while (at_ < source_.size() && is_space(source_[at_])) ++at_;
    }

    bool take(std::string_view mark) {
        skip_spaces();
        const bool found = source_.substr(at_).starts_with(mark);
        if (found) at_ += mark.size();
        return found;
    }

    void expect(std::string_view mark) {
        if (!take(mark)) refuse("'", mark, "' is expected");
    }

    bool emit(Step step, bool of_complex, uint8_t index = 0) {
        if (program_.size() == most_steps)
            fail(CULVERT_UNSUPPORTED, "the formula is past the limit of ", most_steps, " operations and operands");
        if (of_complex && step >= Step::sqrt && step <= Step::log)
            step = step == Step::sqrt ? Step::complex_sqrt : step == Step::exp ? Step::complex_exp : Step::complex_log;
        if (of_complex && takes_only_real(step)) refuse("what ends here needs real numbers, and has a complex one");
        formula_.expression.fractional |= gives_fractions(step);
        program_.push_back({step, index});
        return of_complex && !gives_real(step);
    }

    template <class F>
    bool nested(F rule) {
        if (++depth_ > deepest_nesting)
            fail_at(static_cast<int64_t>(at_), CULVERT_UNSUPPORTED, "the formula is nested past the limit of ",
                    deepest_nesting);
        const bool complex = (this->*rule)();
        --depth_;
        return complex;
    }

    // Operators of one level, which bind from the left.
    bool chain(bool (Parser::*operand)(), std::initializer_list<std::pair<std::string_view, Step>> operators) {
        bool complex = (this->*operand)();
        for (const auto* found = operators.begin(); found != operators.end();) {
            if (!take(found->first)) {
                ++found;
                continue;
            }
            complex |= (this->*operand)();
            complex = emit(found->second, complex);
            found = operators.begin();
        }
        return complex;
    }

    bool conditional() {
        const bool complex = chain(&Parser::both, {{"||", Step::either}});
        if (!take("?")) return complex;
        const bool first = nested(&Parser::conditional);
        expect(":");
        const bool second = nested(&Parser::conditional);
        return emit(Step::select, first || second);
    }

    bool both() { return chain(&Parser::compared, {{"&&", Step::both}}); }
    bool sum() { return chain(&Parser::product, {{"+", Step::add}, {"-", Step::subtract}}); }
    bool product() {
        return chain(&Parser::with_sign, {{"*", Step::multiply}, {"/", Step::divide}, {"%", Step::remainder}});
    }

    bool compared() {
        const auto left = std::ssize(program_);
        const bool complex = sum();
        const auto right = std::ssize(program_);
        for (const auto& [mark, step] : {std::pair<std::string_view, Step>{"<=", Step::at_most},
                                         {">=", Step::at_most},
                                         {"<", Step::less},
                                         {">", Step::less},
                                         {"==", Step::equal},
                                         {"!=", Step::unequal}}) {
            if (!take(mark)) continue;
            const bool other = sum();
            if (mark.front() == '>') std::rotate(program_.begin() + left, program_.begin() + right, program_.end());
            return emit(step, complex || other);
        }
        return complex;
    }

    bool with_sign() {
        if (take("+")) return nested(&Parser::with_sign);
        if (take("-")) return emit(Step::negate, nested(&Parser::with_sign));
        if (take("!")) {
            const bool complex = nested(&Parser::with_sign);
            push_number(culvert_integer(0), "0");
            return emit(Step::equal, complex);
        }
        const bool complex = value();
        if (!take("^") && !take("**")) return complex;
        const size_t before = program_.size();
        const bool exponent = nested(&Parser::with_sign);
        // A square is exact and quick, and so suits integers and complex numbers too.
        const bool is_two = program_.size() == before + 1 && program_.back().step == Step::constant &&
                            formula_.numbers[program_.back().index].second == "2";
        if (!is_two) return emit(Step::pow, complex || exponent);
        program_.pop_back();
        return emit(Step::square, complex);
    }

    bool value() {
        if (take("(")) {
            const bool complex = nested(&Parser::conditional);
            expect(")");
            return complex;
        }
        if (at_ < source_.size() && (is_digit(source_[at_]) || source_[at_] == '.')) return literal();
        if (at_ == source_.size() || !is_letter(source_[at_])) refuse("a number, a name or a bracket is expected");
        const size_t start = at_;
        while (at_ < source_.size() && (is_letter(source_[at_]) || is_digit(source_[at_]))) ++at_;
        const std::string_view name = source_.substr(start, at_ - start);
        return take("(") ? call(name, start) : variable(name, start);
    }

    bool literal() {
        const char* first = source_.data() + at_;
        double real = 0;
        const auto parsed = fast_float::from_chars(first, source_.end(), real);
        if (parsed.ec == std::errc::invalid_argument) refuse("a number is malformed");
        if (!is_finite(real)) refuse("a number is too large");
        uint64_t whole = 0;
        const auto digits = std::from_chars(first, source_.end(), whole);
        const bool is_whole = digits.ec == std::errc() && digits.ptr == parsed.ptr;
        at_ = parsed.ptr - source_.data();
        return push_number(!is_whole           ? culvert_real(real)
                           : whole > INT64_MAX ? culvert_unsigned(whole)
                                               : culvert_integer(static_cast<int64_t>(whole)),
                           {first, parsed.ptr});
    }

    bool call(std::string_view name, size_t start) {
        const std::optional<Step> step = function_named(name);
        if (!step) {
            at_ = start;
            refuse("there is no function ", name);
        }
        bool complex = false;
        for (int i = 0; i < arity(*step); ++i) {
            complex = nested(&Parser::conditional) || (complex && (*step != Step::select || i != 1));
            if (!take(i + 1 < arity(*step) ? "," : ")"))
                refuse(name, " takes ", arity(*step), arity(*step) == 1 ? " argument" : " arguments", ", and then ')'");
        }
        return emit(*step, complex);
    }

    bool variable(std::string_view name, size_t start) {
        const size_t index = std::ranges::find(names_, name) - names_.begin();
        if (index == names_.size()) {
            for (const auto& [known, number] :
                 {std::pair<std::string_view, double>{"pi", std::numbers::pi}, {"inf", INFINITY}, {"nan", NAN}}) {
                if (name == known) return push_number(culvert_real(number), name);
            }
            at_ = start;
            refuse("nothing is bound to the name ", name);
        }
        if (arguments_.values[index].kind != CULVERT_SCALAR_ARRAY) return push_number(arguments_.values[index], name);
        const Expression input = static_cast<const View&>(*arguments_.arrays[index]);
        const bool complex = is_complex(input.inputs[0].type);
        const size_t place = std::ranges::find(arrays_, name) - arrays_.begin();
        if (place == arrays_.size()) {
            if (place == max_inputs)
                fail(CULVERT_UNSUPPORTED, "the formula is past the limit of ", max_inputs, " arrays");
            arrays_.push_back(name);
            formula_.expression.inputs.push_back(input.inputs[0]);
        }
        for (const Instruction instruction : input.program)
            emit(instruction.step, false, instruction.step == Step::input ? place : 0);
        return complex;
    }

    bool push_number(const culvert_scalar& number, std::string_view spelling) {
        require(number.kind >= CULVERT_SCALAR_REAL && number.kind <= CULVERT_SCALAR_UNSIGNED, spelling,
                " must be a number or an array");
        Expression& expression = formula_.expression;
        const size_t place =
            std::ranges::find(formula_.numbers, spelling, [](const auto& entry) { return entry.second; }) -
            formula_.numbers.begin();
        if (place == formula_.numbers.size()) {
            if (place == max_constants)
                fail(CULVERT_UNSUPPORTED, "the formula is past the limit of ", max_constants, " different numbers");
            const Type type = std::array{Type::float64, Type::complex128, Type::int64, Type::uint64}.at(number.kind);
            formula_.numbers.emplace_back(number, spelling);
            expression.constants.push_back({to_element(number, type, "a number"), type});
        }
        expression.fractional |= number.kind == CULVERT_SCALAR_REAL;
        expression.complex |= number.kind == CULVERT_SCALAR_COMPLEX;
        emit(Step::constant, false, place);
        return number.kind == CULVERT_SCALAR_COMPLEX;
    }

    Formula& formula_;
    std::vector<Instruction>& program_;
    std::string_view source_;
    std::vector<std::string_view> names_;
    const Arguments& arguments_;
    std::vector<std::string_view> arrays_;
    size_t at_ = 0;
    int depth_ = 0;
};

}  // namespace

Formula::Formula(Operation& op, std::string_view source, std::string_view names, const Arguments& arguments) {
    if (source.size() > longest_formula)
        fail(CULVERT_UNSUPPORTED, "the formula is past the limit of ", longest_formula, " bytes");
    const std::vector<std::string_view> list = split_names(names, arguments.values.size());
    for (size_t i = 0; i < list.size(); ++i) {
        if (arguments.values[i].kind == CULVERT_SCALAR_ARRAY)
            op.read(*arguments.arrays[i], std::string(list[i]).c_str());
    }
    Parser(*this, source, list, arguments).run();
}

Type Formula::natural_type() const {
    const Type computed = expression.computing_type(Type::float32);
    const auto& inputs = expression.inputs;
    const bool alike =
        !inputs.empty() && std::ranges::all_of(inputs, [&](const View& input) { return input.type == inputs[0].type; });
    if (alike && (is_integer(computed) || (is_half(inputs[0].type) && is_real))) return inputs[0].type;
    return is_real ? real_type(computed) : computed;
}

void Formula::require_fits(Type output) const {
    require(is_real || is_complex(output), "the formula is complex but the result is ", output,
            "; take its real(), imag() or abs()");
    const Type computed = expression.computing_type(output);
    for (const auto& [number, spelling] : numbers) to_element(number, computed, spelling.c_str());
}

}  // namespace culvert::kernel
