#pragma once

#include "solver/multigrid/aggregation.hpp"
#include "solver/multigrid/product.hpp"

namespace culvert::solver::multigrid {

/// The vectors that a level's matrix takes to nearly zero, and which the coarser levels must be able to hold.
struct Modes {
    Block vectors;  // In the columns of a packed matrix, in double precision.
    int64_t block;  // The unknowns of a node.

    /// Whether a node is one unknown, with one mode that has no zero. The signs of the entries then tell the links.
    bool is_scalar;
};

/// One level's equations, in double precision.
struct Equations {
    sparse::Csr a;
    Modes modes;
    Block blur;  // The rounding in each diagonal entry, which grows against them from level to level.
    bool is_hermitian;
};

/// Those equations, with their rows and columns scaled so that the identity is a smoother for them.
struct ScaledLevel : Equations {
    /// It takes over the blur.
    ScaledLevel(Operation& op, const Equations& given, double least_blur);

    /// A row that has entries but none on the diagonal, or -1. `given` is what it was made from. It waits.
    [[nodiscard]] int64_t hollow_row(Operation& op, const sparse::Csr& given) const;

    [[nodiscard]] Aggregates aggregate(const Multiplier& multiply, bool is_first) const;

    Block left;    // The factors of the rows.
    Block right;   // Those of the columns, which are real.
    Block stored;  // The values in single precision.
    Block is_coarsened;
    Block takes_part;
    double size = 1;          // Of the largest entry that the coarse level sees, if that is more.
    bool is_positive = true;  // Whether the given diagonal was.
};

/// The float64 matrix that has a 1 in each unknown's row, in the column of its node.
sparse::Csr membership(Operation& op, int64_t rows, int64_t block);

/// The factors have the matrix's type.
sparse::Csr with_rows_scaled(Operation& op, const sparse::Csr& a, const View& factors);

/// A matrix in single precision with its rows or its columns scaled. Either may be null.
sparse::Csr stored_form(Operation& op, const sparse::Csr& a, const Block* left, const Block* right);

}  // namespace culvert::solver::multigrid
