#include "solver/dense/elimination.hpp"

#include <numeric>

#include "blas/triangle.hpp"
#include "solver/backend.hpp"
#include "solver/residual_jobs.hpp"

namespace culvert::solver {
namespace {

constexpr int most_attempts = 8;

void read_order(Operation& op, const View& pivots, Elimination& made) {
    made.order.resize(made.lu.rows());
    std::iota(made.order.begin(), made.order.end(), 0);
    dispatch_among<int32_t, int64_t>(pivots.type, [&]<class I>() {
        for (int64_t i = 0; const int64_t partner : to_host<I>(op, pivots)) {
            made.is_odd = made.is_odd != (partner - 1 != i);
            std::swap(made.order[i++], made.order[partner - 1]);
        }
    });
}

}  // namespace

Elimination eliminate(Operation& op, const View& a, const Scaling& scaling, Lines maxima) {
    const int64_t k = std::min(a.rows(), a.columns());
    // A random matrix grows by about k^⅔, and some orthogonal ones by about k in any order. Later attempts ask for
    // less.
    const auto most_growth = static_cast<double>(std::max<int64_t>(k, 64));
    const Block units = to_device(op, powers_of_two(balancing(std::move(maxima))));
    const Block upper = blas::triangle_mask(op, {k, a.columns()}, {blas::Triangle::upper, blas::Diagonal::stored});
    Routines& lapack = op.backend<Routines>();
    const Block pivots = op.allocate(lapack.pivot_type(), {k});
    Elimination made{.lu = op.allocate(a.type, a.shape, Layout::column_major), .scaling = scaling};
    for (int attempt = 1; attempt <= most_attempts; ++attempt) {
        const auto is_used = [](double exponent) { return exponent != 0; };
        made.is_scaled =
            std::ranges::any_of(made.scaling.rows, is_used) || std::ranges::any_of(scaling.columns, is_used);
        if (made.is_scaled) {
            const Exponents exponents(op, made.scaling);
            rescale(op, a, exponents.rows.expand(1), exponents.columns, made.lu);
        } else {
            copy(op, a, made.lu);
        }
        lapack.getrf(made.lu, pivots, op.allocate(Type::int32, {}));
        const Expression growth = where(upper, abs(made.lu.slice(0, 0, k))) * units;
        if (reduce_to_host(op, Reducer::maximum, growth, Type::float64) <= 2 * most_growth * attempt * attempt) {
            read_order(op, pivots, made);
            return made;
        }
        for (int64_t i = 0; i < a.rows(); ++i)
            made.scaling.rows[i] = scaling.rows[i] + (noise(attempt * a.rows() + i) > 0 ? 1 : 0);
    }
    fail(CULVERT_NOT_CONVERGED, "LU is unstable on this matrix, in each of ", most_attempts,
         " orders of its rows; use QR");
}

}  // namespace culvert::solver
