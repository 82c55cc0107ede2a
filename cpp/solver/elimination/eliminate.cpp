#include "solver/elimination/eliminate.hpp"

#include "array/transfer.hpp"
#include "compute/elementwise.hpp"
#include "compute/job.hpp"
#include "solver/elimination/factor_jobs.hpp"
#include "solver/elimination/host_product.hpp"
#include "solver/elimination/host_sweeps.hpp"
#include "solver/elimination/sweep_jobs.hpp"

namespace culvert::solver {
namespace {

template <class T>
class Eliminated final : public Factors {
public:
    Eliminated(Operation& op, std::shared_ptr<const EliminationPlan> plan, Mirror mirror)
        : plan_(std::move(plan)),
          all_(hold(op.allocate(type_of<T>(), {plan_->halves() * plan_->panel_size}))),
          inverse_pivots_(hold(op.allocate(type_of<T>(), plan_->column_order.shape))),
          panels_{all_.data<T>(), plan_->panel_size, inverse_pivots_.data<T>(), mirror} {
        for (const Block& list : plan_->solve_lists()) hold(list);
        entries = all_.size();
        ordering = plan_->choice.ordering;
    }

    void factor(Operation& op, const View& values, double shift, PivotReport* report, const Watchers& watchers) const {
        const EliminationPlan& plan = *plan_;
        const Block scratch = op.allocate(type_of<T>(), {plan.halves() * plan.scratch_size});
        const Block counts = op.allocate(Type::uint32, {counts_for(plan.front_count) + std::ssize(plan.launches)});
        clear(op, counts);
        clear(op, all_);
        run_job(op, values.size(), PlaceEntries<T>{values.data<T>(), plan.places.data<int64_t>(), panels_.data});
        FactorFronts<T> job{.fronts = plan.fronts.data<EliminationFront>(),
                            .relative = plan.relative.data<Index>(),
                            .order = plan.column_order.data<Index>(),
                            .tasks = plan.factor_tasks.data<FactorTask>(),
                            .task_of_ticket = plan.task_of_ticket.data<Index>(),
                            .taken = counts.data<uint32_t>() + counts_for(plan.front_count),
                            .finished = counts.data<uint32_t>(),
                            .panels = panels_,
                            .scratch = scratch.data<T>(),
                            .scratch_size = plan.scratch_size,
                            .tile = plan.pace.tile,
                            .shift = shift,
                            .report = report};
        const int side = static_cast<int>(std::min<int64_t>(plan.pace.tile, inverse_pivots_.size()));
        const int64_t room = plan.pace.is_host
                                 ? HostProduct<T>::room(side, side < plan.pace.tile ? side : pivot_run) * sizeof(T)
                                 : sizeof(ProductMemory<T>);
        for (const FactorSchedule::Launch& launch : plan.launches) {
            if (launch.done_before > 0 && stop::is_cancellable()) op.synchronize();
            watchers.report_queued(op, CULVERT_STAGE_FACTORING, launch.done_before);
            job.first_ticket = launch.first;
            job.end_ticket = launch.end;
            run_teams(op, launch.teams, job, std::max<int64_t>(room, sizeof(PivotMemory<T>)));
            ++job.taken;
        }
    }

    void solve(Operation& op, const View& b, const View& x, bool adjoint) const override {
        if (b.columns() == 1) return solve_in_groups<1>(op, b, x, adjoint);
        b.columns() <= 4 ? solve_in_groups<4>(op, b, x, adjoint) : solve_in_groups<8>(op, b, x, adjoint);
    }

