// A parser by recursive descent, with one function for each rule of the grammar in docs/formulas.md.
#include "operations/formula/parser.hpp"

#include <fast_float/fast_float.h>

#include <charconv>
#include <numbers>

#include "kernel/tokens.hpp"
#include "operations/formula/functions.hpp"

namespace culvert::operations {
namespace {

using namespace kernel;

constexpr size_t longest_formula = 4096;
constexpr size_t most_steps = 1024;
constexpr size_t most_numbers = 32;
constexpr int deepest_nesting = 64;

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

class Parser {
public:
    Parser(std::string_view source, std::vector<std::string_view> names, const kernel::Arguments& arguments)
        : source_(source), names_(std::move(names)), arguments_(arguments) {}

    Expression run() {
        while (define()) expect(";");
        Expression formula = conditional();
        if (at_ < source_.size()) refuse("an operator or the end is expected");
        return formula;
    }

private:
    using Rule = Expression (Parser::*)();
    using Operator = std::pair<std::string_view, Opcode>;
    using Leaves = std::vector<std::pair<std::string_view, Expression>>;

    template <class... Parts>
    [[noreturn]] void refuse(const Parts&... parts) const {
        fail_at(static_cast<int64_t>(at_), CULVERT_INVALID_ARGUMENT, "in the formula ", Quoted{source_},
                at_ < source_.size() ? text(", at ", Quoted{source_.substr(at_, 12)}) : ", at its end", ": ", parts...);
    }

    bool take(std::string_view mark) {
        while (at_ < source_.size() && is_space(source_[at_])) ++at_;
        const std::string_view rest = source_.substr(at_);
        // The first half of && or || is no operator of its own.
        const bool is_half = (mark == "&" || mark == "|") && rest.size() > 1 && rest[1] == rest[0];
        const bool found = rest.starts_with(mark) && !is_half;
        if (found) at_ += mark.size();
        return found;
    }

    void expect(std::string_view mark) {
        if (!take(mark)) refuse("'", mark, "' is expected");
    }

    // Counts an operation or an operand, and gives its place to any refusal of it.
    template <class F>
    Expression add(F make) {
        if (++steps_ > most_steps)
            fail(CULVERT_UNSUPPORTED, "the formula is past the limit of ", most_steps, " operations and operands");
        try {
            return make();
        } catch (const Error& error) {
            if (error.status != CULVERT_INVALID_ARGUMENT) throw;
            refuse(error.message);
        }
    }

    Expression nested(Rule rule) {
        if (++depth_ > deepest_nesting)
            fail_at(static_cast<int64_t>(at_), CULVERT_UNSUPPORTED, "the formula is nested past the limit of ",
                    deepest_nesting);
        Expression inside = (this->*rule)();
        --depth_;
        return inside;
    }

    // Operators of one level, which bind from the left.
    Expression chain(Rule operand, std::initializer_list<Operator> operators) {
        Expression left = (this->*operand)();
        for (const auto* found = operators.begin(); found != operators.end();) {
            if (!take(found->first)) {
                ++found;
                continue;
            }
            const Expression right = (this->*operand)();
            if (is_bitwise(found->second) && (left.type() == Type::boolean || right.type() == Type::boolean))
                has_bare_logic_ = true;
            left = add([&] { return left.then(found->second, right); });
            found = operators.begin();
        }
        return left;
    }

    // Reads `name = value`, if that comes next.
    bool define() {
        take("");
        const size_t start = at_;
        const std::string_view name = word();
        if (name.empty() || take("==") || !take("=")) {
            at_ = start;
            return false;
        }
        if (std::ranges::count(names_, name) + std::ranges::count(locals_, name, &Leaves::value_type::first) > 0) {
            at_ = start;
            refuse("the name ", name, " already has a value; == compares");
        }
        Expression named = conditional();
        locals_.emplace_back(name, std::move(named));
        return true;
    }

