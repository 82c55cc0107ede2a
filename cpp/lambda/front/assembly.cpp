#include "lambda/front/assembly.hpp"

#include <charconv>
#include <map>

namespace culvert::lambda {
namespace {

constexpr size_t longest_program = 64 << 20;
constexpr int64_t largest_count = 1 << 20;

struct CodeFacts {
    std::string_view name;
    std::string_view arguments;
};

#define CULVERT_DESCRIBE_CODE(name, arguments) CodeFacts{#name, arguments},
constexpr std::array code_facts{CULVERT_LAMBDA_CODES(CULVERT_DESCRIBE_CODE)};

class Parser {
public:
    Assembly parse(std::string_view source) {
        made_.types.emplace_back();
        for (const TypeFacts& type : type_facts) made_.types.push_back({Sort::Kind::number, type.size});
        for (const std::string& line : split(source, '\n')) {
            rest_ = line;
            read_line(word());
            require_sound(rest_.empty(), "a line has too many words");
        }
        link();
        return std::move(made_);
    }

private:
    std::string_view word() {
        const std::string_view first = rest_.substr(0, rest_.find(' '));
        rest_.remove_prefix(std::min(first.size() + 1, rest_.size()));
        return first;
    }

    int64_t number() {
        const std::string_view digits = word();
        int64_t value = 0;
        const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
        require_sound(error == std::errc() && end == digits.data() + digits.size(), "a number is missing");
        return value;
    }

    int count(int64_t least = 0, int64_t most = largest_count) {
        const int64_t value = number();
        require_sound(value >= least && value <= most, "a number is out of range");
        return static_cast<int>(value);
    }

    int known_type() { return count(0, std::ssize(made_.types) - 1); }

    int rest_as_text() {
        made_.texts.emplace_back(std::exchange(rest_, {}));
        return static_cast<int>(made_.texts.size() - 1);
    }

    void read_line(std::string_view first) {
        if (first == "form") {
            read_form();
        } else if (first == "body") {
            made_.body = count();
        } else if (first == "combine") {
            made_.combine = count();
        } else if (first == "result") {
            made_.result = known_type();
        } else if (first == "operand") {
            made_.operands.push_back(known_type());
        } else if (first == "type") {
            read_type(word());
        } else if (first == "member") {
            read_field();
        } else if (first == "procedure") {
            const int parameters = count();
            made_.procedures.push_back({parameters, rest_as_text(), {}});
            where_ = -1;
        } else if (first == "at") {
            where_ = rest_as_text();
        } else {
            read_order(first);
        }
    }

    void read_form() {
        constexpr std::array<std::string_view, 5> names{"items", "groups", "sum", "reduce", "map"};
        const auto* found = std::ranges::find(names, word());
        require_sound(found != names.end(), "its form is unknown");
        made_.form = static_cast<Form>(found - names.begin());
        made_.axes = count(1, made_.form <= Form::groups ? most_axes : 1);
        made_.index = static_cast<Type>(known_type());
        require_sound(made_.index == Type::int32 || made_.index == Type::int64, "an index must be int32 or int64");
        const int64_t size = number();
        require(made_.form != Form::groups || (size >= 1 && size <= largest_group), "the size of a group is ", size,
                "; it must be from 1 to ", largest_group);
        made_.group_size = made_.form == Form::groups ? static_cast<int>(size) : 0;
    }

    void read_type(std::string_view kind) {
        if (kind == "record") return made_.types.push_back({Sort::Kind::record, count()});
        if (kind == "view") return made_.types.push_back({Sort::Kind::view, 0, known_type()});
        require_sound(kind == "unusable", "a type's kind is unknown");
        made_.types.push_back({Sort::Kind::unusable, 0, rest_as_text()});
    }

    void read_field() {
        Field field{count(-1, std::ssize(made_.types) - 1), known_type(), count(), rest_as_text(), 0};
        if (field.owner > 0) {
            Sort& owner = made_.types[field.owner];
            require_sound(owner.kind == Sort::Kind::record, "only a record has members");
            field.place = static_cast<int>(owner.fields.size());
            owner.fields.push_back(static_cast<int>(made_.fields.size()));
        }
        made_.fields.push_back(field);
    }

    void read_order(std::string_view name) {
        const auto* found = std::ranges::find(code_facts, name, &CodeFacts::name);
        require(found != code_facts.end(), "the lambda's program has the unknown word ", Quoted{name});
        require_sound(!made_.procedures.empty(), "an order comes before any procedure");
        Order order{static_cast<Code>(found - code_facts.begin()), {}, where_};
        for (size_t i = 0; const char kind : found->arguments) {
            if (kind == 'o') {
                const std::optional<Op> op = op_named(word());
                if (!op) fail(CULVERT_INVALID_ARGUMENT, "the lambda's program has an unknown operation");
                order.arguments.at(i++) = static_cast<int64_t>(*op);
            } else {
                order.arguments.at(i++) = kind == 's'                    ? rest_as_text()
                                          : order.code == Code::constant ? number()
                                                                         : count(0, INT32_MAX);
            }
        }
        made_.procedures.back().orders.push_back(order);
    }

    void link() {
        const auto require_among = [](int64_t place, const auto& all) {
            require_sound(place >= 0 && place < std::ssize(all), "it names what it lacks");
        };
        require_among(made_.body, made_.procedures);
        if (made_.form == Form::sum || made_.form == Form::reduce) require_among(made_.combine, made_.procedures);
        require_sound(
            made_.form == Form::map ? made_.operands.size() == 1 || made_.operands.size() == 2 : made_.operands.empty(),
            "only a map has operands, and it has one or two");
        for (Procedure& procedure : made_.procedures) {
            require_sound(!procedure.orders.empty(), "a procedure has no orders");
            std::map<int64_t, int64_t> labels;
            for (int64_t place = 0; const Order& order : procedure.orders) {
                if (order.code == Code::label) labels[order.arguments[0]] = place;
                ++place;
            }
            for (Order& order : procedure.orders) {
                for (size_t i = 0; const char kind : code_facts.at(static_cast<size_t>(order.code)).arguments) {
                    int64_t& argument = order.arguments.at(i++);
                    if (kind == 't') require_among(argument, made_.types);
                    if (kind == 'f') require_among(argument, made_.fields);
                    if (kind == 'p') require_among(argument, made_.procedures);
                    if (kind != 'l') continue;
                    require_sound(labels.contains(argument), "a label is missing");
                    argument = labels[argument];
                }
            }
        }
    }

    Assembly made_;
    std::string_view rest_;
    int where_ = -1;
};

}  // namespace

Assembly Assembly::parse(std::string_view source) {
    if (source.size() > longest_program) fail(CULVERT_UNSUPPORTED, "the lambda and its methods are too large");
    return Parser().parse(source);
}

}  // namespace culvert::lambda
