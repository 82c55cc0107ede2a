// The steps of the iterative methods. Each job is one pass over the vectors that also forms the sums which the next
// one needs. The scalars stay on the device, in double precision, and once a method halts its jobs do nothing. So the
// host can queue many steps before it looks. An item is a row. Several right-hand sides are solved as one long vector,
// with the elements of a row side by side, so that they share the scalars and each pass over the matrix.
#pragma once

#include "solver/iterative/weighting_jobs.hpp"

namespace culvert::solver {

enum class Halt : int32_t { none, met, breakdown, indefinite, diverged };

/// What the host reads of a cycle.
struct Headway {
    double residual;  // The method's own estimate of its length.
    int32_t steps;
    Halt halt;
};

template <class T>
struct Recurrence {
    Headway pace;
    double goal;
    double ceiling;
    Wide<T> alpha;
    Wide<T> beta;
    Wide<T> omega;
    Wide<T> rho;

    void advance(double residual) {
        ++pace.steps;
        pace.residual = residual;
        const bool goes_on = residual > goal && residual < ceiling;
        if (!goes_on) pace.halt = residual <= goal ? Halt::met : Halt::diverged;
    }
};

/// A Total: an inner product and a squared length.
template <class T>
struct Sums {
    Wide<T> inner;
    double squares;

    friend Sums operator+(Sums a, Sums b) { return {a.inner + b.inner, a.squares + b.squares}; }
};

template <class T>
Wide<T> inner(T x, T y) {
    return conjugate(wide(x)) * wide(y);
}

/// A row's share of the residual's squared length. `weights` may be null.
template <class T>
double weighted_square(T residual, const Real<T>* weights, int64_t i) {
    return weights != nullptr ? square(wide(residual) * wide(weights[i])) : square(residual);
}

/// y = A x. With no rows, it has been computed already.
template <class T>
struct Multiplied {
    sparse::Rows<T> rows;
    const T* x;
    T* y;

    T operator[](int64_t i) const { return rows.offsets != nullptr ? y[i] = rows.times(i, x) : y[i]; }
};

/// A preconditioner as far as a job can apply it in passing: a diagonal, or nothing.
template <class T>
struct Jacobi {
    const T* inverse;

    T operator()(int64_t i, T x) const { return inverse != nullptr ? inverse[i] * x : x; }
};

template <class T>
struct KrylovJob {
    static constexpr const char* header = "solver/iterative/krylov_jobs.hpp";
    Recurrence<T>* state;

    [[nodiscard]] bool skipped() const { return state->pace.halt != Halt::none; }
};

// Between cycles.

/// A Total: squared lengths.
struct Lengths {
    double plain;     // Of the residual.
    double scaled;    // Of the residual with each row divided by its largest entry in A.
    double rounding;  // Of the sizes of the residual's terms, divided likewise.
    double weighted;  // Of the residual as the method measures it.
    double balanced;  // For CG and MINRES on uneven rows: of the residual with each row divided by the root of its
                      // diagonal.

    friend Lengths operator+(Lengths a, Lengths b) {
        return {a.plain + b.plain, a.scaled + b.scaled, a.rounding + b.rounding, a.weighted + b.weighted,
                a.balanced + b.balanced};
    }
};

/// r = b - A x, rounded once, and its lengths, for one of several sides that lie in columns. With no rows, r holds A x.
/// `weights` may be null.
template <class T>
struct TrueResidual {
    static constexpr const char* header = KrylovJob<T>::header;
    using Total = Lengths;
    sparse::Rows<T> a;
    int64_t sides;
    const T* b;
    const T* x;  // Null for zeros.
    T* r;
    const Real<T>* weights;
    bool stores_weighted;

