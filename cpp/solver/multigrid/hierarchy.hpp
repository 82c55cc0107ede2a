// Algebraic multigrid by smoothed aggregation.
#pragma once

#include "solver/multigrid/level.hpp"
#include "solver/operators/approximation.hpp"

namespace culvert::solver::multigrid {

/// What a refresh keeps.
struct Structure {
    void declare(Operation& op) const;

    Modes modes;  // With no vectors, the constants.
    std::optional<std::vector<Aggregates>> aggregates;
};

/// The modes for a matrix, from what the options give. The arrays are declared, or empty. A block of 0 is the default.
Modes modes_for(Operation& op, const sparse::Csr& a, int64_t block, const Block& coordinates, const Block& vectors);

/// The levels, and a cycle over them. Their matrices are stored in single precision and the vectors are not, so the
/// cycle is linear to the system's own precision.
class Hierarchy final : public Approximation {
public:
    /// It fills in the aggregates, unless the structure has them.
    Hierarchy(Operation& op, const sparse::Csr& a, Structure& structure);

    void declare(Operation& op) const override;
    void apply(Operation& op, const View& b, const View& x) const override;
    [[nodiscard]] std::vector<std::pair<int64_t, int64_t>> coarse_levels() const override;

    /// For a Hermitian matrix: false if some level has shown it to be indefinite or negative.
    [[nodiscard]] bool is_positive() const { return is_positive_; }

private:
    struct Level {
        sparse::Csr a;
        std::vector<double> weights;  // Of the smoother's steps: one or two.

        // From the level before, and to it. The first has neither.
        sparse::Csr down;
        sparse::Csr up;

        Block exact;  // The values in the system's precision, if the level is visited twice.
    };

    template <class T>
    class Cycle;

    std::vector<Level> levels_;
    std::optional<sparse::Csr> inverse_;  // Of the last level. Without it, that is only smoothed.
    Block left_;                          // The first level's factors.
    Block right_;
    bool is_positive_ = true;
};

}  // namespace culvert::solver::multigrid
