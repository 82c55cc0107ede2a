#pragma once

#include <culvert/types.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "base/error.hpp"
#include "base/numeric.hpp"

namespace culvert {

/// An element type. Its values are the C API's.
enum class Type : int32_t {
    int8 = CULVERT_INT8,
    uint8 = CULVERT_UINT8,
    int16 = CULVERT_INT16,
    uint16 = CULVERT_UINT16,
    int32 = CULVERT_INT32,
    uint32 = CULVERT_UINT32,
    int64 = CULVERT_INT64,
    uint64 = CULVERT_UINT64,
    float16 = CULVERT_FLOAT16,
    bfloat16 = CULVERT_BFLOAT16,
    float32 = CULVERT_FLOAT32,
    float64 = CULVERT_FLOAT64,
    complex64 = CULVERT_COMPLEX64,
    complex128 = CULVERT_COMPLEX128,
    boolean = CULVERT_BOOL,
};

/// The C++ type of each element type, in the same order.
using Elements = std::tuple<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, Float16, BFloat16,
                            float, double, Complex<float>, Complex<double>, Bool>;

struct TypeFacts {
    const char* name;
    const char* source_name;  // In generated kernels.
    int64_t size;
};

inline constexpr std::array<TypeFacts, std::tuple_size_v<Elements>> type_facts{{
    {"int8", "int8_t", 1},
    {"uint8", "uint8_t", 1},
    {"int16", "int16_t", 2},
    {"uint16", "uint16_t", 2},
    {"int32", "int32_t", 4},
    {"uint32", "uint32_t", 4},
    {"int64", "int64_t", 8},
    {"uint64", "uint64_t", 8},
    {"float16", "Float16", 2},
    {"bfloat16", "BFloat16", 2},
    {"float32", "float", 4},
    {"float64", "double", 8},
    {"complex64", "Complex<float>", 8},
    {"complex128", "Complex<double>", 16},
    {"bool", "Bool", 1},
}};

constexpr bool is_type(culvert_type value) { return value >= 1 && value <= std::ssize(type_facts); }
constexpr const TypeFacts& facts(Type type) { return type_facts[static_cast<size_t>(type) - 1]; }
constexpr int64_t size_of(Type type) { return facts(type).size; }
constexpr bool is_integer(Type type) { return type <= Type::uint64; }
constexpr bool is_unsigned(Type type) { return is_integer(type) && static_cast<int>(type) % 2 == 0; }
constexpr bool is_complex(Type type) { return type == Type::complex64 || type == Type::complex128; }

/// Whether it is a floating-point type, real or complex.
constexpr bool is_floating(Type type) { return type >= Type::float16 && type <= Type::complex128; }

/// Whether the math libraries compute in a type.
constexpr bool is_field(Type type) { return type >= Type::float32 && type <= Type::complex128; }

/// The type of a complex type's parts, or the type itself.
constexpr Type real_type(Type type) {
    if (!is_complex(type)) return type;
    return type == Type::complex64 ? Type::float32 : Type::float64;
}

/// The type that moves the bits of all those of one size.
constexpr Type bits_type(Type type) {
    constexpr std::array by_size{Type::uint8, Type::uint16, Type::uint32, Type::uint64, Type::complex128};
    return *std::ranges::find(by_size, size_of(type), size_of);
}

/// The complex type of a floating-point type's precision.
constexpr Type complex_of(Type type) { return real_type(type) == Type::float64 ? Type::complex128 : Type::complex64; }

/// A field type in double precision, or in single.
constexpr Type double_of(Type type) { return is_complex(type) ? Type::complex128 : Type::float64; }
constexpr Type single_of(Type type) { return is_complex(type) ? Type::complex64 : Type::float32; }

constexpr bool is_half(Type type) { return type == Type::float16 || type == Type::bfloat16; }

/// The type that sums of a floating-point type are kept in.
constexpr Type sum_type(Type type) { return is_half(type) ? Type::float32 : type; }

/// The type that holds a type's values while formulas compute with them.
constexpr Type computing_type(Type type) {
    return is_integer(type) && type != Type::uint64 ? Type::int64 : sum_type(type);
}

/// The type of a sum of any type's values. It is signed unless they are uint64, since the difference of two smaller
/// unsigned numbers may be negative.
constexpr Type total_type(Type type) { return type == Type::boolean ? Type::int64 : computing_type(type); }

/// The type that the math libraries compute any type's values in.
constexpr Type field_type(Type type) { return is_floating(type) ? sum_type(type) : Type::float64; }

constexpr double epsilon(Type type) { return real_type(type) == Type::float32 ? epsilon_v<float> : epsilon_v<double>; }

/// The power of two that brings a size into [1, 2), as far as a field type allows. Scaling by it is exact.
inline int balancing_exponent(double size, Type type) {
    const int limit = real_type(type) == Type::float32 ? 126 : 1022;
    return size > 0 ? -std::clamp(std::ilogb(size), -limit, limit) : 0;
}

inline void append(std::string& out, Type type) { out += facts(type).name; }

inline Type to_type(culvert_type value, const char* name) {
    require(is_type(value), name, " is ", value, ", which is no element type");
    return static_cast<Type>(value);
}

inline void require_field(Type type, const char* name) {
    require(is_field(type), name, " is ", type, "; it must be float32, float64, complex64 or complex128");
}

inline void require_floating(Type type, const char* name) {
    require(is_floating(type), name, " is ", type, "; it must be of a floating-point or complex type");
}

inline void require_same_type(Type a, const char* a_name, Type b, const char* b_name) {
    require(a == b, a_name, " is ", a, " but ", b_name, " is ", b, "; the types must match");
}

template <class T, size_t Index = 0>
constexpr Type type_of() {
    if constexpr (is_same<T, std::tuple_element_t<Index, Elements>>) {
        return static_cast<Type>(Index + 1);
    } else {
        return type_of<T, Index + 1>();
    }
}

/// Calls `f.operator()<T>()` with the one of the listed C++ types that `type` names.
template <class First, class... Rest, class F>
decltype(auto) dispatch_among(Type type, F&& f) {
    if constexpr (sizeof...(Rest) > 0) {
        if (type != type_of<First>()) return dispatch_among<Rest...>(type, f);
    } else if (type != type_of<First>()) {
        fail(CULVERT_UNSUPPORTED, "this operation has no form for ", type);
    }
    return f.template operator()<First>();
}

/// Dispatches over the four types that the math libraries compute in.
template <class F>
decltype(auto) dispatch(Type type, F&& f) {
    return dispatch_among<float, double, Complex<float>, Complex<double>>(type, f);
}

/// Dispatches over the real floating-point types.
template <class F>
decltype(auto) dispatch_real(Type type, F&& f) {
    return dispatch_among<float, double, Float16, BFloat16>(type, f);
}

/// Dispatches over the types that bits_type gives.
template <class F>
decltype(auto) dispatch_bits(Type type, F&& f) {
    return dispatch_among<uint8_t, uint16_t, uint32_t, uint64_t, Complex<double>>(bits_type(type), f);
}

/// Dispatches over the types that computing_type gives.
template <class F>
decltype(auto) dispatch_computing(Type type, F&& f) {
    return dispatch_among<float, double, int64_t, uint64_t, Bool, Complex<float>, Complex<double>>(type, f);
}

template <class F>
decltype(auto) dispatch_all(Type type, F&& f) {
    return [&]<class... T>(std::tuple<T...>*) -> decltype(auto) {
        return dispatch_among<T...>(type, f);
    }(static_cast<Elements*>(nullptr));
}

}  // namespace culvert