    std::string_view word() {
        const size_t start = at_;
        while (at_ < source_.size() && (is_letter(source_[at_]) || (at_ > start && is_digit(source_[at_])))) ++at_;
        return source_.substr(start, at_ - start);
    }

    Expression conditional() {
        Expression condition = chain(&Parser::both, {{"||", Opcode::either}});
        if (!take("?")) return condition;
        const Expression first = nested(&Parser::conditional);
        expect(":");
        const Expression second = nested(&Parser::conditional);
        return add([&] { return select(condition, first, second); });
    }

    Expression both() { return chain(&Parser::compared, {{"&&", Opcode::both}}); }
    Expression any_bits() { return chain(&Parser::all_bits, {{"|", Opcode::bit_or}}); }
    Expression all_bits() { return chain(&Parser::shift, {{"&", Opcode::bit_and}}); }
    Expression shift() { return chain(&Parser::sum, {{"<<", Opcode::shift_left}, {">>", Opcode::shift_right}}); }
    Expression sum() { return chain(&Parser::product, {{"+", Opcode::add}, {"-", Opcode::subtract}}); }
    Expression product() {
        return chain(
            &Parser::with_sign,
            {{"*", Opcode::multiply}, {"//", Opcode::floor_divide}, {"/", Opcode::divide}, {"%", Opcode::remainder}});
    }

    Expression compared() {
        const bool outer = std::exchange(has_bare_logic_, false);
        Expression left = any_bits();
        for (const Operator& found : {Operator{"<=", Opcode::at_most},
                                      {">=", Opcode::at_most},
                                      {"<", Opcode::less},
                                      {">", Opcode::less},
                                      {"==", Opcode::equal},
                                      {"!=", Opcode::unequal}}) {
            if (!take(found.first)) continue;
            const Expression right = any_bits();
            // Java and C# would read x > 0 & mask as (x > 0) & mask.
            if (has_bare_logic_) refuse("& and | bind more tightly than a comparison; add brackets, or use && or ||");
            left = add([&] {
                return found.first[0] == '>' ? right.then(found.second, left) : left.then(found.second, right);
            });
            break;
        }
        has_bare_logic_ = outer;
        return left;
    }

    Expression with_sign() {
        if (take("+")) return nested(&Parser::with_sign);
        for (const Operator& found :
             {Operator{"-", Opcode::negate}, {"!", Opcode::logical_not}, {"~", Opcode::bit_not}}) {
            if (!take(found.first)) continue;
            const Expression operand = nested(&Parser::with_sign);
            return add([&] { return operand.then(found.second); });
        }
        Expression base = value();
        if (!take("^") && !take("**")) return base;
        const Expression exponent = nested(&Parser::with_sign);
        return add([&] { return base.then(Opcode::pow, exponent); });
    }

    Expression value() {
        if (take("(")) {
            Expression inside = nested(&Parser::conditional);
            expect(")");
            return inside;
        }
        if (at_ < source_.size() && (is_digit(source_[at_]) || source_[at_] == '.')) return literal();
        if (at_ == source_.size() || !is_letter(source_[at_])) refuse("a number, a name or a bracket is expected");
        const size_t start = at_;
        const std::string_view name = word();
        return take("(") ? call(name, start) : variable(name, start);
    }

    Expression literal() {
        const char* first = source_.data() + at_;
        uint64_t whole = 0;
        double real = 0;
        const bool is_hexadecimal = source_.substr(at_).starts_with("0x") || source_.substr(at_).starts_with("0X");
        const auto digits =
            std::from_chars(first + (is_hexadecimal ? 2 : 0), source_.end(), whole, is_hexadecimal ? 16 : 10);
        const char* end = digits.ptr;
        if (is_hexadecimal) {
            if (digits.ec != std::errc()) refuse("a hexadecimal number must have 1 to 16 digits");
        } else {
            const auto parsed = fast_float::from_chars(first, source_.end(), real);
            if (parsed.ec == std::errc::invalid_argument) refuse("a number is malformed");
            if (!is_finite(real)) refuse("a number is too large");
            end = parsed.ptr;
        }
        at_ = end - source_.data();
        const bool is_whole = digits.ec == std::errc() && digits.ptr == end;
        return number(is_whole ? culvert_unsigned(whole) : culvert_real(real), {first, end}, Source::literals);
    }

