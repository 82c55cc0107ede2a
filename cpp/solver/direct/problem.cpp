// A sparse matrix on its way to being factored. Its structure is analysed on the host, so it is scaled there too.
#include "solver/problem.hpp"

#include <atomic>

#include "solver/direct/multifrontal.hpp"
#include "solver/direct/sparse_lu.hpp"
#include "solver/scaling_jobs.hpp"
#include "sparse/derive.hpp"

namespace culvert::solver {
namespace {

template <class T>
class SparseProblem final : public Problem {
public:
    SparseProblem(Operation& op, const sparse::Csr& a, Analysis& analysis)
        : op_(op),
          analysis_(analysis),
          scaled_(sparse::to_host<T>(op, a)),
          values_(std::exchange(scaled_.values, HostVector<T>(a.entries()))),
          on_device_(a) {}

    Lines row_maxima() override {
        Lines maxima(scaled_.rows);
        scaled_.for_each_row([&](Index i) {
            maxima[i] = 0;
            for_each_entry(i, [&](Index e, Index j) {
                if (!is_finite(values_[e])) fail_not_finite({i, j});
                maxima[i] = std::max<double>(maxima[i], magnitude(values_[e]));
            });
        });
        return maxima;
    }

    Lines column_maxima(const Lines& row_factors) override {
        Lines maxima(scaled_.columns, 0.0);
        for (Index i = 0; i < scaled_.rows; ++i) {
            for_each_entry(
                i, [&](Index e, Index j) { maxima[j] = std::max(maxima[j], magnitude(values_[e]) * row_factors[i]); });
        }
        return maxima;
    }

    Levels levels() override {
        Levels made(scaled_.columns);
        for (Index i = 0; i < scaled_.rows; ++i) {
            for_each_entry(i, [&](Index e, Index j) { made.add(j, magnitude(wide(values_[e]))); });
            made.end_row();
        }
        return made;
    }

    Lines diagonal() override {
        Lines entries(scaled_.rows);
        scaled_.for_each_row([&](Index i) {
            const Index e = scaled_.find(i, i);
            entries[i] = e >= 0 ? real_part(values_[e]) : 0;
        });
        return entries;
    }

    ScaledMatrix scale(const Scaling& scaling) override {
        scaled_.for_each_row([&](Index i) {
            for_each_entry(i, [&](Index e, Index j) {
                scaled_.values[e] = times_power(values_[e], static_cast<int>(scaling.rows[i] + scaling.columns[j]));
            });
        });
        on_device_.values = to_device(op_, std::as_const(scaled_.values));
        return on_device_;
    }

    std::optional<Position> asymmetry() override {
        constexpr double tolerance = symmetry_tolerance(type_of<T>());
        const auto first_in_row = [&](Index i) {
            for (Index e = scaled_.offsets[i]; e < scaled_.offsets[i + 1]; ++e) {
                const Index mirror = scaled_.find(scaled_.indices[e], i);
                const T expected = mirror >= 0 ? conjugate(scaled_.values[mirror]) : T{};
                if (!(magnitude(scaled_.values[e] - expected) <= tolerance)) return scaled_.indices[e];
            }
            return -1;
        };
        std::atomic<bool> found = false;
        scaled_.for_each_row([&](Index i) {
            if (!found.load(std::memory_order_relaxed) && first_in_row(i) >= 0) found = true;
        });
        for (Index i = 0; found && i < scaled_.rows; ++i) {
            if (const Index j = first_in_row(i); j >= 0) return Position{i, j};
        }
        return std::nullopt;
    }

    std::unique_ptr<Factors> factor(culvert_method method, double shift) override {
        if (method == CULVERT_METHOD_LU) return factor_sparse_lu(scaled_, analysis_, op_.budget());
        if (scaled_.rows >= scaled_.columns) {
            return with_plan(scaled_, method, [&](const FrontPlan& plan) {
                return factor_by_fronts(op_, plan, on_device_, shift, false);
            });
        }
        const sparse::HostCsr<T> adjoint = transpose(scaled_, [](T value) { return conjugate(value); });
        return with_plan(adjoint, method, [&](const FrontPlan& plan) {
            return factor_by_fronts(op_, plan, sparse::to_device(op_, adjoint), 0, true);
        });
    }

    void subtract_product(const View& y, const View& r, Rounding /*rounding*/) override {
        const bool wide = scaled_.rows < scaled_.columns;
        subtract_exactly(op_, wide ? sparse::in_form(op_, on_device_, {true, true}) : on_device_, y, r);
    }

private:
    template <class F>
    void for_each_entry(Index row, F visit) const {
        for (Index e = scaled_.offsets[row]; e < scaled_.offsets[row + 1]; ++e) visit(e, scaled_.indices[e]);
    }

    // A plan that is due for a second look gives way only to one that has made factors.
    template <class F>
    std::unique_ptr<Factors> with_plan(const Pattern& matrix, culvert_method method, F factor_by) {
        const auto make = [&](double factorizations) {
            return FrontPlan(matrix, method == CULVERT_METHOD_QR, analysis_.wanted_ordering, type_of<T>(),
                             op_.backend<Routines>().front_tuning(), op_.budget(), factorizations);
        };
        std::optional<FrontPlan>& kept = method == CULVERT_METHOD_QR ? analysis_.qr : analysis_.cholesky;
        if (!kept) {
            const FrontPlan& first = kept.emplace(make(1));
            ++analysis_.count;
            return factor_by(first);
        }
        FrontPlan& plan = *kept;
        std::unique_ptr<Factors> factors;
        if (++plan.factorizations >= plan.reconsider_after) {
            plan.reconsider_after = INFINITY;
            quietly([&] {
                FrontPlan second = make(plan.factorizations);
                factors = factor_by(second);
                plan = std::move(second);
                ++analysis_.count;
            });
        }
        return factors ? std::move(factors) : factor_by(plan);
    }

    Operation& op_;
    Analysis& analysis_;
    sparse::HostCsr<T> scaled_;
    HostVector<T> values_;  // Before scaling.
    sparse::Csr on_device_;
};

}  // namespace

std::unique_ptr<Problem> sparse_problem(Operation& op, const sparse::Csr& a, Analysis& analysis) {
    return dispatch(a.type(), [&]<class T>() -> std::unique_ptr<Problem> {
        return std::make_unique<SparseProblem<T>>(op, a, analysis);
    });
}

}  // namespace culvert::solver
