// LU, Cholesky and QR of a large matrix, a panel of columns at a time. LAPACK factors each panel on one thread, while
// Culvert's other workers apply the panel before it to the rest. One call of LAPACK could not be stopped.
#pragma once

#include "backends/cpu/strips.hpp"
#include "blas/backend.hpp"
#include "os/host_vector.hpp"

namespace culvert::cpu {

/// The letter for a matrix or its adjoint, which LAPACK wants to suit the type.
template <class T>
constexpr char transposition(bool adjoint) {
    if (!adjoint) return 'N';
    return is_complex_v<T> ? 'C' : 'T';
}

/// Some neighbouring columns.
struct Stretch {
    [[nodiscard]] int64_t end() const { return first + count; }

    int64_t first;
    int64_t count;
};

/// A column-major matrix.
template <class T>
class Panels {
public:
    explicit Panels(const View& a)
        : data_(a.data<T>()),
          rows_(a.rows()),
          columns_(a.columns()),
          leading_(blas::Matrix(a).leading),
          pivots_(std::min(rows_, columns_)),
          width_(width_for(pivots_)) {}

    /// These two give 0, or the number from 1 of the first pivot that failed.
    int32_t cholesky() const {
        int32_t failure = 0;
        const auto factor = [&](Stretch own) {
            fortran<T, "potrf">('L', own.count, corner(own), leading_, &failure);
            if (failure != 0) return failure += static_cast<int32_t>(own.first), false;
            fortran<T, "trsm">('R', 'L', adjoint, 'N', rows_ - own.end(), own.count, one_, corner(own), leading_,
                               at(own.end(), own.first), leading_);
            return true;
        };
        sweep(factor, [&](Stretch panel, Stretch strip) {
            T* const rows = at(strip.first, panel.first);
            fortran<T, "syrk", "herk">('L', 'N', strip.count, panel.count, -one_, rows, leading_, one_, corner(strip),
                                       leading_);
            fortran<T, "gemm">('N', adjoint, rows_ - strip.end(), strip.count, panel.count, -one_, rows + strip.count,
                               leading_, rows, leading_, one_, corner(strip) + strip.count, leading_);
        });
        return failure;
    }

    int32_t lu(int32_t* partners) const {
        int32_t failure = 0;
        const auto exchange = [&](Stretch strip, int64_t first, int64_t end) {
            fortran<T, "laswp">(strip.count, at(0, strip.first), leading_, first + 1, end, partners, 1);
        };
        const auto factor = [&](Stretch own) {
            int32_t zero = 0;
            fortran<T, "getrf">(rows_ - own.first, own.count, corner(own), leading_, partners + own.first, &zero);
            const auto above = static_cast<int32_t>(own.first);
            for (int32_t& partner : std::span(partners + above, own.count)) partner += above;
            if (failure == 0 && zero != 0) failure = above + zero;
            return true;
        };
        sweep(factor, [&](Stretch panel, Stretch strip) {
            T* const top = at(panel.first, strip.first);
            exchange(strip, panel.first, panel.end());
            fortran<T, "trsm">('L', 'L', 'N', 'U', panel.count, strip.count, one_, corner(panel), leading_, top,
                               leading_);
            fortran<T, "gemm">('N', 'N', rows_ - panel.end(), strip.count, panel.count, -one_,
                               corner(panel) + panel.count, leading_, top, leading_, one_, top + panel.count, leading_);
        });
        for_each_panel([&](Stretch own) {
            if (own.end() < pivots_) exchange(own, own.end(), pivots_);
        });
        return failure;
    }

    void qr(T* taus) const {
        HostVector<T> triangles(pivots_ * width_);
        const auto factor = [&](Stretch own) {
            T* const triangle = &triangles[own.first * width_];
            int32_t info = 0;
            fortran<T, "geqrt3">(rows_ - own.first, own.count, corner(own), leading_, triangle, width_, &info);
            for (int64_t j = 0; j < own.count; ++j) taus[own.first + j] = triangle[j * (width_ + 1)];
            return true;
        };
        sweep(factor, [&](Stretch panel, Stretch strip) {
            reflect(panel, corner(panel), leading_, triangles, true, *this, strip);
        });
    }

