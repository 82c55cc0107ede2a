#pragma once

#include <optional>

#include "sparse/matrix.hpp"

namespace culvert::solver::multigrid {

/// Dispatches over the types that the set-up computes in.
template <class F>
decltype(auto) dispatch_wide(Type type, F&& f) {
    return dispatch_among<double, Complex<double>>(type, f);
}

/// The bytes of a matrix.
double bytes_of(const sparse::Csr& a);

/// Multiplies sparse matrices in double precision whose rows have sums of about `size` at most. The error of an entry
/// is a rounding of that size, and the same on every run. Zeros in the left factor count as no entries.
struct Multiplier {
    Operation& op;
    double size;
    double bytes_in_use;  // The budget must hold these too.

    struct Limits {
        double multiplications = INFINITY;
        double entries = INFINITY;
    };

    /// Gives nothing if the product is past a limit. It waits.
    [[nodiscard]] std::optional<sparse::Csr> within(Limits limits, const sparse::Csr& a, const sparse::Csr& b) const;

    sparse::Csr operator()(const sparse::Csr& a, const sparse::Csr& b) const {
        return within({}, a, b).value_or(sparse::Csr{});
    }

    void require_room(double bytes) const { op.budget().require(bytes_in_use + bytes, "multigrid's set-up"); }
};

}  // namespace culvert::solver::multigrid
