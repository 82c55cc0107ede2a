// Dense Cholesky, LU and QR, over a back end's LAPACK.
#include <cmath>

#include "blas/backend.hpp"
#include "blas/level2.hpp"
#include "compute/job.hpp"
#include "solver/backend.hpp"
#include "solver/dense/substitution_jobs.hpp"
#include "solver/dense/survey.hpp"
#include "solver/dense_checks.hpp"
#include "solver/reflections.hpp"

namespace culvert::solver {
namespace {

using blas::Side;
using blas::Transpose;
using blas::Triangle;

template <class F>
void factor_checked(Operation& op, culvert_method method, F routine) {
    const int64_t pivot = failed_pivot(op, [&](const View& failure) { routine(op.backend<Routines>(), failure); });
    if (pivot >= 0) fail_pivot(method, pivot);
}

// A triangle of some factors, or of their adjoint.
struct Part {
    View a;
    Triangle triangle = Triangle::lower;
    bool has_unit_diagonal = false;
};

// One team takes each side, and reads the whole of the factors.
bool suits_own_substitution(const Operation& op, const View& a, int64_t sides) {
    return !op.device().is_host() && a.rows() * size_of(a.type) <= 16384 &&
           sides <= 2 * op.device().integer(CULVERT_DEVICE_PROCESSORS) && sides * a.bytes() <= int64_t{1} << 30;
}

// `second` has no buffer if there is only one.
void substitute(Operation& op, const Part& first, const Part& second, const View& b, const View& x,
                const int32_t* taken = nullptr, const int32_t* placed = nullptr) {
    dispatch(x.type, [&]<class T>() {
        const auto triangular = [](const Part& part) {
            return Triangular<T>{part.a.buffer != nullptr ? grid_of<T>(part.a) : Grid<T>{},
                                 part.triangle == Triangle::upper, part.has_unit_diagonal};
        };
        const auto n = static_cast<int>(first.a.rows());
        run_teams(op, x.columns(),
                  Substitute<T>{triangular(first), triangular(second), n, grid_of<T>(b), grid_of<T>(x), taken, placed},
                  sizeof(typename Substitute<T>::Block) + n * sizeof(T));
    });
}

class Cholesky final : public Factors {
public:
    Cholesky(Operation& op, Block a, double shift) : l_(hold(std::move(a))) {
        if (shift != 0) evaluate(op, Expression(l_.diagonal()) + shift, l_.diagonal());
        factor_checked(op, CULVERT_METHOD_CHOLESKY, [&](Routines& lapack, const View& f) { lapack.potrf(l_, f); });
        negative_pivots = 0;
    }

    void solve(Operation& op, const View& b, const View& x, bool /*adjoint*/) const override {
        if (suits_own_substitution(op, l_, b.columns()))
            return substitute(op, {l_}, {l_.adjoint(), Triangle::upper}, b, x);
        copy(op, b, x);
        op.backend<blas::Routines>().trsm({Side::left, Triangle::lower, Transpose::none}, l_, x);
        op.backend<blas::Routines>().trsm({Side::left, Triangle::lower, Transpose::conjugate}, l_, x);
    }

    [[nodiscard]] Determinant determinant(Operation& op) const override {
        Determinant found{l_.type};
        found.multiply(op, l_.diagonal());
        const int64_t exponent = found.exponent;
        found.multiply(found.fraction);
        found.exponent += exponent;
        return found;
    }

private:
    View l_;
};

class Lu final : public Factors {
public:
    Lu(Operation& op, Block a)
        : lu_(hold(std::move(a))), pivots_(hold(op.allocate(op.backend<Routines>().pivot_type(), {lu_.rows()}))) {
        factor_checked(op, CULVERT_METHOD_LU, [&](Routines& lapack, const View& f) { lapack.getrf(lu_, pivots_, f); });
        if (!suits_own_substitution(op, lu_, 1)) return;
        const auto n = static_cast<int>(lu_.rows());
        order_ = hold(op.allocate(Type::int32, {n})).data<int32_t>();
        run_teams(op, 1, FollowPivots{pivots_.data<int64_t>(), n, order_}, 2 * n * sizeof(int32_t));
    }

    void solve(Operation& op, const View& b, const View& x, bool adjoint) const override {
        if (suits_own_substitution(op, lu_, b.columns())) {
            if (!adjoint) return substitute(op, {lu_, Triangle::lower, true}, {lu_, Triangle::upper}, b, x, order_);
            return substitute(op, {lu_.adjoint()}, {lu_.adjoint(), Triangle::upper, true}, b, x, nullptr, order_);
        }
        copy(op, b, x);
        op.backend<Routines>().getrs(lu_, pivots_, adjoint, x);
    }

    [[nodiscard]] Determinant determinant(Operation& op) const override {
        Determinant found{lu_.type};
        for (int64_t row = 1; const int64_t other : to_host<int64_t>(op, converted(op, pivots_, Type::int64))) {
            if (other != row++) found.multiply({-1, 0});
        }
        found.multiply(op, lu_.diagonal());
        return found;
    }

private:
    View lu_;
    View pivots_;
    int32_t* order_ = nullptr;
};

// Factors a tall or square matrix. For a wide one it is given the adjoint, and the two solves trade places.
class Qr final : public Factors {
public:
    Qr(Operation& op, Block a, bool wide) : qr_(hold_reflectors(std::move(a))), q_(op, qr_), wide_(wide) {
        for (const Block& block : q_.blocks()) hold_reflectors(block);
        const Lines pivots = to_lines(op, abs(qr_.diagonal()), {qr_.columns()});
        const auto zero = std::ranges::find(pivots, 0.0);
        if (zero != pivots.end()) fail_pivot(CULVERT_METHOD_QR, zero - pivots.begin());
    }

