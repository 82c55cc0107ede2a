// The solves with one front and one right-hand side, for the host compiler and NVRTC alike. front_kernels.hpp says
// what a Team is. Each front has a vector of its own, which reads its children's or its parent's.
#pragma once

#include "solver/sparse_qr/front_kernels.hpp"

namespace culvert::solver {

/// Kahan's summation. `carries` may be null.
template <class T>
void add_with_carry(T* sums, T* carries, int i, T term) {
    if (carries == nullptr) {
        sums[i] += term;
        return;
    }
    const T corrected = term - carries[i];
    const T sum = sums[i] + corrected;
    carries[i] = sum - sums[i] - corrected;
    sums[i] = sum;
}

template <class T, class Team>
class FrontSolving {
public:
    FrontSolving(const Team& team, const FrontJob& job, int32_t front, int64_t side)
        : team_(team),
          job_(job),
          f_(job.fronts[front]),
          side_(side),
          rank_(team.group * team.lanes + team.lane),
          threads_(team.groups * team.lanes),
          panel_(static_cast<const T*>(job.panels) + f_.panel_at),
          w_(column_work(f_)) {}

    /// L y = b, from the leaves up.
    void forward() const {
        for (int i = rank_; i < f_.size; i += threads_)
            w_[i] = i < f_.pivots ? b(job_.order[f_.first_column + i]) : T{};
        T* carries = f_.is_crowded() ? w_ + job_.sides * f_.size : nullptr;
        for (int i = rank_; i < f_.size && carries != nullptr; i += threads_) carries[i] = T{};
        for (int n = 0; n < f_.children; ++n) {
            team_.sync();
            const Front& child = job_.fronts[f_.first_child + n];
            for (int i = child.pivots + rank_; i < child.size; i += threads_) {
                add_with_carry(w_, carries, job_.relative[child.columns_at + i], column_work(child)[i]);
            }
        }
        if (f_.solve_is_large) return;
        for (int first = 0; first < f_.pivots; first += tile) {
            const int end = tile_end(first);
            team_.sync();
            for (int j = first; j < end && team_.group == 0; ++j) {
                const T solved = divide_by_pivot(j);
                for (int i = j + 1 + team_.lane; i < end; i += team_.lanes) w_[i] -= l(i, j) * solved;
                team_.sync_lanes();
            }
            team_.sync();
            for (int i = end + rank_; i < f_.size; i += threads_) {
                T sum{};
                for (int j = first; j < end; ++j) sum += l(i, j) * w_[j];
                w_[i] -= sum;
            }
        }
    }

    /// Lᴴ x = y, from the roots down.
    void backward() const {
        for (int i = f_.pivots + rank_; i < f_.size; i += threads_) {
            w_[i] = column_work(job_.fronts[f_.parent])[job_.relative[f_.columns_at + i]];
        }
        if (f_.solve_is_large) return;
        for (int first = (f_.pivots - 1) / tile * tile; first >= 0; first -= tile) {
            const int end = tile_end(first);
            team_.sync();
            for (int j = first + team_.group; j < end; j += team_.groups) {
                T sum{};
                for (int i = end + team_.lane; i < f_.size; i += team_.lanes) sum += conjugate(l(i, j)) * w_[i];
                sum = team_.lane_sum(sum);
                if (team_.lane == 0) w_[j] -= sum;
            }
            team_.sync();
            for (int j = end - 1; j >= first && team_.group == 0; --j) {
                const T solved = divide_by_pivot(j);
                for (int i = first + team_.lane; i < j; i += team_.lanes) w_[i] -= conjugate(l(j, i)) * solved;
                team_.sync_lanes();
            }
        }
    }

    void write_solution() const {
        for (int i = rank_; i < f_.pivots; i += threads_) x(job_.order[f_.first_column + i]) = w_[i];
    }

    /// Qᴴ b, from the leaves up.
    void reflect_up() const {
        T* v = row_work(f_);
        for (int i = rank_; i < f_.own_rows; i += threads_) v[i] = b(job_.row_order[f_.first_row + i]);
        for (int n = 0; n < f_.children; ++n) {
            const Front& child = job_.fronts[f_.first_child + n];
            for (int i = rank_; i < child.passed; i += threads_)
                v[child.row_in_parent + i] = row_work(child)[child.pivots + i];
        }
        team_.sync();
        if (f_.solve_is_large || team_.group != 0) return;
        for (int j = 0; j < f_.reflectors; ++j) reflect(j, conjugate(tau(j)), v);
    }

