// The order in which teams take the work of a factorization and of a solve.
#pragma once

#include "base/type.hpp"
#include "runtime/device.hpp"
#include "solver/elimination/steps.hpp"
#include "solver/elimination/sweeps.hpp"
#include "solver/ordering/graph.hpp"

namespace culvert::solver {

/// How a device likes its work. The rates are rough, and only rank choices.
struct Pace {
    Pace(const Device& device, Type type);

    bool is_host;
    int tile;
    int teams;                          // That work at once.
    double multiplications_per_second;  // Of them all.
    double seconds_per_step;
};

struct FactorSchedule {
    /// A run of tickets. It is short, so that the work can be stopped, and so that a display's driver does not stop it.
    struct Launch {
        uint32_t first;
        uint32_t end;
        double done_before;  // As a share of the work.
        int teams;
    };

    FactorSchedule() = default;

    /// The fronts from one of `stages` up to the next must be finished before any earlier front starts.
    FactorSchedule(const std::vector<EliminationFront>& fronts, const std::vector<Index>& stages, int halves,
                   const Pace& pace);

    HostVector<FactorTask> tasks;
    Indices task_of_ticket;
    std::vector<Launch> launches;
};

/// The small fronts at the foot of the tree have launches of their own, with small teams.
struct SweepSchedule {
    SweepSchedule() = default;
    SweepSchedule(const std::vector<EliminationFront>& fronts, const Pace& pace);

    // Low fronts going up, the others going up, those going down, and the low ones going down.
    std::array<int64_t, 5> starts{};
    HostVector<SweepTask> tasks;
};

}  // namespace culvert::solver
