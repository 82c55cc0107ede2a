// The cycle.
#include "compute/elementwise.hpp"
#include "solver/multigrid/hierarchy.hpp"
#include "solver/multigrid/level_jobs.hpp"
#include "solver/operators/passes.hpp"

namespace culvert::solver::multigrid {

template <class T>
class Hierarchy::Cycle {
public:
    Cycle(Operation& op, const Hierarchy& hierarchy, int64_t sides) : op_(op), of_(hierarchy), sides_(sides) {}

    // `room` has five vectors for this level and each that follows. The first holds the right-hand side, and the last
    // two are left to the caller.
    void solve(size_t number, T* room, T* result, const Real<T>* factors) const {
        const Level& level = of_.levels_[number];
        const bool is_last = number + 1 == of_.levels_.size();
        const int64_t length = level.a.rows() * sides_;
        const T* b = room;
        T* x = room + length;
        T* other = x + length;
        T* below = other + 3 * length;
        if (is_last && of_.inverse_)
            return run_pass(op_, *of_.inverse_,
                            Blend<T>{{of_.inverse_->as_rows<T>(), b, sides_}, result, 1, {}, {}, factors}, sides_);

        // A step is x + weight (b - A x). The first starts from zero, and so is only a multiple of b.
        const auto first = static_cast<Real<T>>(level.weights.front());
        const auto last = static_cast<Real<T>>(level.weights.back());
        const bool has_two = level.weights.size() == 2;
        const auto step = [&](Real<T> weight, Addend<T> from, T* to, const Real<T>* scale) {
            blend(level.a, from.data, to, -weight * from.weight, from, {b, weight}, scale);
        };
        Addend<T> guess{b, first};
        if (has_two) {
            step(last, guess, x, nullptr);
            guess = {x};
        }
        if (!is_last) {
            const Level& next = of_.levels_[number + 1];
            blend(level.a, guess.data, other, -guess.weight, {b});
            blend(next.down, other, below);
            T* coarse = below + 3 * next.a.rows() * sides_;
            correct(number + 1, below, coarse);
            blend(next.up, coarse, x, 1, guess);
            guess = {x};
        }
        if (has_two) {
            step(last, guess, other, nullptr);
            guess = {other};
        }
        step(first, guess, result, factors);
    }

private:
    // Two visits are two steps with a weight over 1, which mends a weak correction and still never overshoots. The
    // product between them is with a very smooth vector, which the matrix in single precision would spoil.
    void correct(size_t number, T* room, T* result) const {
        const Level& level = of_.levels_[number];
        if (!level.exact.owner) return solve(number, room, result, nullptr);
        const int64_t length = level.a.rows() * sides_;
        constexpr auto weight = static_cast<Real<T>>(1.6);
        T* first = result + length;
        solve(number, room, first, nullptr);
        const sparse::Csr a = level.a.with_values(level.exact);
        run_pass(op_, a, Blend<T>{{a.as_rows<T>(), first, sides_}, room, -weight * weight, {room, 2 * weight}}, sides_);
        solve(number, room, result, nullptr);
    }

    void blend(const sparse::Csr& a, const T* x, T* y, Real<T> weight = 1, Addend<T> first = {}, Addend<T> second = {},
               const Real<T>* factors = nullptr) const {
        run_pass(op_, a, Blend<T, Single<T>>{{a.as_rows<Single<T>>(), x, sides_}, y, weight, first, second, factors},
                 sides_);
    }

    Operation& op_;
    const Hierarchy& of_;
    int64_t sides_;
};

void Hierarchy::declare(Operation& op) const {
    for (const Level& level : levels_) {
        for (const sparse::Csr* matrix : {&level.a, &level.down, &level.up}) {
            if (matrix->offsets.owner) matrix->read(op, "preconditioner");
        }
        if (level.exact.owner) op.read(level.exact, "preconditioner");
    }
    if (inverse_) inverse_->read(op, "preconditioner");
    op.read(left_, "preconditioner");
    op.read(right_, "preconditioner");
}

void Hierarchy::apply(Operation& op, const View& b, const View& x) const {
    int64_t rows = 0;
    for (const Level& level : levels_) rows += 5 * level.a.rows();
    const Block room = op.allocate(type, {rows, b.columns()});
    evaluate(op, Expression(b) * left_.expand(1), room.slice(0, 0, b.rows()));
    dispatch(type, [&]<class T>() {
        Cycle<T>(op, *this, b.columns()).solve(0, room.data<T>(), x.data<T>(), right_.data<Real<T>>());
    });
}

}  // namespace culvert::solver::multigrid
