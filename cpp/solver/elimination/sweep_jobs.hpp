#pragma once

#include "solver/elimination/warp_sweeps.hpp"

namespace culvert::solver {

inline constexpr const char* sweep_jobs = "solver/elimination/sweep_jobs.hpp";

/// Moves right-hand sides into the order of the pivots, in groups, or solutions back out of it. An item is a pivot of
/// one group. The other matrix is packed and column-major.
template <class T>
struct OrderSides {
    static constexpr const char* header = sweep_jobs;
    const int32_t* order;
    int64_t pivots;
    T* ordered;
    int64_t elements;  // From one group to the next.
    int width;         // Of a group.
    T* other;
    int64_t rows;
    int64_t sides;
    bool conjugates;
    bool is_inward;

    void operator()(int64_t item) const {
        const int64_t group = item < pivots ? 0 : item / pivots;
        const int64_t pivot = item - group * pivots;
        const int64_t row = order[pivot];
        T* own = ordered + group * elements + pivot * width;
        for (int64_t side = group * width; side < (group + 1) * width; ++side, ++own) {
            const bool exists = row >= 0 && side < sides;
            if (is_inward) *own = exists ? as_needed(other[row + side * rows]) : T{};
            if (!is_inward && exists) other[row + side * rows] = as_needed(*own);
        }
    }

    [[nodiscard]] T as_needed(T value) const { return conjugates ? conjugate(value) : value; }
};

/// Part of a sweep, for one or more groups of right-hand sides. Each item takes tickets until they are used up. There
/// is one for each task and group, and a task comes after all that it needs.
template <class T, int Sides, bool Upwards>
struct SweepFronts {
    static constexpr const char* header = sweep_jobs;
    static constexpr int threads = 32 * pivot_block / warp_columns<Sides>;
    static constexpr int resident = (Sides == 1 ? 6 : 2) / (sizeof(T) == 16 ? 2 : 1);

    Sweep<T, Sides> first;  // Of the first group, with no task.
    const EliminationFront* fronts;
    const SweepTask* tasks;
    uint32_t tickets;
    uint32_t batch;  // How many are taken at a time.
    uint32_t* taken;
    uint32_t groups;

    // From one group to the next.
    int64_t elements;
    int64_t counts;

    template <class Team>
    void operator()(const Team& team, int64_t /*item*/) const {
        for (uint32_t start = 0; (start = team.take(taken, batch)) < tickets;) {
            for (uint32_t ticket = start; ticket < start + batch && ticket < tickets; ++ticket) run(team, ticket);
        }
    }

    template <class Team>
    void run(const Team& team, uint32_t ticket) const {
        const int64_t group = ticket % groups;
        Sweep<T, Sides> sweep = first;
        sweep.y += group * elements;
        sweep.work += group * elements;
        sweep.finished += group * counts;
        sweep.task = tasks[ticket / groups];
        sweep.front = fronts[sweep.task.front];
        int32_t told = sweep.task.front;
        if constexpr (Upwards) {
            sweep_up(team, sweep);
            if (sweep.task.end > sweep.front.pivots) told = sweep.front.parent;
        } else {
            sweep_down(team, sweep);
        }
        if (team.member == 0 && told >= 0) Team::announce(sweep.count(told));
    }
};

}  // namespace culvert::solver
