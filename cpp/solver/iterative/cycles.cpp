// What the Krylov methods share: scaling, the true residual, restarts, progress, and when to give up.
#include "compute/elementwise.hpp"
#include "compute/job.hpp"
#include "oversight/watch.hpp"
#include "solver/iterative/krylov.hpp"
#include "solver/preconditioners/forms.hpp"

namespace culvert::solver {
namespace {

// One right-hand side.
struct Side {
    [[nodiscard]] static double share(double part, double whole) { return part == 0 ? 0 : part / whole; }
    [[nodiscard]] double residual() const { return share(now.plain, of_b.plain); }

    // Where b is small beside A x, rounding alone may keep this above the tolerance, and it then counts as zero.
    [[nodiscard]] double scaled_residual() const {
        return now.scaled <= 2 * epsilon * now.rounding ? 0 : now.scaled / of_b.scaled;
    }

    [[nodiscard]] double worse_residual() const { return larger(residual(), scaled_residual()); }

    // A symmetric scaling gives the unknowns units too, and neither residual above sees those of middling size. The
    // iteration goes on for their sake while it gains.
    [[nodiscard]] double distance() const {
        return larger(worse_residual(), of_b.balanced > 0 ? now.balanced / of_b.balanced : 0);
    }

    double epsilon;
    int exponent;  // The caller's x is the method's times two to this.

    // These two are not squared.
    Lengths of_b{};
    Lengths now{};
};

// It works on the system with A and each side scaled by a power of two, so that their sizes cannot matter.
class Iteration {
public:
    Iteration(Operation& op, const Settings& settings, const System& given, const Sides& sides)
        : stream_(op.stream()),
          settings_(settings),
          given_(given),
          system_(weigh_rows(op, settings.method, given, sides)),
          b_(op.allocate(sides.b.type, sides.b.shape)),
          x_(op.allocate(b_.type, b_.shape)),
          sums_(op.allocate(Type::uint8, {b_.columns(), sizeof(Lengths)})) {
        if (given.null_space.owner)
            system_.preconditioner =
                projected(system_.preconditioner, given.null_space, needs_symmetry(settings.method));
        method_ = make_krylov(op, settings.method, system_, settings.restart);
        clear(op, x_);
        for (int64_t j = 0; const int exponent : system_.b_exponents) {
            sides_.push_back({epsilon(b_.type), given.exponent - exponent});
            shift(op, sides.b.index(1, j), exponent, b_.index(1, j));
            if (settings.warm && sides.largest[j] > 0)
                shift(op, sides.x.index(1, j), exponent - given.exponent, x_.index(1, j));
            ++j;
        }
        sum_residuals(op, false);
        for (Side& side : sides_) whole_ = std::hypot(whole_, (side.of_b = side.now).weighted);
        settings.warm ? measure(op) : set_aside_solved(op);
    }

    Outcome run(const Block& x) {
        std::optional<Error> failure;
        while (!(worst(&Side::distance) <= settings_.tolerance) && !failure) failure = cycle();
        turn([&](Operation& op) {
            op.write(x, "x");
            for (int64_t j = 0; j < x.columns(); ++j) shift(op, x_.index(1, j), sides_[j].exponent, x.index(1, j));
        });
        const Convergence reached{steps_, worst(&Side::residual)};
        if (worst(&Side::worse_residual) <= settings_.tolerance || !failure) return {reached};
        const bool by_rows = reached.residual <= settings_.tolerance;
        return settings_.fell_short(
            reached, *failure,
            text("relative residual is ", by_rows ? worst(&Side::scaled_residual) : reached.residual,
                 by_rows ? " with the rows scaled" : ""));
    }

private:
    [[nodiscard]] double worst(double (Side::*measure)() const) const {
        double largest = 0;
        for (const Side& side : sides_) largest = larger(largest, (side.*measure)());
        return largest;
    }

    template <class F>
    void turn(F work) {
        Operation op(stream_);
        op.require_live("an iterative solve");
        method_->declare(op);
        given_.declare(op);
        if (system_.weights.owner) op.read(system_.weights, "the weights");
        op.read(b_, "b");
        op.write(x_, "x");
        op.write(sums_, "the lengths");
        work(op);
    }

    void measure(Operation& op) {
        if (given_.null_space.owner) project_out(op, given_.null_space, x_);
        // The residual must be that of the caller's x, which may overflow or underflow where the scaled one does not.
        for (int64_t j = 0; j < x_.columns(); ++j) {
            if (sides_[j].exponent == 0) continue;
            shift(op, x_.index(1, j), sides_[j].exponent, x_.index(1, j));
            shift(op, x_.index(1, j), -sides_[j].exponent, x_.index(1, j));
        }
        sum_residuals(op, true);
        set_aside_solved(op);
    }

    void sum_residuals(Operation& op, bool has_x) {
        const sparse::Csr* a = given_.a.as_sparse();
        const View r = method_->residual();
        if (a == nullptr && has_x) given_.a.apply(op, x_, r);
        dispatch(b_.type, [&]<class T>() {
            for (int64_t j = 0; j < b_.columns(); ++j) {
                const TrueResidual<T> job{a != nullptr ? a->as_rows<T>() : sparse::Rows<T>{},
                                          b_.columns(),
                                          b_.data<T>() + j,
                                          has_x ? x_.data<T>() + j : nullptr,
                                          r.data<T>() + j,
                                          system_.weights_or_null<T>(),
                                          !needs_symmetry(settings_.method)};
                run_job(op, b_.rows(), Stored<TrueResidual<T>>{job, sums_.data<Lengths>() + j});
            }
        });
        std::vector<Lengths> squares(sides_.size());
        download(op, sums_, {squares.data(), sums_.bytes()});
        for (size_t j = 0; j < sides_.size(); ++j) {
            Lengths& now = sides_[j].now = squares[j];
            for (double* length : {&now.plain, &now.scaled, &now.rounding, &now.weighted, &now.balanced})
                *length = std::sqrt(*length);
        }
    }

