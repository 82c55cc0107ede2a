// Calls into OpenBLAS, which has LAPACK inside. Its integers are 32-bit.
#pragma once

#include <tuple>

#include "base/literal.hpp"
#include "base/type.hpp"
#include "loader/vendor_library.hpp"
#include "os/room.hpp"
#include "threads/budget.hpp"

namespace culvert::cpu {

VendorLibrary& openblas();

/// Goes around each call. OpenBLAS has a fixed number of work buffers, and ends the process if more threads than that
/// are inside it, or if it cannot map another.
class Admission {
public:
    Admission();
    Admission(const Admission&) = delete;
    Admission& operator=(const Admission&) = delete;
    ~Admission();
};

/// How many threads BLAS may use: the budget, unless one of OpenBLAS's own variables names fewer.
int blas_threads();

/// The most callers that OpenBLAS can have at once.
inline constexpr int most_blas_callers = 16;

/// Goes around a call that OpenBLAS might share among threads of its own. Their number is one setting for the process,
/// and the last bits of a result depend on it, so only the size of the work decides whether they are used.
class Threading {
public:
    explicit Threading(VendorTurn::Kind kind);

    /// By the number of real multiplications.
    explicit Threading(double work) : Threading(work > 0x1p22 ? VendorTurn::Kind::team : VendorTurn::Kind::piece) {}

    Threading(const Threading&) = delete;
    Threading& operator=(const Threading&) = delete;
    ~Threading();

private:
    VendorTurn turn_;
};

/// The real multiplications of a product of matrices of a type.
inline double work_of(Type type, int64_t rows, int64_t columns, int64_t inner) {
    return (is_complex(type) ? 4.0 : 1.0) * static_cast<double>(rows) * static_cast<double>(columns) *
           static_cast<double>(inner);
}

template <class T>
inline constexpr const char* type_letter =
    std::array{"s", "d", "c", "z"}[static_cast<int>(type_of<T>()) - CULVERT_FLOAT32];

// Fortran takes everything by address. Sizes are narrowed, and enumerations are its one-letter strings.
template <class A>
auto fortran_value(A argument) {
    if constexpr (is_same<A, int64_t>) {
        return narrow(argument, "a size for the CPU's BLAS");
    } else {
        return argument;
    }
}

template <class A>
void* fortran_address(A& value) {
    if constexpr (std::is_pointer_v<A>) {
        return const_cast<void*>(static_cast<const void*>(value));
    } else {
        return &value;
    }
}

template <class>
using Untyped = void*;

/// Calls the Fortran routine for T. `ComplexName` is for those that BLAS names otherwise for complex types.
template <class T, Literal Name, Literal ComplexName = Name, class... Arguments>
void fortran(Arguments... arguments) {
    // The lengths of up to four strings follow the arguments. A routine with fewer ignores the rest.
    using Routine = void(Untyped<Arguments>..., size_t, size_t, size_t, size_t);
    static auto* const routine = openblas().function<Routine>(
        text(type_letter<T>, is_complex_v<T> ? ComplexName.c_str() : Name.c_str(), "_").c_str());
    std::tuple values{fortran_value(arguments)...};
    const Admission admission;
    // It also ends the process if malloc fails, which the routines for vectors do not call.
    constexpr std::string_view name = Name.c_str();
    if constexpr (name != "scal" && name != "axpy") room::require(room::margin, "OpenBLAS");
    std::apply([](auto&... value) { routine(fortran_address(value)..., 1, 1, 1, 1); }, values);
}

}  // namespace culvert::cpu