    /// c = Q c or Qᴴ c, where this holds the reflectors.
    void apply_q(const T* taus, bool as_adjoint, const Panels& c) const {
        const HostVector<T> triangles = triangles_of(taus);
        for (int64_t turn = 0; turn < count(); ++turn) {
            const Stretch own = panel(as_adjoint ? turn : count() - 1 - turn);
            in_strips(c.columns_, 2 * work_on_column(own), [&](int64_t first, int64_t columns) {
                reflect(own, corner(own), leading_, triangles, as_adjoint, c, {first, columns});
            });
        }
    }

    /// Replaces the reflectors by the leading columns of Q.
    void form_q(const T* taus) const {
        const HostVector<T> triangles = triangles_of(taus);
        HostVector<T> reflectors(rows_ * width_);
        for (int64_t number = count(); number-- > 0;) {
            const Stretch own = panel(number);
            for (int64_t j = own.first; j < own.end(); ++j) {
                std::copy(at(own.first, j), at(rows_, j), &reflectors[(j - own.first) * rows_]);
                std::fill_n(at(0, j), rows_, T{});
                *at(j, j) = one_;
            }
            in_strips(columns_ - own.first, 2 * work_on_column(own), [&](int64_t first, int64_t columns) {
                reflect(own, reflectors.data(), rows_, triangles, false, *this, {own.first + first, columns});
            });
        }
    }

private:
    static constexpr char adjoint = transposition<T>(true);

    // A wide panel makes for quicker products, and a narrow one keeps the other threads waiting less.
    static int64_t width_for(int64_t pivots) { return pivots < 600 ? 32 : pivots < 5000 ? 64 : 128; }

    [[nodiscard]] T* at(int64_t row, int64_t column) const { return data_ + row + column * leading_; }
    [[nodiscard]] T* corner(Stretch some) const { return at(some.first, some.first); }
    [[nodiscard]] int64_t count() const { return divide_up(pivots_, width_); }

    /// One past the last is empty.
    [[nodiscard]] Stretch panel(int64_t number) const {
        const int64_t first = std::min(number * width_, pivots_);
        return {first, std::min(width_, pivots_ - first)};
    }

    [[nodiscard]] double work_on_column(Stretch own) const {
        return work_of(type_of<T>(), rows_ - own.first, own.count, 1);
    }

    template <class F>
    void for_each_panel(F visit) const {
        parallel_for(count(), [&](int64_t number) {
            const Threading threading(VendorTurn::Kind::piece);
            visit(panel(number));
        });
    }

    // factor(panel) says whether to go on, and update(panel, strip) applies a panel to later columns.
    template <class Factor, class Update>
    void sweep(Factor factor, Update update) const {
        bool goes_on = true;
        for (int64_t number = 0; goes_on && number <= count(); ++number) {
            const Stretch done = number > 0 ? panel(number - 1) : Stretch{0, 0};
            const Stretch next = panel(number);
            const int64_t rest = number > 0 ? columns_ - next.end() : 0;
            const int64_t width = strip_width(rest, work_on_column(done));
            parallel_for(1 + divide_up(rest, width), [&](int64_t task) {
                const Threading threading(VendorTurn::Kind::piece);
                if (task > 0) {
                    const int64_t first = next.end() + (task - 1) * width;
                    update(done, Stretch{first, std::min(width, columns_ - first)});
                } else if (next.count > 0) {
                    if (number > 0) update(done, next);
                    goes_on = factor(next);
                }
            });
        }
    }

    // A panel's reflectors are together I − V T Vᴴ. This gives each panel's T.
    [[nodiscard]] HostVector<T> triangles_of(const T* taus) const {
        HostVector<T> triangles(pivots_ * width_);
        for_each_panel([&](Stretch own) {
            fortran<T, "larft">('F', 'C', rows_ - own.first, own.count, corner(own), leading_, taus + own.first,
                                &triangles[own.first * width_], width_);
        });
        return triangles;
    }

    void reflect(Stretch own, const T* reflectors, int64_t leading, const HostVector<T>& triangles, bool as_adjoint,
                 const Panels& c, Stretch strip) const {
        HostVector<T> work(strip.count * own.count);
        fortran<T, "larfb">('L', transposition<T>(as_adjoint), 'F', 'C', rows_ - own.first, strip.count, own.count,
                            reflectors, leading, &triangles[own.first * width_], width_, c.at(own.first, strip.first),
                            c.leading_, work.data(), strip.count);
    }

    T* data_;
    int64_t rows_;
    int64_t columns_;
    int64_t leading_;
    int64_t pivots_;
    int64_t width_;
    T one_ = convert<T>(1);
};

}  // namespace culvert::cpu
