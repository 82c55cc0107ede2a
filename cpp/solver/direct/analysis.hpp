#pragma once

#include <optional>

#include "solver/direct/front_plan.hpp"

namespace culvert::solver {

/// What is known of a sparse pattern. Each part is made when a method first needs it, and serves every refactoring.
struct Analysis {
    struct ForLu {
        Indices order;
        int32_t ordering;
        bool diagonal_pivots;
    };

    int32_t wanted_ordering = 0;
    std::optional<FrontPlan> cholesky;
    std::optional<FrontPlan> qr;
    std::optional<ForLu> lu;
    int64_t count = 0;  // Of the parts made so far.
};

}  // namespace culvert::solver