    Lengths operator()(int64_t i) const {
        RowResidual<T> row(b[i * sides]);
        double largest = 1;
        if (a.offsets != nullptr) {
            for (sparse::Index e = a.begin(i); x != nullptr && e < a.end(i); ++e)
                row.subtract(a.values[e], x[a.indices[e] * sides]);
            largest = row_size(a, i);
        } else if (x != nullptr) {
            row.subtract(convert<T>(1), r[i * sides]);
        }
        const double unit = largest > 0 ? 1 / largest : 0;
        const Wide<T> residual = row.value();
        const Wide<T> weighted = weights != nullptr ? residual * wide(weights[i]) : residual;
        r[i * sides] = convert<T>(stores_weighted ? weighted : residual);
        const double diagonal = weights != nullptr && !stores_weighted ? size_of_parts(a.at(i, i)) : 0;
        return {square(residual), square(residual * unit), square(row.size() * unit), square(weighted),
                diagonal > 0 ? square(residual / sqrt(diagonal)) : 0};
    }
};

/// target = source times two to a power.
template <class T>
struct Shift {
    static constexpr const char* header = KrylovJob<T>::header;
    Strided<T> source;
    Strided<T> target;
    int exponent;

    void operator()(int64_t i) const { target.set(i, times_power(source[i], exponent)); }
};

// Conjugate gradients. A step's change of d waits for the next step's pass over p.

/// d += alpha p, and p = M⁻¹ r + beta p.
template <class T>
struct CgDirection : KrylovJob<T> {
    Jacobi<T> jacobi;
    const T* z;
    T* p;
    T* d;

    void operator()(int64_t i) const {
        const T old = p[i];
        const T next = jacobi(i, z[i]) + convert<T>(this->state->beta) * old;
        d[i] += convert<T>(this->state->alpha) * old;
        p[i] = next;
    }
};

/// q = A p, and the step's length.
template <class T>
struct CgCurvature : KrylovJob<T> {
    using Total = double;
    Multiplied<T> q;

    double operator()(int64_t i) const {
        const T p = q.x[i];
        return real_part(inner(p, q[i]));
    }

    // Omega keeps the last curvature. Either sign will do, but not both.
    void finish(double curvature) const {
        Recurrence<T>& s = *this->state;
        const double last = real_part(s.omega);
        const bool definite = (curvature > 0 && last >= 0) || (curvature < 0 && last <= 0);
        s.omega = convert<Wide<T>>(curvature);
        s.alpha = definite ? s.rho / curvature : Wide<T>{};
        if (!definite) s.pace.halt = is_finite(curvature) ? Halt::indefinite : Halt::diverged;
    }
};

/// With `q`, r -= alpha q, which ends a step. With `z`, the weight of the old direction, from M⁻¹ r = jacobi(z).
template <class T>
struct CgResidual : KrylovJob<T> {
    using Total = Sums<double>;
    const T* q;
    T* r;
    Jacobi<T> jacobi;
    const T* z;
    const Real<T>* weights;  // Of the rows in the residual's length, or null.

    Total operator()(int64_t i) const {
        T residual = r[i];
        if (q != nullptr) r[i] = residual -= convert<T>(this->state->alpha) * q[i];
        return {z != nullptr ? real_part(inner(residual, jacobi(i, z == r ? residual : z[i]))) : 0,
                weighted_square(residual, weights, i)};
    }

    void finish(Total sums) const {
        Recurrence<T>& s = *this->state;
        if (q != nullptr) s.advance(sqrt(sums.squares));
        if (z == nullptr || this->skipped()) return;
        s.beta = convert<Wide<T>>(q == nullptr && s.pace.steps == 0 ? 0 : sums.inner / real_part(s.rho));
        s.rho = convert<Wide<T>>(sums.inner);
        if (sums.inner == 0 || real_part(s.beta) < 0) s.pace.halt = Halt::indefinite;
    }
};

// BiCGSTAB, preconditioned on the right so that its residual is the system's own.

/// p = r + beta (p - omega v), and with a diagonal also its image.
template <class T>
struct BicgDirection : KrylovJob<T> {
    const T* r;
    const T* v;
    T* p;
    Jacobi<T> jacobi;
    T* image;

    void operator()(int64_t i) const {
        const T next = r[i] + convert<T>(this->state->beta) * (p[i] - convert<T>(this->state->omega) * v[i]);
        p[i] = next;
        if (jacobi.inverse != nullptr) image[i] = jacobi(i, next);
    }
};

/// v = A M⁻¹ p, and the length of the first half step.
template <class T>
struct BicgAlpha : KrylovJob<T> {
    using Total = Wide<T>;
    Multiplied<T> v;
    const T* shadow;

