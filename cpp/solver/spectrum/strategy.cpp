#include "solver/spectrum/strategy.hpp"

#include "log/log.hpp"
#include "solver/direct/analysis.hpp"
#include "solver/factoring/factoring.hpp"
#include "solver/multigrid/hierarchy.hpp"
#include "solver/operators/columns.hpp"
#include "solver/operators/plain_cg.hpp"
#include "sparse/new_matrix.hpp"

namespace culvert::solver::spectrum {
namespace {

// What some work gives, or nothing if it fails because it does not suit the matrix or the budget.
template <class F>
auto if_suited(F work) -> std::optional<decltype(work())> {
    try {
        return work();
    } catch (const Error& error) {
        constexpr std::array excuses{CULVERT_OVER_BUDGET, CULVERT_SINGULAR, CULVERT_NOT_POSITIVE_DEFINITE,
                                     CULVERT_NOT_CONVERGED};
        if (std::ranges::count(excuses, error.status) == 0) throw;
        return std::nullopt;
    }
}

Map applying(Operation& op, const SharedApproximation& approximation) {
    if (!approximation) return {};
    return [&op, approximation](const View& x, const View& y) { approximation->apply(op, x, y); };
}

// The span of the block's values, against their distance from zero. Only where that is large does an inverse help.
double spread_of(const Standing& now, int64_t block) { return 1 - now.values[0] / now.values[block - 1]; }

}  // namespace

Found Strategy::run(const Method& method, int64_t most_steps) {
    Found found = search(op_, pencil_, method, guess_, steps_, steps_ + std::min(most_steps, limit_ - steps_));
    guess_ = found.vectors;
    return found;
}

double Strategy::scale() const {
    return a_.lightest / (sparse_mass() != nullptr
                              ? reduce_to_host(op_, Reducer::maximum, abs(sparse_mass()->values), Type::float64)
                              : 1);
}

sparse::Csr Strategy::shifted(double shift) const {
    const sparse::Csr& a = *a_.applied.as_sparse();
    if (shift == 0) return a;
    const sparse::Csr mass =
        sparse_mass() != nullptr ? *sparse_mass() : in_type(op_, multigrid::membership(op_, a.rows(), 1), a.type());
    return multigrid::dispatch_wide(a.type(), [&]<class T>() {
        return sparse::build<T>(
            op_, a.shape,
            sparse::AddRows<T>{{}, {convert<T>(1)}, a.as_rows<T>(), {convert<T>(-shift)}, mass.as_rows<T>()});
    });
}

Map Strategy::solving_with(const sparse::Csr& matrix, culvert_method method) const {
    Analysis analysis;
    std::shared_ptr<Factored> factors = factor(op_, matrix, analysis, method, default_refinement_steps, nullptr);
    if (factors->method == CULVERT_METHOD_CHOLESKY) factors->matrix.reset();
    return [&op = op_, factors](const View& x, const View& y) mutable {
        if (std::shared_ptr<Factored> stable = solve(op, *factors, x, y, Refinement::only_if_needed)) factors = stable;
    };
}

Found Strategy::by_lanczos() {
    if (mass_ == nullptr) return run(lanczos(op_, pencil_, {}));
    Map divide;
    try {
        divide = solving_with(*sparse_mass(), CULVERT_METHOD_CHOLESKY);
    } catch (Error& error) {
        error.message = text("for the mass matrix, ", error.message);
        throw;
    }
    return run(lanczos(op_, pencil_, divide));
}

// A shift that lies on a value makes the matrix singular, or drowns the other values in that one's rounding. It is then
// moved down, by a small part of the way to those.
Found Strategy::by_inverse(double shift, culvert_method factoring, int64_t most_steps) {
    double moved = 0;
    for (int attempt = 0;; ++attempt) {
        const auto make = [&] { return solving_with(shifted(shift - moved), factoring); };
        const std::optional<Map> divide = attempt < 3 && factoring == CULVERT_METHOD_AUTO ? if_suited(make) : make();
        if (!divide) {
            moved = std::max(1e3 * moved, 1e-12 * std::max(scale(), std::fabs(shift)));
            continue;
        }
        const Map inverse = [&](const View& x, const View& y) {
            pencil_.mass ? (*divide)(image_of(op_, pencil_.mass, x), y) : (*divide)(x, y);
        };
        Method method = inverse_lanczos(op_, pencil_, inverse, shift - moved);
        const auto reach_of = [&](const Standing& now) {
            return std::fabs(now.values[pencil_.count - 1] - method.shift);
        };
        method.gives_way = [&](const Standing& now) {
            const auto is_drowning = [&](double value) {
                return std::fabs(value - method.shift) < 1e-4 * reach_of(now);
            };
            return attempt < 6 && now.steps > 0 && std::ranges::any_of(now.values, is_drowning);
        };
        const Found found = run(method, most_steps);
        if (found.has_converged || steps_ == limit_ || !method.gives_way(found.standing)) return found;
        moved += 3e-3 * reach_of(found.standing);
    }
}

// An inverse leads to the values that are nearest to zero, so the matrix must be shown to have none below them. A
// strong diagonal shows that. So does CG, if it converges for noise and meets no negative curvature, and so does
// Cholesky. A little of the mass makes a semi-definite matrix definite.
std::optional<Found> Strategy::by_multigrid() {
    const double unit = scale();
    const bool is_dominant = reduce_to_host(op_, Reducer::minimum, Expression(margins_) / pencil_.row_sums,
                                            Type::float64) >= -64 * epsilon_v<double>;
    const double lift = std::max(is_dominant ? 0 : 16 * epsilon(a_.given_type), 1e-10) * unit;
    const sparse::Csr lifted = shifted(-lift);
    multigrid::Structure structure{{{}, 1, true}};
    const auto made = if_suited([&] { return std::make_shared<multigrid::Hierarchy>(op_, lifted, structure); });
    if (!made || !(*made)->is_positive()) return std::nullopt;
    const auto by_factors = [&] {
        if (is_sparse()) logs::debug("eigsh tries factors in place of multigrid, which gains too slowly");
        return is_sparse() ? if_suited([&] {
            return by_inverse(-lift / (is_dominant ? 1e3 : 1), CULVERT_METHOD_CHOLESKY, 100);
        })
                           : std::nullopt;
    };

    if (!is_dominant) {
        const Block noise = noise_like(op_, pencil_.type, {pencil_.rows, 1}, 0);
        evaluate(op_, Expression(noise) * Expression(pencil_.row_sums.expand(1)).then(Opcode::sqrt), noise);
        const PlainSolve probe =
            plain_cg(op_, lifted, **made, noise, 1e-3 / std::sqrt(static_cast<double>(pencil_.rows)), 300);
        if (probe.end == PlainSolve::End::indefinite) return std::nullopt;
        const std::optional<Found> found = probe.steps > 60 ? by_factors() : std::nullopt;
        if (found || probe.end == PlainSolve::End::unfinished) return found;
    }

    const int64_t block = pencil_.block();
    Method method = lobpcg(op_, applying(op_, *made));
    // It gains little on a cluster that is far from zero.
    method.gives_way = [&](const Standing& now) {
        return now.steps >= 8 && now.values[0] > 10 * lift && spread_of(now, block) < 0.1;
    };
    const Found found = run(method, 100);
    const bool is_ill_conditioned = found.standing.values[block - 1] < 1e-4 * unit && !method.gives_way(found.standing);
    return found.has_converged || steps_ == limit_ || !is_ill_conditioned ? found : by_factors().value_or(found);
}

Found Strategy::find(culvert_spectrum which, culvert_eigen_method method, double shift,
                     const SharedApproximation& preconditioner) {
    if (which == CULVERT_SPECTRUM_NEAREST) return by_inverse(shift, CULVERT_METHOD_AUTO, INT64_MAX);
    if (method == CULVERT_EIGEN_METHOD_LANCZOS) return by_lanczos();
    if (method == CULVERT_EIGEN_METHOD_LOBPCG || preconditioner) return run(lobpcg(op_, applying(op_, preconditioner)));
    if (which == CULVERT_SPECTRUM_SMALLEST && pencil_.matrix) {
        const std::optional<Found> found = by_multigrid();
        if (found && (found->has_converged || steps_ == limit_)) return *found;
        logs::debug("eigsh goes on without multigrid, which does not suit the matrix");
    }
    return mass_ == nullptr || sparse_mass() != nullptr ? by_lanczos() : run(lobpcg(op_, {}));
}

}  // namespace culvert::solver::spectrum
