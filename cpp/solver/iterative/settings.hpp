// What the drivers of the iterative methods share.
#pragma once

#include <culvert/iterative.h>

#include <functional>

#include "handles/options.hpp"

namespace culvert::solver {

/// Returns whether to go on. It may be empty.
using Progress = std::function<bool(int64_t steps, double residual)>;

struct Convergence {
    int64_t steps = 0;
    double residual = 0;  // The true one, relative to b.
};

/// How a solve ended. The error's message is the whole of what the caller is told.
struct Outcome : Convergence {
    std::optional<Error> failure;
};

inline bool needs_symmetry(culvert_iteration method) {
    return method == CULVERT_ITERATION_CG || method == CULVERT_ITERATION_MINRES;
}

struct Settings {
    [[nodiscard]] const char* name() const {
        return std::array{"CG", "BiCGSTAB", "GMRES", "MINRES", "flexible GMRES", "LSMR"}.at(method);
    }

    /// `measure` says which residual is above the tolerance, and what it is.
    [[nodiscard]] Outcome fell_short(Convergence reached, const Error& reason, const std::string& measure) const {
        const bool blames =
            is_multigrid && reason.status == CULVERT_NOT_CONVERGED && reached.residual > std::sqrt(tolerance);
        return {
            reached,
            Error(reason.status,
                  text(name(), " ", reason.message, ": after ", reached.steps, reached.steps == 1 ? " step" : " steps",
                       " the ", measure, ", above the tolerance of ", tolerance,
                       blames ? "; multigrid may not suit this matrix, or may need its near-null space" : ""))};
    }

    /// Limits a burst of steps to those before the next report.
    [[nodiscard]] int64_t until_report(int64_t burst, int64_t steps) const {
        return progress ? std::min(burst, progress_steps - steps % progress_steps) : burst;
    }

    /// Makes a report if one is due, and returns whether to go on.
    [[nodiscard]] bool report(int64_t steps, double residual) const {
        return !progress || steps % progress_steps != 0 || progress(steps, residual);
    }

    culvert_iteration method;
    double tolerance;
    int64_t step_limit;
    bool warm;
    int64_t restart;
    int64_t progress_steps;
    double damping;
    bool is_multigrid;
    Progress progress;
};

inline Error give_up(const char* why) { return {CULVERT_NOT_CONVERGED, text("did not converge, ", why)}; }

/// The cycles in a row that may fail to gain this share before an iteration counts as stalled.
inline constexpr int most_idle_cycles = 4;
inline constexpr double least_gain = 1e-4;

}  // namespace culvert::solver