    [[nodiscard]] Determinant determinant(Operation& op) const override {
        Determinant inverse{type_of<T>(), {is_odd(plan_->pivots.rows) ? -1.0 : 1.0, 0}};
        inverse.multiply(op, inverse_pivots_);
        return {inverse.type, Complex<double>{1, 0} / inverse.fraction, -inverse.exponent};
    }

private:
    // A group of sides shares each element of the factors that is read, and several groups share each launch.
    template <int Sides>
    void solve_in_groups(Operation& op, const View& b, const View& x, bool adjoint) const {
        const EliminationPlan& plan = *plan_;
        const int64_t elements = (inverse_pivots_.size() + plan.columns.size()) * Sides;
        const int64_t affordable = std::max<int64_t>(entries / 2, 1 << 20) / elements;
        const int64_t most_groups = std::clamp<int64_t>(std::min(affordable, INT32_MAX / plan.sweep_starts.back()), 1,
                                                        divide_up(b.columns(), Sides));
        const Block work = op.allocate(type_of<T>(), {most_groups * elements});
        const Block counts = op.allocate(Type::uint32, {4 + 2 * most_groups * counts_for(plan.front_count)});
        const bool transposes = adjoint && panels_.mirror != Mirror::hermitian;
        for (int64_t side = 0; side < b.columns(); side += most_groups * Sides) {
            const int64_t sides = std::min(most_groups * Sides, b.columns() - side);
            const int64_t groups = divide_up(sides, Sides);
            Sweep<T, Sides> sweep{.panels = panels_,
                                  .half = transposes ? panels_.other(0) : 0,

                                  .columns = plan.columns.data<Index>(),
                                  .source_starts = plan.source_starts.data<Index>(),
                                  .sources = plan.sources.data<Index>(),
                                  .y = work.data<T>(),
                                  .work = work.data<T>() + inverse_pivots_.size() * Sides,
                                  .finished = counts.data<uint32_t>() + 4};
            const auto move = [&](const View& order, const View& other, bool is_inward) {
                run_job(op, groups * order.size(),
                        OrderSides<T>{order.data<Index>(), order.size(), sweep.y, elements, Sides,
                                      other.data<T>() + side * b.rows(), b.rows(), sides, transposes, is_inward});
            };
            clear(op, counts);
            move(transposes ? plan.column_order : plan.row_order, b, true);
            for (const int part : {0, 1}) run_part<Sides, true>(op, sweep, part, groups, elements, counts);
            sweep.finished += groups * counts_for(plan.front_count);
            for (const int part : {2, 3}) run_part<Sides, false>(op, sweep, part, groups, elements, counts);
            move(transposes ? plan.row_order : plan.column_order, x, false);
        }
    }

    template <int Sides, bool Upwards>
    void run_part(Operation& op, const Sweep<T, Sides>& sweep, int part, int64_t groups, int64_t elements,
                  const View& counts) const {
        using Job = SweepFronts<T, Sides, Upwards>;
        const EliminationPlan& plan = *plan_;
        const int64_t tickets = (plan.sweep_starts.at(part + 1) - plan.sweep_starts.at(part)) * groups;
        const bool is_low = part == 0 || part == 3;
        // On the CPU, threads that took each small front by itself would queue for the tickets.
        const int64_t batch = plan.pace.is_host && is_low ? std::clamp<int64_t>(tickets / 1024, 1, 32) : 1;
        const Job job{sweep,
                      plan.fronts.data<EliminationFront>(),
                      plan.sweep_tasks.data<SweepTask>() + plan.sweep_starts.at(part),
                      static_cast<uint32_t>(tickets),
                      static_cast<uint32_t>(batch),
                      counts.data<uint32_t>() + part,
                      static_cast<uint32_t>(groups),
                      elements,
                      counts_for(plan.front_count)};
        if (plan.pace.is_host) {
            const int64_t teams = std::min<int64_t>(plan.panel_size * groups * Sides / 100000 + 1, plan.pace.teams);
            return run_teams(op, std::min(tickets, teams), job, plan.longest_tail * Sides * sizeof(T));
        }
        const int threads = is_low ? 32 : Job::threads;
        const int64_t teams = op.device().integer(CULVERT_DEVICE_PROCESSORS) * Job::resident * (Job::threads / threads);
        run_teams(op, std::min(tickets, teams), job, sweep_memory(threads, Sides) * sizeof(T), threads);
    }

    std::shared_ptr<const EliminationPlan> plan_;
    View all_;
    View inverse_pivots_;
    Panels<T> panels_;
};

}  // namespace

std::unique_ptr<Factors> eliminate(Operation& op, std::shared_ptr<const EliminationPlan> plan, const View& values,
                                   Mirror mirror, double shift, PivotReport* report, const Watchers& watchers) {
    return dispatch(values.type, [&]<class T>() -> std::unique_ptr<Factors> {
        auto factors = std::make_unique<Eliminated<T>>(op, std::move(plan), mirror);
        factors->factor(op, values, shift, report, watchers);
        return factors;
    });
}

}  // namespace culvert::solver
