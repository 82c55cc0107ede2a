// The steps of LSMR, in the manner of krylov_jobs.hpp, with Fong and Saunders's names for the scalars. No vector is
// normalised: u is stored times beta, and p and v = M⁻¹ p times alpha. Damping adds rows to the matrix, and so to u.
#pragma once

#include "solver/iterative/krylov_jobs.hpp"

namespace culvert::solver {

struct LsmrState {
    Headway pace;

    // It halts once the residual is down to the goal, or once zetabar, as a share of its first value, is down to the
    // slope times the residual plus the floor.
    double goal;
    double slope;
    double floor;

    double alpha;
    double beta;
    double first_zetabar;
    double zetabar;
    double alphabar;
    double zeta;
    double rho;
    double rhobar;
    double cbar;
    double sbar;

    // For the residual's length.
    double betadd;
    double betad;
    double rhod;
    double tautilde;
    double thetatilde;

    // The weights of the update.
    double in_hbar;
    double in_x;
    double in_h;

    static double over(double x, double y) { return y != 0 ? x / y : 0; }

    void start() {
        first_zetabar = zetabar = alpha * beta;
        alphabar = alpha;
        betadd = beta;
        rho = rhobar = cbar = rhod = 1;
    }

    void rotate() {
        const double old_rhos = rho * rhobar;
        const double old_zeta = zeta;
        rho = hypot(alphabar, beta);
        const double c = over(alphabar, rho);
        const double s = over(beta, rho);
        const double theta = s * alpha;
        const double thetabar = sbar * rho;
        alphabar = c * alpha;
        rhobar = hypot(cbar * rho, theta);
        cbar = over(cbar * rho, rhobar);
        sbar = over(theta, rhobar);
        zeta = cbar * zetabar;
        zetabar *= -sbar;
        in_hbar = -over(thetabar * rho, old_rhos);
        in_x = over(zeta, rho * rhobar);
        in_h = -over(theta, rho);

        const double rhotilde = hypot(rhod, thetabar);
        const double ctilde = over(rhod, rhotilde);
        const double stilde = over(thetabar, rhotilde);
        tautilde = over(old_zeta - thetatilde * tautilde, rhotilde);
        thetatilde = stilde * rhobar;
        rhod = ctilde * rhobar;
        betad = ctilde * c * betadd - stilde * betad;
        betadd *= -s;
        pace.residual = hypot(betad - over(zeta - thetatilde * tautilde, rhod), betadd);
    }
};

template <class T>
struct LsmrJob {
    static constexpr const char* header = "solver/iterative/lsmr_jobs.hpp";
    LsmrState* state;

    [[nodiscard]] bool skipped() const { return state->pace.halt != Halt::none; }

    static T times(double weight, T x) { return x * static_cast<Real<T>>(weight); }
};

/// u = A v - alpha u, and its length. `product` has the undamped rows of A v.
template <class T>
struct LsmrLeft : LsmrJob<T> {
    using Total = double;
    const T* product;
    const T* v;
    int64_t rows;
    double damping;
    T* u;

    double operator()(int64_t i) const {
        const LsmrState& s = *this->state;
        const T image = i < rows ? product[i] : this->times(damping, v[i - rows]);
        return square(u[i] = this->times(LsmrState::over(1, s.alpha), image) -
                             this->times(LsmrState::over(s.alpha, s.beta), u[i]));
    }

    void finish(double squares) const { this->state->beta = sqrt(squares); }
};

/// p = Aᴴ u - beta p.
template <class T>
struct LsmrRight : LsmrJob<T> {
    const T* product;
    const T* damped;  // The rows of u that damping adds, or null.
    double damping;
    T* p;

    void operator()(int64_t i) const {
        const LsmrState& s = *this->state;
        const T image = damped != nullptr ? product[i] + this->times(damping, damped[i]) : product[i];
        p[i] = this->times(LsmrState::over(1, s.beta), image) - this->times(LsmrState::over(s.beta, s.alpha), p[i]);
    }
};

/// The length of v, and the rotations.
template <class T>
struct LsmrRotate : LsmrJob<T> {
    using Total = double;
    const T* p;
    const T* v;
    bool is_first;

    double operator()(int64_t i) const { return real_part(inner(p[i], v[i])); }

    void finish(double squares) const {
        LsmrState& s = *this->state;
        s.alpha = sqrt(fabs(squares));
        if (!is_finite(squares) || squares < 0) s.pace.halt = squares < 0 ? Halt::indefinite : Halt::diverged;
        is_first ? s.start() : s.rotate();
    }
};

/// Updates the two directions and the correction, which ends a step. Before the first it only sets h.
template <class T>
struct LsmrUpdate : LsmrJob<T> {
    using Total = double;
    const T* v;
    bool is_first;
    T* h;
    T* hbar;
    T* d;

    double operator()(int64_t i) const {
        const LsmrState& s = *this->state;
        const T direction = h[i] + this->times(s.in_hbar, hbar[i]);
        hbar[i] = direction;
        d[i] += this->times(s.in_x, direction);
        h[i] = this->times(LsmrState::over(1, s.alpha), v[i]) + this->times(s.in_h, h[i]);
        return 0;
    }

    void finish(double /*unused*/) const {
        LsmrState& s = *this->state;
        if (is_first) return;
        ++s.pace.steps;
        if (s.pace.residual <= s.goal || fabs(s.zetabar) <= s.first_zetabar * (s.slope * s.pace.residual + s.floor))
            s.pace.halt = Halt::met;
    }
};

}  // namespace culvert::solver
