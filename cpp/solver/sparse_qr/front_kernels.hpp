// The arithmetic on one front, for the host compiler and NVRTC alike.
//
// A team's lanes walk down a column, and its groups take different columns, as compute/team.hpp names them. No sum
// depends on timing, so results repeat bit for bit.
#pragma once

#include "solver/front_job.hpp"

namespace culvert::solver {

template <class T, class Team>
class FrontFactoring {
public:
    FrontFactoring(const Team& team, const FrontJob& job, int32_t task)
        : team_(team),
          job_(job),
          task_(job.tasks[task]),
          f_(job.fronts[task_.front]),
          panel_(static_cast<T*>(job.panels) + f_.panel_at),
          scratch_(static_cast<T*>(job.scratch) + f_.scratch_at) {}

    void qr() const {
        assemble_rows();
        if (f_.factor_is_large) return;
        for (int j = 0; j < f_.reflectors; ++j) reflect(j);
        store_qr();
    }

    /// Copies the reflectors, and R's rows as L's columns, out of the scratch.
    void store_qr() const {
        const int64_t p = f_.height;
        T* basis = static_cast<T*>(job_.bases) + f_.basis_at;
        for (int c = team_.group; c < f_.reflectors; c += team_.groups) {
            if (!mine(c)) continue;
            for (int i = team_.lane; i < p; i += team_.lanes) basis[i + c * p] = scratch_[i + c * p];
            if (c >= f_.pivots) continue;
            for (int i = c + team_.lane; i < f_.size; i += team_.lanes) {
                panel_[i + c * int64_t{f_.size}] = conjugate(scratch_[c + i * p]);
            }
        }
        if (task_.part != 0 || team_.group != 0 || team_.lane != 0) return;
        for (int j = f_.pivots - 1; j >= 0; --j) {
            if (scratch_[j + j * p] == T{}) job_.failures[task_.front] = j + 1;
        }
    }

private:
    using R = Real<T>;

    // Each column of a front has one task, so tasks never add to the same element.
    [[nodiscard]] bool mine(int column) const { return task_.parts == 1 || column / 16 % task_.parts == task_.part; }

    template <class F>
    void for_each_own_entry(F place) const {
        for (int i = team_.group; i < f_.own_rows; i += team_.groups) {
            const int row = job_.row_order[f_.first_row + i];
            for (int e = job_.offsets[row] + team_.lane; e < job_.offsets[row + 1]; e += team_.lanes) {
                place(i, job_.slots[e], static_cast<const T*>(job_.values)[e]);
            }
        }
    }

    void assemble_rows() const {
        const int64_t p = f_.height;
        for (int c = team_.group; c < f_.size; c += team_.groups) {
            if (!mine(c)) continue;
            for (int i = team_.lane; i < p; i += team_.lanes) scratch_[i + c * p] = T{};
        }
        team_.sync();
        for_each_own_entry([&](int i, int c, T value) {
            if (mine(c)) scratch_[i + c * p] = value;
        });
        for (int n = 0; n < f_.children; ++n) {
            const Front& child = job_.fronts[f_.first_child + n];
            for (int c = child.pivots + team_.group; c < child.size; c += team_.groups) {
                const int target = job_.relative[child.columns_at + c];
                if (!mine(target)) continue;
                const T* source = static_cast<const T*>(job_.scratch) + child.scratch_at + c * int64_t{child.height};
                // A reflected column holds its reflector below the diagonal.
                const int rows = c < child.reflectors ? c - child.pivots + 1 : child.passed;
                for (int i = team_.lane; i < rows; i += team_.lanes) {
                    scratch_[child.row_in_parent + i + target * p] = source[child.pivots + i];
                }
            }
        }
        team_.sync();
    }

    // One Householder step, in LAPACK's form: H = I - tau v vᴴ with v[j] = 1, and a real diagonal.
    void reflect(int j) const {
        const int64_t p = f_.height;
        T* v = scratch_ + j * p;
        double below = 0;
        for (int i = j + 1 + team_.lane; i < p; i += team_.lanes) below += square(v[i]);
        const T head = v[j];
        const double squares = team_.lane_sum(below) + square(head);
        // The matrix is scaled to about 1, so a column this short is zero to any precision.
        const bool negligible = !(squares > (sizeof(R) == 4 ? 1e-30 : 1e-290));
        const R diagonal = negligible ? 0 : -copysign(static_cast<R>(sqrt(squares)), real_part(head));
        const T tau = negligible ? T{} : (convert<T>(diagonal) - head) / diagonal;
        const T scale = negligible ? T{} : convert<T>(1) / (head - convert<T>(diagonal));
        team_.sync();
        for (int i = j + team_.group * team_.lanes + team_.lane; i < p; i += team_.groups * team_.lanes) {
            v[i] = i == j ? convert<T>(diagonal) : v[i] * scale;
        }
        if (team_.group == 0 && team_.lane == 0) static_cast<T*>(job_.taus)[f_.columns_at + j] = tau;
        team_.sync();
        for (int c = j + 1 + team_.group; c < f_.size; c += team_.groups) {
            apply_reflector(team_, v, conjugate(tau), j, f_.height, scratch_ + c * p);
        }
        team_.sync();
    }

    const Team& team_;
    const FrontJob& job_;
    FrontTask task_;
    Front f_;
    T* panel_;
    T* scratch_;

public:
    /// x -= tau v (vᴴ x) over the rows from j on, by one group.
    static void apply_reflector(const Team& team, const T* v, T tau, int j, int height, T* x) {
        Wide<T> sum{};
        for (int i = j + team.lane; i < height; i += team.lanes) sum += wide(i == j ? x[i] : conjugate(v[i]) * x[i]);
        const T weight = tau * convert<T>(team.lane_sum(sum));
        for (int i = j + team.lane; i < height; i += team.lanes) x[i] -= i == j ? weight : v[i] * weight;
        team.sync_lanes();
    }
};

}  // namespace culvert::solver
