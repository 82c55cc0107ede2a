// Solving with factors: scale, solve, refine, check, and undo the scaling.
#include <cmath>
#include <limits>

#include "blas/norm.hpp"
#include "compute/job.hpp"
#include "solver/dense_checks.hpp"
#include "solver/factoring/check_jobs.hpp"
#include "solver/factoring/factoring.hpp"

namespace culvert::solver {
namespace {

// Of one right-hand side.
struct Errors {
    double unmet = infinity;    // The largest residual among the rows that miss the goal for their own terms.
    double overall = infinity;  // The largest residual against the largest row's terms, in epsilons.
};

class Solving {
public:
    Solving(Operation& op, const Factored& f, const View& b, int64_t unknowns)
        : op_(op),
          single_(real_type(f.type) == Type::float32),
          b_(op.allocate(f.type, b.shape, Layout::column_major)),
          y_(op.allocate(f.type, {unknowns, b.columns()}, Layout::column_major)) {
        // Each right-hand side is brought as high as is safe, which leaves the most room for its small elements.
        const double highest = single_ ? 80 : 900;
        const double lowest = f.shape[0] == f.shape[1] ? highest - 16 : 0;
        shifts_ = column_shifts(op, b, f.exponents.rows, lowest, highest);
        rescale(op, b, f.exponents.rows.expand(1), shifts_, b_);
    }

    void solve_unchecked(const Factored& f) { f.factors->solve(op_, b_, y_, false); }

    // Returns the worst overall error, or NaN if a solution is not finite. The goal is a backward error for each row,
    // in epsilons. A right-hand side asks for more steps until it meets that or stops gaining, as it must where no
    // exact solution exists.
    double solve_and_refine(const Factored& f, const ScaledMatrix& matrix, double goal) {
        residual_ = clone(op_, b_, Layout::column_major);
        const Block& r = residual_;
        f.factors->solve(op_, r, y_, false);
        // With many sides, finding each row's terms would take a second matrix product at every step.
        const bool by_norm = b_.columns() > 32 && f.is_even;
        const Block norm = by_norm ? op_.allocate(real_type(f.type), {}) : Block();
        if (by_norm) blas::norm(op_, std::get<Block>(matrix), CULVERT_NORM_INFINITY, norm);
        sizes_ = op_.allocate(real_type(f.type), {by_norm ? 1 : b_.rows(), b_.columns()}, Layout::column_major);
        std::vector<Errors> before(b_.columns());
        for (int64_t step = 0;; ++step) {
            residual(op_, matrix, b_, y_, r, by_norm ? nullptr : &sizes_);
            if (by_norm) reduce(op_, Reducer::maximum, abs(y_) * norm, sizes_);
            const std::vector<Errors> now = measure(f, goal);
            double worst = 0;
            bool gains = false;
            for (size_t j = 0; j < now.size(); ++j) {
                // A correction from a residual as large as the terms would have as much error as it removes.
                const bool is_inexact = b_.rows() > y_.rows() && now[j].overall * epsilon(f.type) > 0.125;
                gains = gains || (!is_inexact && now[j].unmet > 0 && now[j].unmet <= before[j].unmet / 2);
                worst = larger(worst, now[j].overall);
            }
            if (!gains || step == f.refinement_steps) return worst;
            before = now;
            // The rounding that is left in the rows that meet the goal would drown the residuals of much smaller ones.
            if (step > 0)
                evaluate(op_, where(maximum(abs(r) - (Expression(sizes_) + tiny()) * (goal * epsilon(f.type)), 0.0), r),
                         r);
            const Block correction = op_.allocate(f.type, y_.shape, Layout::column_major);
            f.factors->solve(op_, r, correction, false);
            evaluate(op_, Expression(y_) + correction, y_);
        }
    }

    // After refinement: the worst residual against its own row's terms, in epsilons.
    double worst_row(const Factored& f) {
        const Expression errors = abs(residual_) / (Expression(sizes_) + tiny());
        return reduce_to_host(op_, Reducer::maximum, errors, Type::float64) / epsilon(f.type);
    }

    // Solves for noise of the size of each row's rounding, to see what that does to the solution in the caller's units.
    void require_determined(const Factored& f) {
        Lines signs(b_.rows());
        for (size_t i = 0; i < signs.size(); ++i) signs[i] = noise(i) * epsilon(f.type);
        const Block rounding = op_.allocate(f.type, b_.shape, Layout::column_major);
        const Block change = op_.allocate(f.type, y_.shape, Layout::column_major);
        evaluate(op_, Expression(sizes_) * to_device(op_, signs).expand(1), rounding);
        f.factors->solve(op_, rounding, change, false);
        const auto levels = [&](const View& v) {
            return to_lines(op_, abs(v).then(Opcode::log2) + f.exponents.columns.expand(1), {v.columns()});
        };
        const auto keeps_digits = [](double solution, double error) { return error <= solution - 7; };
        if (std::ranges::equal(levels(y_), levels(change), keeps_digits)) return;
        fail(CULVERT_SINGULAR, "the matrix is singular to working precision for this right-hand side: rounding in ",
             f.type, " would change the solution's leading digits");
    }

