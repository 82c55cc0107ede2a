// The iteration that all the methods share. A block of vectors, a few more than are wanted, is improved by the best
// combination with its last direction and with some new blocks. So a repeated value is found as often as it is wanted.
// LOBPCG's one new block is the residuals, preconditioned. Lanczos's are those of a Krylov space.
#pragma once

#include "solver/spectrum/subspace.hpp"
#include "sparse/matrix.hpp"

namespace culvert::solver::spectrum {

/// A Hermitian problem a x = λ mass x, and what is wanted of it.
struct Pencil {
    Type type;  // It has double precision.
    int64_t rows;
    Map a;
    Map mass;  // Empty for the identity.

    std::optional<sparse::Csr> matrix;  // Where `a` is one.
    Block row_sums;                     // About those of a's magnitudes, which its rounding follows. None is zero.
    Block noise_weights;                // Optional: how much of the starting noise each row gets.

    double epsilon;  // Of the products.
    int64_t count;
    double tolerance;
    bool is_absolute = false;  // Whether a value may be lost in the rounding of the largest.

    /// The wanted values are those for which it is highest.
    std::function<double(double)> key;

    /// Whether they lie at both ends, as those of largest magnitude do.
    [[nodiscard]] bool is_two_sided() const { return key(1) > key(0) && key(-1) > key(0); }

    [[nodiscard]] int64_t block() const {
        return std::min(rows, (count + std::max<int64_t>(count / 2, 3) + 3) / 4 * 4);
    }
};

/// Where a search has come to.
struct Standing {
    std::vector<double> ritz;     // All the Ritz values of the map that the search works on, the most wanted first.
    std::vector<double> values;   // The eigenvalues that they stand for.
    int64_t settled = 0;          // How many of the first have converged.
    double shortfall = INFINITY;  // The worst of the wanted residuals, over what it may be.
    double residual = NAN;        // That residual, over ‖λ mass x‖.
    int64_t steps = 0;

    /// Whether a value from the other end of the map's spectrum may yet overtake the last wanted one.
    bool is_contested = false;

    /// Whether the residuals that fall short, if any do, would count as zero if they stopped falling.
    bool is_near_rounding = false;
};

struct Method {
    /// Adds the new blocks, from the residuals of the block's unsettled vectors.
    std::function<void(Subspace& space, const Block& residuals, const Standing& now)> extend;
    int64_t blocks;

    /// If it is given, the search works on this map, (a - shift mass)⁻¹ mass.
    Map inverse{};
    double shift = 0;

    /// Optional: whether to leave the rest to another method.
    std::function<bool(const Standing& now)> gives_way{};
};

struct Found {
    Block vectors;  // The most wanted first. Unless it has converged, it has the whole block.
    Standing standing;
    bool has_converged;
};

/// `guess` has columns to start from, or is empty. It ends once `steps`, which it counts up, reaches the limit.
Found search(Operation& op, const Pencil& pencil, const Method& method, const Block& guess, int64_t& steps,
             int64_t limit);

/// `preconditioner` may be empty.
Method lobpcg(Operation& op, const Map& preconditioner);

/// For the values at the ends. `divide` is the inverse of the mass matrix, if there is one.
Method lanczos(Operation& op, const Pencil& pencil, const Map& divide);

Method inverse_lanczos(Operation& op, const Pencil& pencil, const Map& inverse, double shift);

}  // namespace culvert::solver::spectrum
