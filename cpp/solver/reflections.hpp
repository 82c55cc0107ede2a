#pragma once

#include "runtime/operation.hpp"

namespace culvert::solver {

/// The back end's unmqr for any number of columns, in pieces that a count of 32 bits can address.
void reflect(Operation& op, const View& a, const View& tau, bool adjoint, const View& c);

/// Householder QR of a column-major matrix of any size, in place: R lies in its upper triangle, and the rest is part
/// of Q. A very tall matrix is factored in blocks of rows, and then their triangles, stacked, in the same way. So no
/// sum is long, and no call is too large for a vendor.
class Reflections {
public:
    Reflections(Operation& op, const View& a);

    [[nodiscard]] static bool splits(Operation& op, const Shape& shape);

    /// c = Q c or Qᴴ c. `a` is the factored matrix, or a copy of it.
    void apply(Operation& op, const View& a, bool adjoint, const View& c) const;

    /// Writes the leading columns of Q, which may destroy `a`.
    void write_basis(Operation& op, const View& a, const View& q) const;

    /// Its own memory, which apply() may change and restore.
    [[nodiscard]] std::vector<Block> blocks() const;

private:
    [[nodiscard]] View part(const View& matrix, int64_t index) const;

    int64_t height_;  // Of each block but the last, which takes the remainder too.
    Block taus_;      // A column for each block.
    Block stack_;
    std::unique_ptr<Reflections> above_;  // Of the stack, if there are several blocks.
};

}  // namespace culvert::solver
