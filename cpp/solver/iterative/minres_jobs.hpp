// The steps of MINRES, in the manner of krylov_jobs.hpp. The Lanczos vectors v are stored without being normalised, and
// z is M⁻¹ v. The method minimises the residual's length in the norm of M⁻¹, and updates the residual itself as well,
// so that it halts on the same length as the other methods.
#pragma once

#include "solver/iterative/krylov_jobs.hpp"

namespace culvert::solver {

/// All are real, since the matrix is Hermitian.
struct MinresScalars {
    struct Rotation {
        double cosine;
        double sine;
    };

    double sign;  // Of M, which may be negative definite.

    // The tridiagonal matrix's column. `length` is that of the newest v, and `ratio` is that over the one before.
    double diagonal;
    double length;
    double ratio;

    Rotation last;
    Rotation before;
    double rest;  // The last element of the rotated right-hand side.

    // The weights in the new direction of z and of the last two directions, and the weights of the step.
    double of_z;
    double of_last;
    double of_before;
    double in_correction;
    double in_residual;
};

template <class T>
struct MinresJob : KrylovJob<T> {
    static constexpr const char* header = "solver/iterative/minres_jobs.hpp";
    MinresScalars* scalars;

    static T times(double weight, T x) { return x * static_cast<Real<T>>(weight); }
};

/// q = A z, and the diagonal entry.
template <class T>
struct MinresProduct : MinresJob<T> {
    using Total = double;
    Multiplied<T> q;

    double operator()(int64_t i) const {
        const T z = q.x[i];
        return real_part(inner(z, q[i]));
    }

    void finish(double sum) const { this->scalars->diagonal = sum / this->scalars->length / this->scalars->length; }
};

/// With `q`, the next v takes the place of the one before the last. With `z`, its length, and the next rotation. A
/// diagonal preconditioner makes z here, from the sizes of its entries, since M must be definite.
template <class T>
struct MinresLanczos : MinresJob<T> {
    using Total = double;
    const T* q;
    const T* last;
    T* v;
    Jacobi<T> jacobi;
    T* z;

    double operator()(int64_t i) const {
        const MinresScalars& s = *this->scalars;
        T next = v[i];
        if (q != nullptr) {
            v[i] = next = this->times(s.sign / s.length, q[i]) - this->times(s.diagonal / s.length, last[i]) -
                          this->times(s.ratio, next);
        }
        if (z == nullptr) return 0;
        if (jacobi.inverse != nullptr) z[i] = this->times(magnitude(jacobi.inverse[i]), next);
        return real_part(inner(next, z[i]));
    }

    void finish(double squares) const {
        if (z == nullptr) return;
        MinresScalars& s = *this->scalars;
        Halt& halt = this->state->pace.halt;
        const double length = sqrt(fabs(squares));
        if (!is_finite(squares)) {
            halt = Halt::diverged;
        } else if (s.sign * squares < 0 || (s.sign == 0 && squares == 0)) {
            halt = Halt::indefinite;
        } else if (s.sign == 0) {
            s.sign = squares > 0 ? 1 : -1;
            s.rest = s.length = length;
            s.last = s.before = {1, 0};
        } else if (!rotate(s, length)) {
            halt = Halt::breakdown;
        }
    }

private:
    // Turns the new column into one of R. Returns false if that is singular to rounding.
    static bool rotate(MinresScalars& s, double below) {
        const double above = s.ratio > 0 ? s.length : 0;
        const double turned = s.before.cosine * above;
        const double top = s.last.cosine * s.diagonal - s.last.sine * turned;
        const double pivot = sqrt(top * top + below * below);
        if (!(pivot > 8 * epsilon_v<T> * sqrt(above * above + s.diagonal * s.diagonal + below * below))) return false;
        s.of_z = s.sign / s.length / pivot;
        s.of_last = -(s.last.sine * s.diagonal + s.last.cosine * turned) / pivot;
        s.of_before = -s.before.sine * above / pivot;
        s.before = s.last;
        s.last = {top / pivot, below / pivot};
        s.in_correction = s.last.cosine * s.rest;
        s.in_residual = -s.in_correction / pivot;
        s.rest *= -s.last.sine;
        s.ratio = below / s.length;
        s.length = below;
        return true;
    }
};

/// The next direction takes the place of the one before the last, and goes into d and r.
template <class T>
struct MinresUpdate : MinresJob<T> {
    using Total = double;
    const T* z;
    const T* next_v;
    const T* last;
    T* direction;
    T* d;
    T* r;
    const Real<T>* weights;  // Of the rows in the residual's length, or null.

    double operator()(int64_t i) const {
        const MinresScalars& s = *this->scalars;
        const T next =
            this->times(s.of_z, z[i]) + this->times(s.of_last, last[i]) + this->times(s.of_before, direction[i]);
        const T residual = this->times(s.last.sine * s.last.sine, r[i]) + this->times(s.in_residual, next_v[i]);
        direction[i] = next;
        d[i] += this->times(s.in_correction, next);
        r[i] = residual;
        return weighted_square(residual, weights, i);
    }

    void finish(double squares) const { this->state->advance(sqrt(squares)); }
};

}  // namespace culvert::solver