    void write(const Factored& f, const View& x) const {
        rescale(op_, y_, f.exponents.columns.expand(1), shifts_, x, -1);
        if (overflows_) require_no_overflow(op_, x, "the solution");
    }

private:
    // Below this size, underflow spoils a residual.
    [[nodiscard]] double tiny() const { return single_ ? 0x1p-100 : 0x1p-960; }

    std::vector<Errors> measure(const Factored& f, double goal) {
        const int64_t sides = b_.columns();
        const int64_t longest = std::max(b_.rows(), y_.rows());
        const int64_t piece =
            std::min(longest, std::max<int64_t>(op_.device().is_host() ? 65536 : 128, longest * sides / 4096));
        const int64_t pieces = divide_up(longest, piece);
        const Block all = op_.allocate(Type::float64, {sides * pieces, sizeof(SideSizes) / sizeof(double)});
        dispatch(f.type, [&]<class T>() {
            run_teams(
                op_, sides * pieces,
                MeasureSides<T>{residual_.data<T>(), grid_of<Real<T>>(sizes_.repeated(b_.shape)), b_.rows(),
                                y_.data<T>(), y_.rows(), f.exponents.columns.data<double>(), shifts_.data<double>(),
                                tiny(), epsilon(f.type), goal, piece, pieces, all.data<SideSizes>()},
                0);
        });
        std::vector<SideSizes> found(sides * pieces);
        download(op_, all, {found.data(), all.bytes()});
        std::vector<Errors> errors(sides);
        overflows_ = false;
        for (int64_t j = 0; j < sides; ++j) {
            const auto own =
                std::reduce(found.begin() + j * pieces, found.begin() + (j + 1) * pieces, SideSizes{}, std::bit_or{});
            const double overall = own.roundings / (own.terms + tiny());
            errors[j] = {own.unmet, std::isfinite(own.terms + own.roundings) ? overall : NAN};
            overflows_ = overflows_ || !std::isfinite(own.unknown);
        }
        return errors;
    }

    Operation& op_;
    bool single_;
    Block b_;
    Block y_;
    Block shifts_;
    Block residual_;
    bool overflows_ = false;
    Block sizes_;  // What each residual is measured against. One row may stand for all.
};

// LU is blind to the units of the unknowns. Its answer counts only if every row is met to rounding, as no other's can
// be better then.
bool solve_by_lu_instead(Operation& op, const Factored& f, const ScaledMatrix& matrix, const View& b, const View& x,
                         double limit) {
    try {
        const std::unique_ptr<Factored> lu = refactor_by(op, f, CULVERT_METHOD_LU);
        Solving solving(op, *lu, as_columns(b), f.shape[1]);
        solving.solve_and_refine(*lu, matrix, 2);
        if (!(solving.worst_row(*lu) <= limit)) return false;
        if (f.delicate) solving.require_determined(*lu);
        solving.write(*lu, as_columns(x));
    } catch (const Error& error) {
        if (error.status != CULVERT_SINGULAR && error.status != CULVERT_OVER_BUDGET) throw;
        return false;
    }
    return true;
}

}  // namespace

std::unique_ptr<Factored> solve(Operation& op, const Factored& f, const View& b, const View& x, Refinement refinement) {
    if (!f.factors || x.size() == 0) {
        clear(op, x);
        return nullptr;
    }
    Solving solving(op, f, as_columns(b), f.shape[1]);
    if (!f.matrix) {
        solving.solve_unchecked(f);
        solving.write(f, as_columns(x));
        return nullptr;
    }

    // A sparse residual is exact. That of a least-squares solution need not be small, and QR is stable for any matrix.
    const double limit = rounding_level(std::holds_alternative<Block>(*f.matrix) ? f.shape[1] : 1);
    const auto passes = [&](double error) { return f.shape[0] > f.shape[1] ? !std::isnan(error) : error <= limit; };
    const bool is_plain = std::holds_alternative<Block>(*f.matrix) && f.method != CULVERT_METHOD_QR && !f.delicate;
    const double goal = refinement == Refinement::only_if_needed ? limit : is_plain ? dense_goal : 2;
    double error = solving.solve_and_refine(f, *f.matrix, goal);
    if (std::isnan(error)) require_finite_sides(op, b);
    std::unique_ptr<Factored> stable;
    if (!passes(error) && f.method != CULVERT_METHOD_QR) {
        stable = refactor_by(op, f, CULVERT_METHOD_QR);
        error = solving.solve_and_refine(*stable, *f.matrix, goal);
    }
    if (!passes(error)) {
        fail(CULVERT_NOT_CONVERGED, "no method solves this system accurately in ", f.type,
             ": after QR and refinement the backward error is ", error * epsilon(f.type));
    }
    const bool is_drowned = f.mixes_units && solving.worst_row(f) > limit;
    if (!is_drowned || !solve_by_lu_instead(op, f, *f.matrix, b, x, limit)) {
        if (f.delicate) solving.require_determined(stable ? *stable : f);
        solving.write(f, as_columns(x));
    }
    return stable;
}

}  // namespace culvert::solver
