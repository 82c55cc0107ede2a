#pragma once

#include <culvert/solver.h>

#include <vector>

#include "solver/determinant.hpp"

namespace culvert::solver {

/// The factors of a scaled matrix, by one method.
class Factors {
public:
    Factors() = default;
    Factors(const Factors&) = delete;
    Factors& operator=(const Factors&) = delete;
    virtual ~Factors() = default;

    /// x = A⁺ b, or with `adjoint` x = (A⁺)ᴴ b. Both are packed and column-major, and `b` is overwritten.
    virtual void solve(Operation& op, const View& b, const View& x, bool adjoint) const = 0;

    /// As a solve, but only the size of `y` need be right. `z` has as many rows as it.
    virtual void magnify(Operation& op, const View& z, const View& y) const { solve(op, z, y, false); }

    /// Only for a square matrix. It waits.
    [[nodiscard]] virtual Determinant determinant(Operation& /*op*/) const {
        fail(CULVERT_INTERNAL_ERROR, "these factors have no determinant");
    }

    /// Declares the memory that a solve uses.
    void declare(Operation& op) const {
        for (const Block& block : read_) op.read(block, "factorization");
        for (const Block& block : borrowed_) op.write(block, "factorization");
    }

    int64_t entries = 0;
    int32_t ordering = CULVERT_ORDERING_NONE;
    bool on_host = false;
    std::optional<int64_t> negative_pivots;  // Only if they are Hermitian.
    int64_t zero_pivot = -1;  // The column of the first, in whose place they have one at the level of rounding.

protected:
    View hold(Block block) { return read_.emplace_back(std::move(block)); }

    /// For reflectors, which LAPACK changes and restores: solves that share them take turns.
    View hold_reflectors(Block block) { return borrowed_.emplace_back(std::move(block)); }

    void hold_all(const Factors& other) {
        read_ = other.read_;
        borrowed_ = other.borrowed_;
    }

private:
    std::vector<Block> read_;
    std::vector<Block> borrowed_;
};

/// A pivot is named by its column in the caller's matrix.
[[noreturn]] inline void fail_pivot(culvert_method method, int64_t pivot) {
    if (method == CULVERT_METHOD_CHOLESKY) {
        fail_at(pivot, CULVERT_NOT_POSITIVE_DEFINITE, "the matrix is not positive definite: pivot ", pivot,
                " is not positive; use LDL or LU");
    }
    fail_at(pivot, CULVERT_SINGULAR, "the matrix is singular: pivot ", pivot, " is zero");
}

}  // namespace culvert::solver
