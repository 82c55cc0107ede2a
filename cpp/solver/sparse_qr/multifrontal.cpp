// Walks a plan level by level: one launch for all of a level's fronts, then the dense routines on its large ones.
#include "solver/sparse_qr/multifrontal.hpp"

#include <map>
#include <ranges>

#include "blas/backend.hpp"
#include "blas/level2.hpp"
#include "compute/elementwise.hpp"
#include "primitives/primitives.hpp"
#include "solver/reflections.hpp"

namespace culvert::solver {
namespace {

using blas::Side;
using blas::Transpose;
using blas::Triangle;

class Multifrontal final : public Factors {
public:
    Multifrontal(Operation& op, const FrontPlan& plan, Type type, bool wide)
        : wide_(wide),
          type_(type),
          fronts_(plan.fronts),
          levels_(plan.levels),
          total_columns_(plan.total_columns),
          total_rows_(plan.total_rows),
          panels_(hold(op.allocate(type, {plan.panel_size}))),
          order_(hold(to_device(op, plan.order))),
          row_order_(hold(to_device(op, plan.row_order))),
          taus_(hold(op.allocate(type, {plan.total_columns}))),
          bases_(hold_reflectors(op.allocate(type, {plan.basis_size}))) {
        job_.fronts = hold(to_device(op, plan.fronts)).data<Front>();
        job_.relative = hold(to_device(op, plan.relative)).data<Index>();
        job_.order = order_.data<Index>();
        job_.row_order = row_order_.data<Index>();
        job_.panels = panels_.data();
        job_.taus = taus_.data();
        job_.bases = bases_.data();
        entries = plan.panel_size + plan.basis_size;
        ordering = plan.choice.ordering;
    }

    void factor(Operation& op, const FrontPlan& plan, const sparse::Csr& matrix, const Watchers& watchers) {
        const Block tasks = to_device(op, plan.tasks);
        const Block slots = to_device(op, plan.slots);
        const Block scratch = op.allocate(type_, {plan.scratch_size});
        const Block failures = op.allocate(Type::int32, {std::ssize(fronts_)});
        clear(op, failures);
        FrontJob job = job_;
        job.tasks = tasks.data<FrontTask>();
        job.offsets = matrix.offsets.data<Index>();
        job.slots = slots.data<Index>();
        job.values = matrix.values.data();
        job.scratch = scratch.data();
        job.failures = failures.data<int32_t>();

        double total = 0;
        double done = 0;
        for (const Level& level : levels_) total += level.factor_elements;
        for (const Level& level : levels_ | std::views::reverse) {
            watchers.report_queued(op, CULVERT_STAGE_FACTORING,
                                   std::exchange(done, done + level.factor_elements) / total);
            const auto run = [&](FrontStep step, Index count) {
                op.backend<Routines>().run_fronts(
                    {type_, step, level.first_task, count, level.widest, level.factor_elements}, job);
            };
            run(FrontStep::qr, level.tasks);
            for (const FrontTask& task : std::span(plan.tasks).subspan(level.first_task, level.large_tasks)) {
                if (task.part == 0) factor_large(op, fronts_[task.front], scratch);
            }
            if (level.large_tasks > 0) run(FrontStep::store_qr, level.large_tasks);
        }
        report_first_failure(plan, to_host<int32_t>(op, failures));
    }

    void solve(Operation& op, const View& b, const View& x, bool adjoint) const override {
        const int64_t sides = b.columns();
        const Block work = op.allocate(type_, {total_columns_, sides});
        const Block row_work = op.allocate(type_, {total_rows_, sides});
        FrontJob job = job_;
        job.b = b.data();
        job.x = x.data();
        job.b_rows = b.rows();
        job.x_rows = x.rows();
        job.sides = sides;
        job.work = work.data();
        job.row_work = row_work.data();

        const auto run = [&](FrontStep step, Index first, Index count, Index widest, double elements) {
            op.backend<Routines>().run_fronts({type_, step, first, count, widest, elements}, job);
        };
        const auto everywhere = [&](FrontStep step) {
            run(step, 0, static_cast<Index>(fronts_.size()), 1, static_cast<double>(total_columns_));
        };
        const auto sweep = [&](FrontStep step, auto&& levels) {
            for (const Level& level : levels) {
                run(step, level.first_front, level.fronts, level.widest, level.solve_elements);
                for (const Index f : level.large_solves) solve_large(op, step, fronts_[f], work, row_work);
            }
        };
        const auto upwards = levels_ | std::views::reverse;
        if (adjoint != wide_) {
            sweep(FrontStep::forward, upwards);
            sweep(FrontStep::reflect_down, levels_);
            // An empty row belongs to no front.
            clear(op, x);
            return everywhere(FrontStep::write_rows);
        }
        sweep(FrontStep::reflect_up, upwards);
        everywhere(FrontStep::take_pivot_rows);
        sweep(FrontStep::backward, levels_);
        everywhere(FrontStep::write_solution);
    }