    Total operator()(int64_t i) const { return inner(shadow[i], v[i]); }

    void finish(Total sum) const {
        Recurrence<T>& s = *this->state;
        s.alpha = s.rho / sum;
        if (!is_finite(convert<T>(s.alpha))) s.pace.halt = Halt::breakdown;
    }
};

/// r -= alpha v, and with a diagonal also its image.
template <class T>
struct BicgHalfStep : KrylovJob<T> {
    const T* v;
    T* r;
    Jacobi<T> jacobi;
    T* image;

    void operator()(int64_t i) const {
        const T next = r[i] - convert<T>(this->state->alpha) * v[i];
        r[i] = next;
        if (jacobi.inverse != nullptr) image[i] = jacobi(i, next);
    }
};

/// t = A M⁻¹ r, and the length of the second half step.
template <class T>
struct BicgOmega : KrylovJob<T> {
    using Total = Sums<T>;
    Multiplied<T> t;
    const T* r;

    Total operator()(int64_t i) const {
        const T value = t[i];
        return {inner(value, r[i]), square(value)};
    }

    void finish(Total sums) const {
        const Wide<T> omega = sums.inner / sums.squares;
        this->state->omega = is_finite(convert<T>(omega)) ? omega : Wide<T>{};
    }
};

/// Both half steps go into d, and r -= omega t.
template <class T>
struct BicgUpdate : KrylovJob<T> {
    using Total = Sums<T>;
    const T* p_image;
    const T* r_image;
    const T* t;
    const T* shadow;
    T* d;
    T* r;

    Total operator()(int64_t i) const {
        const T omega = convert<T>(this->state->omega);
        const T next = r[i] - omega * t[i];
        d[i] += convert<T>(this->state->alpha) * p_image[i] + omega * r_image[i];
        r[i] = next;
        return {inner(shadow[i], next), square(next)};
    }

    void finish(Total sums) const {
        Recurrence<T>& s = *this->state;
        s.advance(sqrt(sums.squares));
        s.beta = sums.inner / s.rho * (s.alpha / s.omega);
        s.rho = sums.inner;
        if (!this->skipped() && (sums.inner == Wide<T>{} || !is_finite(convert<T>(s.beta))))
            s.pace.halt = Halt::breakdown;
    }
};

// GMRES, also preconditioned on the right.

/// Measures the new basis vector, and turns its column of the Hessenberg matrix into one of R by plane rotations.
template <class T>
struct GmresColumn : KrylovJob<T> {
    using Total = double;
    const T* w;
    T* column;
    const T* correction;  // From the second round of orthogonalisation.
    T* cosines;
    T* sines;
    T* g;  // The rotated right-hand side.

    double operator()(int64_t i) const { return square(w[i]); }

    void finish(double squares) const {
        Recurrence<T>& s = *this->state;
        const int32_t j = s.pace.steps;
        double whole = squares;
        T top = column[0] + correction[0];
        for (int32_t k = 0; k < j; ++k) {
            const T below = column[k + 1] + correction[k + 1];
            column[k] = conjugate(cosines[k]) * top + sines[k] * below;
            top = cosines[k] * below - sines[k] * top;
            whole += square(column[k]);
        }
        const double pivot = sqrt(square(top) + squares);
        if (!(pivot > epsilon_v<T> * sqrt(whole + square(top)))) {
            s.pace.halt = Halt::breakdown;
            return;
        }
        const double length = sqrt(squares);
        column[j] = convert<T>(pivot);
        cosines[j] = convert<T>(wide(top) / pivot);
        sines[j] = convert<T>(length / pivot);
        g[j + 1] = -sines[j] * g[j];
        g[j] = conjugate(cosines[j]) * g[j];
        s.alpha = convert<Wide<T>>(1 / length);
        s.advance(magnitude(g[j + 1]));
    }
};

template <class T>
struct GmresNormalise : KrylovJob<T> {
    T* w;

    void operator()(int64_t i) const { w[i] = convert<T>(wide(w[i]) * real_part(this->state->alpha)); }
};

}  // namespace culvert::solver
