// Factoring and solving within an operation, the same for dense and sparse.
#pragma once

#include "solver/problem.hpp"

namespace culvert::solver {

inline constexpr int64_t default_refinement_steps = 4;

/// The factors of a matrix whose rows and columns are scaled. Nothing in it changes once it is made.
struct Factored {
    Type type;
    Shape shape;
    culvert_method method;
    int64_t refinement_steps;
    std::string reason;
    double reciprocal_condition = 1;
    bool is_rough = false;  // Whether that is only a bound below it, which was enough to go on with.
    int64_t analyses = 0;

    // An empty matrix has none of these.
    std::shared_ptr<const Factors> factors;
    Exponents exponents;
    std::optional<ScaledMatrix> matrix;       // Kept only for refinement.
    double one_norm = 0;                      // Of that matrix, where it is not kept.
    std::shared_ptr<const Factored> adjoint;  // Once a solve has needed it.

    // For refactoring a sparse matrix: the exponents of the columns, if the sizes of the lines were no guide to them,
    // and the reciprocal condition under which the scaling needs another look.
    Block matched_exponents;
    double least_condition = 0;

    /// Whether it is dense and its lines were of like sizes, so that one measure suits all the rows of a residual.
    bool is_even = false;

    /// Whether the matrix is well conditioned only in units that the sizes of its lines do not suggest. It may instead
    /// be ill conditioned in the caller's, which shows in each solution.
    bool delicate = false;

    /// Whether QR was asked for a square matrix whose lines differ widely. Its rounding mixes the unknowns, and drowns
    /// one whose unit the scaling has missed.
    bool mixes_units = false;
};

/// Factors a matrix that is already declared, by the method asked for or by a more stable one.
std::unique_ptr<Factored> factor(Operation& op, const View& a, culvert_method method, int64_t refinement_steps);

/// `last` is null, or the factors that the analysis last served, which are declared.
std::unique_ptr<Factored> factor(Operation& op, const sparse::Csr& a, Analysis& analysis, culvert_method method,
                                 int64_t refinement_steps, const Factored* last);

/// The same factors, as those of the adjoint. Other streams may use them at once.
std::unique_ptr<Factored> adjoint_of(Operation& op, const Factored& f);

/// The estimate in the 1-norm, which takes a few solves if the factors have only a rough one. They are declared.
double reciprocal_condition(Operation& op, const Factored& f);

/// Of a square matrix. Factors that need refinement to be accurate cannot give it, and others are then made for it.
Determinant determinant_of(Operation& op, const Factored& f);

/// Factors by another method the matrix that was kept for refinement.
std::unique_ptr<Factored> refactor_by(Operation& op, const Factored& old, culvert_method method);

enum class Refinement : uint8_t { while_it_gains, only_if_needed };

/// For vectors or matrices in any layout. Returns more stable factors if it had to make them, and otherwise null.
std::unique_ptr<Factored> solve(Operation& op, const Factored& f, const View& b, const View& x,
                                Refinement refinement = Refinement::while_it_gains);

}  // namespace culvert::solver