    // No front of a regular square matrix drops a row, so each row ends up as that of one pivot.
    [[nodiscard]] Determinant determinant(Operation& op) const override {
        const Indices order = to_host<Index>(op, order_);
        const Indices row_order = to_host<Index>(op, row_order_);
        Indices rows(total_rows_);
        Indices pivot_rows(order.size());
        HostVector<int64_t> diagonal(order.size());
        HostVector<int64_t> reflectors(order.size());
        for (const Front& f : fronts_ | std::views::reverse) {
            const auto own = rows.begin() + f.rows_at;
            std::copy_n(row_order.begin() + f.first_row, f.own_rows, own);
            for (int64_t i = 0; i < f.pivots; ++i) {
                pivot_rows[order[f.first_column + i]] = own[i];
                diagonal[f.first_column + i] = f.panel_at + i * (f.size + 1);
                reflectors[f.first_column + i] = f.columns_at + i;
            }
            if (f.parent >= 0)
                std::copy_n(own + f.pivots, f.passed, &rows[fronts_[f.parent].rows_at + f.row_in_parent]);
        }
        const auto picked = [&](const View& from, const HostVector<int64_t>& places) {
            Block made = op.allocate(type_, {std::ssize(places)});
            primitives::gather(op, from, primitives::pointing_at(to_device(op, places), from.size()), made);
            return made;
        };
        Determinant found{type_, {is_odd(pivot_rows) ? -1.0 : 1.0, 0}};
        found.multiply(op, picked(panels_, diagonal).conjugate());
        found.multiply_by_reflectors(op, picked(taus_, reflectors));
        return found;
    }

private:
    [[nodiscard]] View pivots_of(const Front& f) const {
        return panels_.matrix_at(f.panel_at, f.pivots, f.pivots, f.size);
    }

    [[nodiscard]] View tail_block(const Front& f) const {
        return panels_.matrix_at(f.panel_at + f.pivots, f.size - f.pivots, f.pivots, f.size);
    }

    [[nodiscard]] View taus(const Front& f) const { return taus_.slice(0, f.columns_at, f.columns_at + f.reflectors); }

    void factor_large(Operation& op, const Front& f, const View& scratch) {
        const View whole = scratch.matrix_at(f.scratch_at, f.height, f.size, f.height);
        if (f.solve_is_large && Reflections::splits(op, whole.shape)) {
            const Reflections& made = trees_.try_emplace(f.first_column, op, whole).first->second;
            for (const Block& block : made.blocks()) hold_reflectors(block);
            return;
        }
        const View reflected = whole.slice(1, 0, f.reflectors);
        op.backend<Routines>().geqrf(reflected, taus(f));
        reflect(op, reflected, taus(f), true, whole.slice(1, f.reflectors, f.size));
    }

    void solve_large(Operation& op, FrontStep step, const Front& f, const View& work, const View& row_work) const {
        const int64_t sides = work.columns();
        if (step == FrontStep::reflect_up || step == FrontStep::reflect_down) {
            const View basis = bases_.matrix_at(f.basis_at, f.height, f.reflectors, f.height);
            const View rows = row_work.matrix_at(f.rows_at * sides, f.height, sides, f.height);
            const bool up = step == FrontStep::reflect_up;
            const auto tree = trees_.find(f.first_column);
            return tree != trees_.end() ? tree->second.apply(op, basis, up, rows)
                                        : reflect(op, basis, taus(f), up, rows);
        }
        const View head = work.matrix_at(f.columns_at * sides, f.pivots, sides, f.size);
        const View tail = work.matrix_at(f.columns_at * sides + f.pivots, f.size - f.pivots, sides, f.size);
        auto& blas = op.backend<blas::Routines>();
        if (step == FrontStep::forward) {
            blas.trsm({Side::left, Triangle::lower, Transpose::none}, pivots_of(f), head);
            blas::subtract_product(op, tail_block(f), head, tail);
        } else {
            blas::subtract_product(op, tail_block(f).adjoint(), tail, head);
            blas.trsm({Side::left, Triangle::lower, Transpose::conjugate}, pivots_of(f), head);
        }
    }

    // A failure spoils every front above it, so the first in the order of elimination is the cause.
    void report_first_failure(const FrontPlan& plan, const HostVector<int32_t>& failures) const {
        Index first = INT32_MAX;
        for (size_t f = 0; f < fronts_.size(); ++f) {
            if (failures[f] > 0) first = std::min(first, fronts_[f].first_column + failures[f] - 1);
        }
        if (first != INT32_MAX) fail_pivot(CULVERT_METHOD_QR, plan.order[first]);
    }

    bool wide_;
    Type type_;
    std::vector<Front> fronts_;
    std::vector<Level> levels_;
    int64_t total_columns_;
    int64_t total_rows_;
    View panels_;
    View order_;
    View row_order_;
    View taus_;
    View bases_;
    std::map<Index, Reflections> trees_;  // Of the fronts that are factored in blocks of rows, by their first columns.
    FrontJob job_{};
};

}  // namespace

std::unique_ptr<Factors> factor_by_fronts(Operation& op, const FrontPlan& plan, const sparse::Csr& matrix, bool wide,
                                          const Watchers& watchers) {
    auto factors = std::make_unique<Multifrontal>(op, plan, matrix.type(), wide);
    factors->factor(op, plan, matrix, watchers);
    return factors;
}

}  // namespace culvert::solver