    Expression call(std::string_view name, size_t start) {
        const std::optional<FormulaFunction> function = formula_function(name);
        if (!function) {
            at_ = start;
            refuse("there is no function ", name);
        }
        const int count = function->arguments;
        std::vector<Expression> operands;
        for (int i = 0; i < count; ++i) {
            operands.push_back(nested(&Parser::conditional));
            if (!take(i + 1 < count ? "," : ")"))
                refuse(name, " takes ", count, count == 1 ? " argument" : " arguments", ", and then ')'");
        }
        return add([&] { return function->call(operands); });
    }

    Expression variable(std::string_view name, size_t start) {
        if (const auto local = std::ranges::find(locals_, name, &Leaves::value_type::first); local != locals_.end())
            return add([&] { return local->second; });
        const size_t index = std::ranges::find(names_, name) - names_.begin();
        if (index == names_.size()) {
            for (const auto& [known, value] :
                 {std::pair<std::string_view, double>{"pi", std::numbers::pi}, {"inf", INFINITY}, {"nan", NAN}}) {
                if (name == known) return number(culvert_real(value), name, Source::literals);
            }
            if (name == "true" || name == "false") return add([&] { return Expression::truth(name == "true"); });
            at_ = start;
            refuse("nothing is bound to the name ", name);
        }
        const culvert_scalar& value = arguments_.values[index];
        if (value.kind != CULVERT_SCALAR_ARRAY) return number(value, name, Source::bound_numbers);
        return leaf(arrays_, name, max_inputs, " arrays", [&] { return Expression(*arguments_.arrays[index]); });
    }

    Expression number(const culvert_scalar& value, std::string_view spelling, Source source) {
        require(is_number(value), spelling, " must be a number or an array");
        return leaf(numbers_, spelling, most_numbers, " different numbers", [&] { return Expression(value, source); });
    }

    // Each spelling has one node, so an array is read once however often it is named.
    template <class F>
    Expression leaf(Leaves& known, std::string_view spelling, size_t most, const char* kind, F make) {
        return add([&] {
            const auto found = std::ranges::find(known, spelling, &Leaves::value_type::first);
            if (found != known.end()) return found->second;
            if (known.size() == most) fail(CULVERT_UNSUPPORTED, "the formula is past the limit of ", most, kind);
            return known.emplace_back(spelling, make()).second;
        });
    }

    std::string_view source_;
    std::vector<std::string_view> names_;
    const kernel::Arguments& arguments_;
    Leaves arrays_;
    Leaves numbers_;
    Leaves locals_;
    size_t at_ = 0;
    size_t steps_ = 0;
    int depth_ = 0;
    bool has_bare_logic_ = false;  // Whether the comparison being read has had & or | of a bool, with no brackets.
};

}  // namespace

Expression parse_formula(Operation& op, std::string_view source, std::string_view names,
                         const kernel::Arguments& arguments) {
    if (source.size() > longest_formula)
        fail(CULVERT_UNSUPPORTED, "the formula is past the limit of ", longest_formula, " bytes");
    const std::vector<std::string_view> list = split_names(names, arguments.values.size());
    for (size_t i = 0; i < list.size(); ++i) {
        if (arguments.values[i].kind == CULVERT_SCALAR_ARRAY)
            op.read(*arguments.arrays[i], std::string(list[i]).c_str());
    }
    return Parser(source, list, arguments).run();
}

}  // namespace culvert::operations