    // The next cycle works on the other sides, and aims low enough for each of them alone.
    void set_aside_solved(Operation& op) {
        length_ = 0;
        aim_ = INFINITY;
        for (int64_t j = 0; const Side& side : sides_) {
            if (!(side.distance() <= settings_.tolerance)) {
                length_ = std::hypot(length_, side.now.weighted);
                aim_ = std::min(aim_, side.now.weighted * (settings_.tolerance / side.distance()));
            } else if (sides_.size() > 1) {
                clear(op, method_->residual().index(1, j));
            }
            ++j;
        }
    }

    // Returns the reason to stop, if there is one.
    std::optional<Error> cycle() {
        if (!std::isfinite(length_))
            return give_up(given_.a.as_sparse() != nullptr
                               ? "because the solution overflows"
                               : "because the solution overflows, or a gives NaN or infinity");
        if (steps_ == settings_.step_limit) return give_up("and reached its step limit");
        if (idle_cycles_ == most_idle_cycles) {
            if (pace_.halt == Halt::breakdown) return give_up("because it breaks down on this matrix");
            return give_up(pace_.halt == Halt::met ? "because rounding allows no smaller residual"
                                                   : "because it has stalled");
        }
        best_length_ = std::min(best_length_, length_);
        const bool went_on = run_steps();
        turn([&](Operation& op) {
            method_->add_correction(op, pace_.steps, x_.reshape({x_.size()}));
            measure(op);
        });
        idle_cycles_ = length_ < (1 - least_gain) * best_length_ ? 0 : idle_cycles_ + 1;
        if (!went_on) return Error(CULVERT_CANCELLED, "was cancelled");
        if (pace_.halt == Halt::indefinite) {
            return give_up(settings_.method == CULVERT_ITERATION_CG
                               ? "because the matrix or the preconditioner is not definite"
                               : "because the preconditioner is not definite");
        }
        if (pace_.halt == Halt::diverged) return give_up("but diverged");
        return std::nullopt;
    }

    // Returns false if the callback cancels.
    bool run_steps() {
        // If the last cycle's estimate met its goal and the true residual did not, this one aims lower.
        // The weights stand for the rows' sizes only within a factor of two.
        const double margin = (pace_.halt == Halt::met ? 0.5 : 1) * (system_.weights.owner ? 0.5 : 1);
        const double goal = std::max(aim_ * margin, epsilon(b_.type) * length_);
        const int64_t before = steps_;
        const int64_t allowed = std::min(method_->longest_cycle(), settings_.step_limit - before);
        pace_ = {length_, 0, Halt::none};
        Headway earlier = pace_;
        while (pace_.halt == Halt::none && pace_.steps < allowed) {
            const int64_t done = pace_.steps;
            const double left = steps_left(earlier, pace_, goal);
            earlier = pace_;
            turn([&](Operation& op) {
                const Watchers watchers(op);
                if (done == 0) method_->begin(op, length_, goal);
                const int64_t burst =
                    settings_.until_report(std::min(method_->burst(op, left), allowed - done), steps_);
                for (int64_t step = done; step < done + burst; ++step) {
                    watchers.heed();
                    method_->step(op, step);
                }
                pace_ = method_->pace(op);
            });
            if (pace_.steps <= done) break;
            steps_ = before + pace_.steps;
            if (!settings_.report(steps_, pace_.residual / whole_)) return false;
        }
        return true;
    }

    // At the latest rate, but no more than twice those so far.
    static double steps_left(const Headway& earlier, const Headway& now, double goal) {
        const double gain = std::log(earlier.residual / now.residual);
        const double most = 2.0 * now.steps + 3;
        return gain > 0 ? std::min(most, (now.steps - earlier.steps) * std::log(now.residual / goal) / gain) : most;
    }

    Stream& stream_;
    const Settings& settings_;
    const System& given_;
    WeightedSystem system_;
    std::unique_ptr<Krylov> method_;
    Block b_;
    Block x_;
    Block sums_;
    std::vector<Side> sides_;

    // As the method measures them: all of b, the residuals that are not yet small enough, and what those must come to.
    double whole_ = 0;
    double length_ = 0;
    double aim_ = 0;

    double best_length_ = std::numeric_limits<double>::infinity();
    int idle_cycles_ = 0;
    int64_t steps_ = 0;
    Headway pace_{};
};

}  // namespace

void shift(Operation& op, const View& source, int exponent, const View& target) {
    dispatch(source.type, [&]<class T>() {
        run_job(op, source.size(), Shift<T>{strided<T>(source), strided<T>(target), exponent});
    });
}

Outcome solve_by_krylov(Stream& stream, const Settings& settings, const System& system, const Sides& sides) {
    std::optional<Iteration> iteration;
    {
        Operation op(stream);
        op.require_live("an iterative solve");
        system.declare(op);
        op.read(sides.b, "b");
        op.write(sides.x, "x");
        iteration.emplace(op, settings, system, sides);
    }
    return iteration->run(sides.x);
}

}  // namespace culvert::solver
