#pragma once

#include <optional>

#include "solver/factors.hpp"
#include "solver/levels.hpp"
#include "solver/residual.hpp"
#include "solver/residual_jobs.hpp"
#include "solver/scaling.hpp"
#include "solver/symmetry.hpp"

namespace culvert::solver {

struct Analysis;

enum class Rounding : uint8_t { each_term, once };

/// Factors that were made as the last ones were, and are yet to be judged.
struct Repeated {
    Exponents exponents;
    ScaledMatrix matrix;
    std::unique_ptr<Factors> factors;
    ProbeSizes probes{};
};

/// A dense or sparse matrix on its way to being factored. It is not empty.
class Problem {
public:
    Problem() = default;
    Problem(const Problem&) = delete;
    Problem& operator=(const Problem&) = delete;
    virtual ~Problem() = default;

    /// The largest magnitude in each row. Refuses NaN and infinity.
    virtual Lines row_maxima() = 0;

    /// The largest magnitude in each column, once the rows are multiplied by their factors.
    virtual Lines column_maxima(const Lines& row_factors) = 0;

    virtual Levels levels() = 0;

    /// The real parts.
    virtual Lines diagonal() = 0;

    /// Makes the scaled matrix, which the functions below work on.
    virtual ScaledMatrix scale(const Scaling& scaling) = 0;

    /// An entry that differs from its mirror image's conjugate by more than rounding, once the diagonal is scaled to
    /// about 1.
    virtual std::optional<Position> asymmetry() = 0;

    /// Cholesky first adds `shift` to the diagonal.
    virtual std::unique_ptr<Factors> factor(culvert_method method, double shift) = 0;

    /// r -= A y, or Aᴴ y if the matrix is wide, even after the factors have overwritten it.
    virtual void subtract_product(const View& y, const View& r, Rounding rounding) = 0;

    // The rest is for sparse matrices.

    /// Whether it is symmetric or Hermitian.
    virtual bool suits_ldl() { return false; }

    /// Those that, on both sides, bring the largest entry of each line to about 1.
    virtual Lines symmetric_exponents() { return {}; }

    /// After factors have proved unstable, changes the pivots that the next will have. Returns false if it cannot.
    virtual bool pivot_more_safely(culvert_method /*method*/) { return false; }

    /// Solves for noise, with the factors of a square matrix.
    virtual std::optional<ProbeSizes> probe(const Factors& /*factors*/) { return std::nullopt; }

    /// Scales, factors and probes on the device, by the method that served last time, with one wait. The scaling starts
    /// from some exponents of the columns, if there are any. It gives nothing unless the method still suits the matrix.
    virtual std::optional<Repeated> repeat(culvert_method /*method*/, culvert_method /*asked*/,
                                           const Block& /*start*/) {
        return std::nullopt;
    }
};

[[noreturn]] inline void fail_not_finite(Position at) {
    fail_at(at.row, CULVERT_INVALID_ARGUMENT, "a has NaN or infinity at row ", at.row, ", column ", at.column);
}

/// The method is the one that was asked for. With `in_place`, the factors overwrite the scaled matrix.
std::unique_ptr<Problem> dense_problem(Operation& op, const View& a, culvert_method method, bool in_place);
std::unique_ptr<Problem> sparse_problem(Operation& op, const sparse::Csr& a, Analysis& analysis);

/// Refuses right-hand sides that do not suit a matrix.
Shape solution_shape(Type type, const Shape& matrix, const View& b);

/// Refuses NaN and infinity in right-hand sides. It waits.
void require_finite_sides(Operation& op, const View& b);

/// A norm of the scaled matrix. It waits.
double norm_of(Operation& op, const ScaledMatrix& matrix, culvert_norm kind);

}  // namespace culvert::solver
