// A kernel's parameters, from their spelling in C: a user's own, a demangled name's, or an OpenCL driver's.
#pragma once

#include <culvert/kernel.h>

#include <optional>
#include <vector>

#include "core/type.hpp"

namespace culvert::kernel {

struct Parameter {
    enum class Kind : uint8_t {
        pointer = CULVERT_PARAMETER_POINTER,
        local = CULVERT_PARAMETER_LOCAL,
        number = CULVERT_PARAMETER_NUMBER,
        opaque = CULVERT_PARAMETER_OPAQUE
    };

    std::string spelling;
    Kind kind = Kind::opaque;
    std::string base;          // The type without qualifiers, stars or a name.
    std::optional<Type> type;  // Of a number, or of the elements that are pointed to, if it is one of Culvert's.
    int64_t lanes = 1;         // Of a vector type.
    int64_t size = 0;          // Of a number or an opaque value. It is 0 until that is known.
    bool read_only = false;
    bool constant = false;  // In OpenCL's constant address space.
};

inline constexpr size_t most_parameters = 256;

/// An opaque type may state its size, as in Particle[24].
std::vector<Parameter> parse_signature(std::string_view signature);

/// Where the list of parameters starts that ends a demangled name or function type, or npos.
size_t parameters_start(std::string_view demangled);

}  // namespace culvert::kernel
