#pragma once

#include "solver/elimination/plan.hpp"
#include "solver/sparse_qr/front_plan.hpp"

namespace culvert::solver {

/// What is known of a sparse pattern. Each plan is made when a method first needs it, and serves every refactoring that
/// it suits. A copy shares the plans.
struct Analysis {
    template <class Plan>
    struct Kept {
        std::shared_ptr<const Plan> plan;
        double uses_until_second_look = INFINITY;
    };

    int32_t wanted_ordering = 0;
    Kept<EliminationPlan> symmetric;
    Kept<EliminationPlan> general;
    Kept<FrontPlan> qr;
    Mirror mirror = Mirror::hermitian;  // Of the last LDLᵀ.
    int64_t count = 0;                  // Of the plans made so far.
};

}  // namespace culvert::solver
