// The types of OpenCL C, as far as translating needs them. Which scalar an expression has is left to the C++ compiler.
#pragma once

#include <optional>

#include "base/type.hpp"
#include "kernel/opencl_c/lexer.hpp"

namespace culvert::kernel::opencl_c {

struct CType;

enum class Space : uint8_t { unstated, global, local, constant, own };

struct Named {
    std::string name;
    const CType* type = nullptr;
};

/// A struct or a union.
struct Record {
    std::vector<Named> members;
    bool defined = false;
    bool has_vectors = false;
    bool packed = false;  // It, or a member.
};

struct CType {
    enum class Kind : uint8_t { unknown, none, number, pointer, array, record, function };

    Kind kind = Kind::unknown;
    std::string name;         // In C++. A pointer, an array or a function has one only from a typedef.
    std::string source_name;  // As a signature has it.
    int lanes = 1;
    bool integer = false;  // It may be false of an expression that is one.
    bool is_const = false;
    bool is_volatile = false;
    bool is_restrict = false;
    Space space = Space::unstated;
    const CType* target = nullptr;  // What it points to, holds or returns.
    std::string length;
    std::vector<Named> parameters;
    Record* record = nullptr;

    [[nodiscard]] bool is_vector() const { return kind == Kind::number && lanes > 1; }
    [[nodiscard]] bool is_scalar() const { return kind == Kind::number && lanes == 1; }
    [[nodiscard]] bool is_address() const { return kind == Kind::pointer || kind == Kind::array; }

    /// Itself, or the elements of an array of any rank.
    [[nodiscard]] const CType& element() const;

    /// Where an object of this type lies.
    [[nodiscard]] Space home() const;

    [[nodiscard]] bool has_vectors() const;
};

/// A type that OpenCL names with one word, such as uint, size_t or float4.
std::optional<CType> built_in_type(std::string_view word);

/// The C++ that declares a name with a type, or with no name the type itself.
std::string spell(const CType& type, std::string name = "");

/// An identifier as C++ may have it.
std::string safe_name(std::string_view word);

}  // namespace culvert::kernel::opencl_c
