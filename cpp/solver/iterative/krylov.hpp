#pragma once

#include "solver/iterative/krylov_jobs.hpp"
#include "solver/iterative/weighting.hpp"

namespace culvert::solver {

/// An iterative method on one system. It works in cycles. Each starts from the true residual r, and builds a correction
/// d with A d close to r.
class Krylov {
public:
    /// The method needs that many vectors of its own.
    Krylov(Operation& op, const WeightedSystem& system, int64_t vectors);
    Krylov(const Krylov&) = delete;
    Krylov& operator=(const Krylov&) = delete;
    virtual ~Krylov() = default;

    /// Declares its memory to a later operation.
    virtual void declare(Operation& op) const;

    /// Where the caller leaves r before a cycle.
    [[nodiscard]] View residual() const { return columns(0); }

    /// The cycle halts once the residual's length is down to the goal.
    virtual void begin(Operation& op, double length, double goal) = 0;
    virtual void step(Operation& op, int64_t number) = 0;
    virtual void add_correction(Operation& op, int64_t steps, const View& x) = 0;
    [[nodiscard]] virtual int64_t longest_cycle() const { return INT32_MAX; }

    /// How many steps are worth queueing before another look at the pace. `left` is about how many the cycle still
    /// needs.
    [[nodiscard]] virtual int64_t burst(const Operation& op, double left) const;

    /// Waits.
    Headway pace(Operation& op) const;

protected:
    [[nodiscard]] View vector(int64_t index) const { return vectors_.index(1, index); }

    [[nodiscard]] View columns(int64_t index) const { return vector(index).reshape({a_.rows(), sides_}); }

    /// Whether a job can multiply by the matrix in passing.
    [[nodiscard]] bool multiplies_in_passing() const {
        return sides_ == 1 && a_.as_sparse() != nullptr && a_.as_sparse()->has_short_rows();
    }

    Operator a_;
    int64_t sides_;
    const Approximation* preconditioner_;
    Block diagonal_;  // Of a preconditioner that is one, for each side.
    Block vectors_;
    Block state_;
};

std::unique_ptr<Krylov> make_krylov(Operation& op, culvert_iteration method, const WeightedSystem& system,
                                    int64_t restart);

}  // namespace culvert::solver
