// A lambda as its front end describes it: procedures for a stack machine that is close to both the JVM and .NET.
// docs/lambda-compiler.md has the text's form, and what each order does.
#pragma once

#include <string>
#include <vector>

#include "lambda/front/arithmetic.hpp"

namespace culvert::lambda {

inline constexpr int most_axes = 3;
inline constexpr int largest_group = 1024;

enum class Form : uint8_t { items, groups, sum, reduce, map };

// The name, and its arguments: n is a number, t a type, f a field, p a procedure, l a label, o an Op and s the rest of
// the line.
#define CULVERT_LAMBDA_CODES(X) \
    X(constant, "tn")           \
    X(zero, "t")                \
    X(unusable, "s")            \
    X(load, "n")                \
    X(store, "n")               \
    X(address, "n")             \
    X(dup, "")                  \
    X(pop, "")                  \
    X(swap, "")                 \
    X(dup_slots, "nn")          \
    X(pop_slots, "n")           \
    X(op, "o")                  \
    X(convert, "tn")            \
    X(check_fits, "tn")         \
    X(check, "n")               \
    X(label, "n")               \
    X(jump, "l")                \
    X(when, "l")                \
    X(unless, "l")              \
    X(call, "p")                \
    X(construct, "tp")          \
    X(object, "tp")             \
    X(closure, "pn")            \
    X(leave, "")                \
    X(raise, "n")               \
    X(refuse, "s")              \
    X(get, "f")                 \
    X(put, "f")                 \
    X(field, "f")               \
    X(read, "")                 \
    X(write, "")                \
    X(array, "tn")              \
    X(element, "n")             \
    X(spread, "")               \
    X(extent, "")               \
    X(size, "")                 \
    X(atomic, "o")              \
    X(group_index, "")          \
    X(group_size, "")           \
    X(phase, "n")               \
    X(collect, "ot")            \
    X(prefix_sums, "")

#define CULVERT_LIST_CODE(name, arguments) name,
enum class Code : uint8_t { CULVERT_LAMBDA_CODES(CULVERT_LIST_CODE) };
#undef CULVERT_LIST_CODE

struct Order {
    Code code;
    std::array<int64_t, 2> arguments;  // A label is the place of its order, and a text its place among the texts.
    int where;                         // The text of its file and line, or -1 in a library.
};

struct Procedure {
    int parameters;
    int name;
    std::vector<Order> orders;
};

/// Type 0 is any object, and the next ones are the element types.
struct Sort {
    enum class Kind : uint8_t { object, number, record, view, unusable };

    Kind kind = Kind::object;
    int64_t bytes = 0;
    int detail = 0;  // A view's element, or the text that says why it is unusable.
    std::vector<int> fields{};
};

struct Field {
    int owner;  // -1 for a static one.
    int type;
    int64_t offset;
    int name;
    int place;  // Among its owner's.
};

struct Assembly {
    /// Every number in it that names something is checked.
    static Assembly parse(std::string_view source);

    Form form = Form::items;
    int axes = 1;
    int group_size = 0;
    Type index = Type::int32;

    int body = -1;
    int combine = -1;
    int result = 0;
    std::vector<int> operands;

    std::vector<Sort> types;
    std::vector<Field> fields;
    std::vector<Procedure> procedures;
    std::vector<std::string> texts;
};

/// For what no front end would send.
inline void require_sound(bool holds, const char* what) { require(holds, "the lambda's program is malformed: ", what); }

}  // namespace culvert::lambda
