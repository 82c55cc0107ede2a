// Every function of the C API, as catalogue.py finds it in the headers at build time.
#pragma once

#include <culvert/types.h>

#include <array>
#include <cstring>
#include <string_view>
#include <type_traits>
#include <vector>

/// Any argument. An integer is held in 64 bits and a real as a double, and each is narrowed as it is passed.
struct Value {
    template <class T>
    static Value of(T content) {
        Value value;
        std::memcpy(value.bytes.data(), static_cast<const void*>(&content), sizeof(T));
        return value;
    }

    template <class T>
    [[nodiscard]] T as() const {
        static_assert(sizeof(T) <= sizeof bytes);
        std::conditional_t<std::is_floating_point_v<T>, double, T> content;
        std::memcpy(static_cast<void*>(&content), bytes.data(), sizeof(decltype(content)));
        return content;
    }

    std::array<std::byte, sizeof(culvert_scalar)> bytes{};
};

/// A callback of any type. It lets the work go on, and as a pin it gives its user data for the address.
template <class Callback>
struct Idle;

template <class Result, class... Rest>
struct Idle<Result (*)(void*, Rest...)> {
    static Result call([[maybe_unused]] void* user, Rest... /*rest*/) {
        if constexpr (std::is_pointer_v<Result>) {
            return static_cast<Result>(user);
        } else {
            return static_cast<Result>(1);
        }
    }
};

template <class Result>
struct Idle<Result (*)()> {
    static Result call() { return {}; }
};

enum class Role : uint8_t {
    handle,
    any_handle,
    enumeration,
    integer,
    length,
    real,
    scalar,
    text,
    memory,
    callback,
    other
};
enum class Passing : uint8_t { value, list, output };

struct Parameter {
    std::string_view name;
    std::string_view type;  // Without const or stars.
    Role role;
    Passing passing;
    size_t size;                  // Of the value, or of one element.
    std::vector<int64_t> values;  // Of an enumeration.
    Value callback;
};

struct Function {
    std::string_view name;
    bool gives_status;
    std::vector<Parameter> parameters;
    culvert_status (*call)(const Value* arguments);
};

const std::vector<Function>& catalogue();
const std::vector<int64_t>& option_keys();