    void solve(Operation& op, const View& b, const View& x, bool adjoint) const override {
        const int64_t n = qr_.columns();
        const View r = qr_.slice(0, 0, n);
        if (adjoint == wide_) {
            q_.apply(op, qr_, true, b);
            magnify(op, b.slice(0, 0, n), x);
        } else {
            op.backend<blas::Routines>().trsm({Side::left, Triangle::upper, Transpose::conjugate}, r, b);
            clear(op, x);
            copy(op, b, x.slice(0, 0, n));
            q_.apply(op, qr_, false, x);
        }
    }

    // Q changes no length.
    void magnify(Operation& op, const View& z, const View& y) const override {
        const View r = qr_.slice(0, 0, qr_.columns());
        if (suits_own_substitution(op, r, z.columns())) return substitute(op, {r, Triangle::upper}, {}, z, y);
        copy(op, z, y);
        op.backend<blas::Routines>().trsm({Side::left, Triangle::upper, Transpose::none}, r, y);
    }

    // A square matrix is reflected in one block.
    [[nodiscard]] Determinant determinant(Operation& op) const override {
        Determinant found{qr_.type};
        found.multiply(op, qr_.diagonal());
        found.multiply_by_reflectors(op, q_.blocks().front());
        return found;
    }

private:
    View qr_;
    Reflections q_;
    bool wide_;
};

class DenseProblem final : public Problem {
public:
    DenseProblem(Operation& op, const View& a, culvert_method method, bool in_place)
        : op_(op), a_(a), method_(method), in_place_(in_place) {
        narrow(std::max(a.rows(), a.columns()), "the matrix's larger size");
        op.budget().require((in_place ? 1 : 2) * static_cast<double>(a.bytes()), "the factors of a dense ", a.shape,
                            " matrix");
    }

    Lines row_maxima() override { return survey().row_maxima; }

    Lines column_maxima(const Lines& row_factors) override {
        return row_factors == survey().row_factors ? survey().column_maxima
                                                   : solver::column_maxima(op_, a_, row_factors);
    }

    Levels levels() override { return levels_of(op_, a_); }

    Lines diagonal() override { return survey().diagonal; }

    ScaledMatrix scale(const Scaling& scaling) override {
        exponents_ = Exponents(op_, scaling);
        // A wide matrix lies so that its transpose, which is what gets factored, is column-major.
        if (!scaled_.owner)
            scaled_ = op_.allocate(a_.type, a_.shape, wide() ? Layout::row_major : Layout::column_major);
        rescale(op_, a_, exponents_.rows.expand(1), exponents_.columns, scaled_);
        overwritten_ = false;
        return scaled_;
    }

    std::optional<Position> asymmetry() override { return survey().asymmetry; }

    std::unique_ptr<Factors> factor(culvert_method method, double shift) override {
        if (std::exchange(overwritten_, in_place_))
            rescale(op_, a_, exponents_.rows.expand(1), exponents_.columns, scaled_);
        const View source = wide() ? scaled_.adjoint() : scaled_;
        Block a = in_place_ ? Block(wide() ? scaled_.transpose() : scaled_, scaled_.owner)
                            : op_.allocate(a_.type, source.shape, Layout::column_major);
        copy(op_, source, a);
        std::unique_ptr<Factors> factors;
        if (method == CULVERT_METHOD_CHOLESKY) {
            factors = std::make_unique<Cholesky>(op_, std::move(a), shift);
        } else if (method == CULVERT_METHOD_LU) {
            factors = std::make_unique<Lu>(op_, std::move(a));
        } else {
            factors = std::make_unique<Qr>(op_, std::move(a), wide());
        }
        factors->entries = a_.size();
        return factors;
    }

    void subtract_product(const View& y, const View& r, Rounding rounding) override {
        const auto subtract = [&](const View& a, const View& part) {
            rounding == Rounding::once ? subtract_exactly(op_, a, y, part) : blas::subtract_product(op_, a, y, part);
        };
        if (!overwritten_) return subtract(wide() ? scaled_.adjoint() : scaled_, r);
        const View tall = wide() ? a_.adjoint() : a_;
        const View rows = (wide() ? exponents_.columns : exponents_.rows).expand(1);
        const int64_t height = divide_up(band_elements, tall.columns());
        for (int64_t first = 0; first < tall.rows(); first += height) {
            const auto part = [&](const View& whole) {
                return whole.slice(0, first, std::min(first + height, tall.rows()));
            };
            const Block band = op_.allocate(a_.type, part(tall).shape, Layout::column_major);
            rescale(op_, part(tall), part(rows), wide() ? exponents_.rows : exponents_.columns, band);
            subtract(band, part(r));
        }
    }

private:
    [[nodiscard]] bool wide() const { return a_.rows() < a_.columns(); }

    const Survey& survey() { return survey_ ? *survey_ : survey_.emplace(op_, a_, method_); }

    Operation& op_;
    View a_;
    culvert_method method_;
    std::optional<Survey> survey_;
    bool in_place_;
    Exponents exponents_;
    Block scaled_;
    bool overwritten_ = false;
};

}  // namespace

std::unique_ptr<Problem> dense_problem(Operation& op, const View& a, culvert_method method, bool in_place) {
    return std::make_unique<DenseProblem>(op, a, method, in_place);
}

}  // namespace culvert::solver
