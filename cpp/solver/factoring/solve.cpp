// Solving with factors: scale, solve, refine, check, and undo the scaling.
#include <cmath>
#include <limits>

#include "solver/dense_checks.hpp"
#include "solver/factoring/factoring.hpp"
#include "solver/residual_jobs.hpp"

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
        const std::optional<double> norm = b_.columns() > 32 ? f.infinity_norm : std::nullopt;
        sizes_ = norm ? op_.allocate(Type::float64, {1, b_.columns()})
                      : op_.allocate(real_type(f.type), b_.shape, Layout::column_major);
        std::vector<Errors> before(b_.columns());
        for (int64_t step = 0;; ++step) {
            residual(op_, matrix, b_, y_, r, norm ? nullptr : &sizes_);
            if (norm) reduce(op_, Reducer::maximum, abs(y_) * *norm, sizes_);
            const Expression misses = maximum(abs(r) - (Expression(sizes_) + tiny()) * (goal * epsilon(f.type)), 0.0);
            const std::vector<Errors> now = measure(r, misses);
            double worst = 0;
            bool gains = false;
            for (size_t j = 0; j < now.size(); ++j) {
                gains = gains || (now[j].unmet > 0 && now[j].unmet <= before[j].unmet / 2);
                worst = larger(worst, now[j].overall);
            }
            if (!gains || step == f.refinement_steps) return worst;
            before = now;
            // The rounding that is left in the rows that meet the goal would drown the residuals of much smaller ones.
            if (step > 0) evaluate(op_, where(misses, r), r);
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
    }

private:
    // Below this size, underflow spoils a residual.
    [[nodiscard]] double tiny() const { return single_ ? 0x1p-100 : 0x1p-960; }

    std::vector<Errors> measure(const View& r, const Expression& misses) {
        const int64_t sides = r.columns();
        const Block maxima = op_.allocate(Type::float64, {3, sides});
        reduce(op_, Reducer::maximum, where(misses, abs(r)), maxima.index(0, 0));
        reduce(op_, Reducer::maximum, abs(r) / epsilon(r.type), maxima.index(0, 1));
        reduce(op_, Reducer::maximum, sizes_, maxima.index(0, 2));
        const Lines found = to_host<double>(op_, maxima);
        std::vector<Errors> errors(sides);
        for (int64_t j = 0; j < sides; ++j) {
            const double size = found[2 * sides + j];
            errors[j] = {found[j], std::isfinite(size + found[sides + j]) ? found[sides + j] / (size + tiny()) : NAN};
        }
        return errors;
    }

    Operation& op_;
    bool single_;
    Block b_;
    Block y_;
    Block shifts_;
    Block residual_;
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
    const double goal = refinement == Refinement::only_if_needed ? limit : 2;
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
    require_no_overflow(op, x, "the solution");
    return stable;
}

}  // namespace culvert::solver