    void take_pivot_rows() const {
        for (int i = rank_; i < f_.pivots; i += threads_) w_[i] = row_work(f_)[i];
    }

    /// Q y, from the roots down.
    void reflect_down() const {
        T* v = row_work(f_);
        for (int i = rank_; i < f_.height; i += threads_) {
            const int passed = i - f_.pivots;
            if (passed < 0) {
                v[i] = w_[i];
            } else {
                v[i] = passed < f_.passed ? row_work(job_.fronts[f_.parent])[f_.row_in_parent + passed] : T{};
            }
        }
        team_.sync();
        if (f_.solve_is_large || team_.group != 0) return;
        for (int j = f_.reflectors - 1; j >= 0; --j) reflect(j, tau(j), v);
    }

    void write_rows() const {
        for (int i = rank_; i < f_.own_rows; i += threads_) x(job_.row_order[f_.first_row + i]) = row_work(f_)[i];
    }

private:
    // One group solves this many pivots in turn, and then the whole team applies them.
    static constexpr int tile = 32;

    [[nodiscard]] int tile_end(int first) const { return first + tile < f_.pivots ? first + tile : f_.pivots; }
    [[nodiscard]] T l(int i, int j) const { return panel_[i + j * int64_t{f_.size}]; }
    [[nodiscard]] T b(int row) const { return static_cast<const T*>(job_.b)[row + side_ * job_.b_rows]; }
    [[nodiscard]] T& x(int row) const { return static_cast<T*>(job_.x)[row + side_ * job_.x_rows]; }
    [[nodiscard]] T tau(int j) const { return static_cast<const T*>(job_.taus)[f_.columns_at + j]; }

    [[nodiscard]] T* column_work(const Front& front) const {
        return static_cast<T*>(job_.work) + front.columns_at * job_.sides + side_ * front.size;
    }

    [[nodiscard]] T* row_work(const Front& front) const {
        return static_cast<T*>(job_.row_work) + front.rows_at * job_.sides + side_ * front.height;
    }

    [[nodiscard]] T divide_by_pivot(int j) const {
        const T solved = w_[j] / real_part(l(j, j));
        team_.sync_lanes();
        if (team_.lane == 0) w_[j] = solved;
        return solved;
    }

    void reflect(int j, T weight, T* v) const {
        const T* reflector = static_cast<const T*>(job_.bases) + f_.basis_at + j * int64_t{f_.height};
        FrontFactoring<T, Team>::apply_reflector(team_, reflector, weight, j, f_.height, v);
    }

    const Team& team_;
    const FrontJob& job_;
    Front f_;
    int64_t side_;
    int rank_;
    int threads_;
    const T* panel_;
    T* w_;
};

/// Runs a step on one task, or on one front and right-hand side. It is inlined so that a kernel holds only its own
/// step.
template <class T, class Team>
[[gnu::always_inline]] inline void run_front_step(const Team& team, const FrontJob& job, FrontStep step, int32_t item,
                                                  int64_t side) {
    using Factoring = FrontFactoring<T, Team>;
    using Solving = FrontSolving<T, Team>;
    switch (step) {
        case FrontStep::qr: return Factoring(team, job, item).qr();
        case FrontStep::store_qr: return Factoring(team, job, item).store_qr();
        case FrontStep::forward: return Solving(team, job, item, side).forward();
        case FrontStep::backward: return Solving(team, job, item, side).backward();
        case FrontStep::write_solution: return Solving(team, job, item, side).write_solution();
        case FrontStep::reflect_up: return Solving(team, job, item, side).reflect_up();
        case FrontStep::take_pivot_rows: return Solving(team, job, item, side).take_pivot_rows();
        case FrontStep::reflect_down: return Solving(team, job, item, side).reflect_down();
        case FrontStep::write_rows: return Solving(team, job, item, side).write_rows();
    }
}

}  // namespace culvert::solver
