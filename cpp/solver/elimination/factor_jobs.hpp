// The jobs that factor a sparse matrix by elimination.
#pragma once

#include "solver/elimination/pivot_block.hpp"
#include "solver/elimination/warp_product.hpp"
#include "sparse/rows.hpp"

namespace culvert::solver {

inline constexpr const char* factor_jobs = "solver/elimination/factor_jobs.hpp";

/// Puts the matrix into the cleared panels. An item is an entry.
template <class T>
struct PlaceEntries {
    static constexpr const char* header = factor_jobs;
    const T* values;
    const int64_t* places;  // -1 for an entry whose mirror image serves.
    T* panels;

    void operator()(int64_t e) const {
        if (places[e] >= 0) panels[places[e]] = values[e];
    }
};

/// Each item takes tickets until a run of them is used up.
template <class T>
struct FactorFronts {
    static constexpr const char* header = factor_jobs;
    static constexpr int threads = 128;
    static constexpr int resident = sizeof(T) == 16 ? 2 : sizeof(T) == 8 ? 3 : 4;

    const EliminationFront* fronts;
    const int32_t* relative;
    const int32_t* order;
    const FactorTask* tasks;
    const int32_t* task_of_ticket;
    uint32_t first_ticket;
    uint32_t end_ticket;
    uint32_t* taken;     // It starts at 0.
    uint32_t* finished;  // Each front's count, which starts at 0.
    Panels<T> panels;
    T* scratch;
    int64_t scratch_size;  // Of each half.
    int tile;
    double shift;
    PivotReport* report;

    template <class Team>
    void operator()(const Team& team, int64_t /*item*/) const {
        for (uint32_t ticket = 0; (ticket = first_ticket + team.take(taken, 1)) < end_ticket;) {
            const FactorTask task = tasks[task_of_ticket[ticket]];
            const EliminationFront front = fronts[task.front];
            if (team.member == 0) Team::await(finished + count_of(task.front), task.awaited);
            Step step = task.step;
            do {
                auto piece = static_cast<int>(ticket - task.first_ticket);
                const int end = task.is_whole ? step.pieces(front, tile, panels.halves()) : piece + 1;
                for (; piece < end; ++piece) {
                    team.sync();
                    run(team, front, step, piece % panels.halves(), piece / panels.halves());
                }
            } while (task.is_whole && step.advance(front));
            team.sync();
            const int32_t told = task.is_last ? front.parent : task.front;
            if (team.member == 0 && told >= 0) Team::announce(finished + count_of(told));
        }
    }

    template <class Team>
    void run(const Team& team, const EliminationFront& front, Step step, int half, int piece) const {
        if (step.kind == Step::Kind::assemble) {
            const int strip = Step::strip(front, tile);
            return assemble(team, front, half, piece * strip, least((piece + 1) * strip, front.size));
        }
        if (step.kind == Step::Kind::pivot)
            return PivotBlock<T, Team>(team, panels, front, step.first).run(order, shift, report);
        Cell first{step.end + piece * tile, step.first};
        int end = step.end;
        if (step.kind == Step::Kind::update) {
            const Cell cell = cell_of(pieces_of(front.size - step.end, tile), piece);
            first = {step.end + cell.row * tile, step.end + cell.column * tile};
            end = step.reach(front);
        }
        multiply_tile(team, Tile<T>{panels, front, scratch + half * scratch_size, half, step, first,
                                    least(tile, front.size - first.row), least(tile, end - first.column)});
    }

    // Adds the children's remainders to some columns, one child after another, so no sum depends on timing.
    template <class Team>
    void assemble(const Team& team, const EliminationFront& front, int half, int first, int end) const {
        T* remainders = scratch + half * scratch_size;
        const auto column = [&](int j) {
            return j < front.pivots ? panels.column(front, half, j) : remainders + front.in_scratch(j);
        };
        const auto start_of = [](const EliminationFront& f, int j) { return f.in_scratch(j) + j; };
        const int64_t last = start_of(front, most(end, front.pivots));
        for (int64_t e = start_of(front, most(first, front.pivots)) + team.member; e < last; e += team.members)
            remainders[e] = T{};

        for (int n = 0; n < front.children; ++n) {
            const EliminationFront child = fronts[front.first_child + n];
            const int32_t* slots = relative + child.columns_at;
            const int from = first == 0 ? child.pivots : sparse::search(slots, child.pivots, child.size, first);
            const int to = end == front.size ? child.size : sparse::search(slots, child.pivots, child.size, end);
            team.sync();
            if constexpr (Team::lanes == 1) {
                for (int j = from; j < to; ++j) {
                    T* target = column(slots[j]);
                    const T* source = remainders + child.in_scratch(j);
                    for (int i = j; i < child.size; ++i) target[slots[i]] += source[i];
                }
            } else {
                add_remainder(team, remainders, child, start_of(child, from), start_of(child, to), column);
            }
        }
    }

    // The members share the elements, whatever their columns, and each has several loads in flight.
    template <class Team, class F>
    void add_remainder(const Team& team, const T* remainders, const EliminationFront& child, int64_t first, int64_t end,
                       F column) const {
        constexpr int batch = 4;
        const int32_t* slots = relative + child.columns_at + child.pivots;
        for (int64_t start = first + team.member; start < end; start += batch * team.members) {
            T* targets[batch];  // NOLINT(*-member-init, *-c-arrays)
            T sums[batch];      // NOLINT(*-member-init, *-c-arrays)
            CULVERT_UNROLL
            for (int n = 0; n < batch; ++n) {
                const int64_t e = start + n * team.members < end ? start + n * team.members : start;
                const Cell cell = cell_of(child.tail(), e - child.scratch_at);
                targets[n] = column(slots[cell.column]) + slots[cell.row];
                sums[n] = remainders[e];
            }
            CULVERT_UNROLL
            for (int n = 0; n < batch; ++n) sums[n] += *targets[n];
            CULVERT_UNROLL
            for (int n = 0; n < batch; ++n) {
                if (start + n * team.members < end) *targets[n] = sums[n];
            }
        }
    }
};

}  // namespace culvert::solver
