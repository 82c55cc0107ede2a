// Dense algebra that gives factors and numbers, and not a Factorization.
#pragma once

#include "blas/triangle.hpp"
#include "handles/options.hpp"
#include "runtime/result.hpp"
#include "solver/determinant.hpp"

namespace culvert::solver {

void lu_factors(Stream& stream, const Block& a, Result p, Result l, Result u);
void cholesky_factor(Stream& stream, const Block& a, const Options& options, Result l);
void factor_by_cholesky(Operation& op, const View& a, std::optional<blas::Triangle> triangle, const View& l);
void qr_factors(Stream& stream, const Block& a, const Options& options, Result q, Result r);
void inverse(Stream& stream, const Block& a, Result inverse);

Determinant determinant(Stream& stream, const Block& a);

/// With a logarithm, the first result is the sign.
void determinants(Stream& stream, const Block& a, const Options& options, Result value, Result logarithm);

void svd(Stream& stream, const Block& a, const Options& options, Result u, Result s, Result vh);
void svd_values(Stream& stream, const Block& a, Result s);

// The vectors need not be wanted.
void eigh(Stream& stream, const Block& a, const Options& options, Result values, Result vectors);
void eig(Stream& stream, const Block& a, const Options& options, Result values, Result vectors);

void generalized_eigh(Stream& stream, const Block& a, const Block& b, const Options& options, Result values,
                      Result vectors);

/// Returns the rank.
int64_t least_squares(Stream& stream, const Block& a, const Block& b, const Options& options, Result x);

void solve_dense(Stream& stream, const Block& a, const Block& b, const Options& options, Result x);
void solve_batch(Stream& stream, const Block& a, const Block& b, const Options& options, Result x);

}  // namespace culvert::solver
