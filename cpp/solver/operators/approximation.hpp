#pragma once

#include "sparse/matrix.hpp"

namespace culvert::solver {

/// An approximate inverse of a matrix. Nothing in it changes once it is made.
class Approximation {
public:
    explicit Approximation(Type type) : type(type) {}
    Approximation(const Approximation&) = delete;
    Approximation& operator=(const Approximation&) = delete;
    virtual ~Approximation() = default;

    virtual void declare(Operation& op) const = 0;

    /// For packed row-major matrices that lie apart.
    virtual void apply(Operation& op, const View& b, const View& x) const = 0;

    /// Null unless it only multiplies each row by a number.
    [[nodiscard]] virtual const Block* diagonal() const { return nullptr; }

    /// The rows and the entries of each level after the first.
    [[nodiscard]] virtual std::vector<std::pair<int64_t, int64_t>> coarse_levels() const { return {}; }

    struct Traits {
        /// If the matrix was balanced, the power of two by which.
        std::optional<int> exponent;

        bool is_linear = true;  // To the system's own precision.
        bool is_slow = false;   // So slow that a wait after each step costs nothing.

        /// Whether it works in few steps or not at all.
        bool is_multigrid = false;
    };

    const Type type;
    Traits traits;
};

using SharedApproximation = std::shared_ptr<const Approximation>;

}  // namespace culvert::solver
