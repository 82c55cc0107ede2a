// What the iterative methods share: scaling, the true residual, restarts, progress, and when to give up.
#include "solver/iterative/iterate.hpp"

#include "base/enumeration.hpp"
#include "compute/job.hpp"
#include "solver/iterative/krylov.hpp"
#include "solver/sparse_checks.hpp"

namespace culvert::solver {
namespace {

// The cycles in a row that may fail to gain this share before the iteration counts as stalled.
constexpr int most_idle_cycles = 4;
constexpr double least_gain = 1e-4;

struct Settings {
    Settings(culvert_iteration method, const sparse::Csr& a, const Options& options) : method(method) {
        require(enumerations::iteration.has(method), "method is ", method, ", which names no iterative method");
        options.allow({CULVERT_OPTION_TOLERANCE, CULVERT_OPTION_STEP_LIMIT, CULVERT_OPTION_WARM_START,
                       CULVERT_OPTION_RESTART, CULVERT_OPTION_PROGRESS_STEPS});
        tolerance =
            options.real(CULVERT_OPTION_TOLERANCE, "tolerance", real_type(a.type()) == Type::float32 ? 1e-4 : 1e-8);
        step_limit =
            options.get(CULVERT_OPTION_STEP_LIMIT, "step limit", INT64_MAX, std::max<int64_t>(10 * a.rows(), 1000));
        warm = options.flag(CULVERT_OPTION_WARM_START, "warm start");
        restart = options.within(CULVERT_OPTION_RESTART, "restart", 1, 1000, 30);
        progress_steps = options.within(CULVERT_OPTION_PROGRESS_STEPS, "progress steps", 1, INT64_MAX, 1);
    }

    [[nodiscard]] const char* name() const { return std::array{"CG", "BiCGSTAB", "GMRES", "MINRES"}.at(method); }

    culvert_iteration method;
    double tolerance;
    int64_t step_limit;
    bool warm;
    int64_t restart;
    int64_t progress_steps;
};

// The largest size of a real or imaginary part.
double largest_finite(Operation& op, const View& x, const char* name) {
    const Expression size = is_complex(x.type) ? maximum(abs(x.part(false)), abs(x.part(true))) : abs(x);
    const double largest = reduce_to_host(op, Reducer::maximum, size, x.type);
    require(std::isfinite(largest), name, " has NaN or infinity");
    return largest;
}

void shift(Operation& op, const View& source, int exponent, const View& target) {
    dispatch(source.type, [&]<class T>() {
        run_job(op, source.size(), Shift<T>{strided<T>(source), strided<T>(target), exponent});
    });
}

// It works on the system with A and b each scaled by a power of two, so that their sizes cannot matter. It holds the
// stream for one burst of steps at a time, so the progress callback may use it.
class Iteration {
public:
    Iteration(Operation& op, const Settings& settings, const Progress& progress, const Balanced& a, const View& b,
              WeightedSystem system, const View& x)
        : stream_(op.stream()),
          settings_(settings),
          progress_(progress),
          a_(a),
          system_(std::move(system)),
          method_(make_krylov(op, settings.method, system_, settings.restart)),
          b_(op.allocate(b.type, b.shape)),
          x_(op.allocate(b.type, b.shape)),
          sums_(op.allocate(Type::uint8, {sizeof(Lengths)})),
          exponent_(a.exponent - system_.b_exponent) {
        shift(op, b, system_.b_exponent, b_);
        clear(op, x_);
        measure(op);
        of_b_ = now_;
        if (!settings.warm) return;
        shift(op, x, -exponent_, x_);
        measure(op);
    }

    Convergence run(const Block& x) {
        std::optional<Error> failure;
        while (!(distance() <= settings_.tolerance) && !failure) failure = cycle();
        turn([&](Operation& op) { shift(op, x_, exponent_, op.write(x, "x")); });
        if (has_converged() || !failure) return {steps_, residual()};
        const bool by_rows = residual() <= settings_.tolerance;
        Error error(failure->status,
                    text(settings_.name(), " ", failure->message, ": after ", steps_, steps_ == 1 ? " step" : " steps",
                         " the relative residual is ", by_rows ? scaled_residual() : residual(),
                         by_rows ? " with the rows scaled" : "", ", above the tolerance of ", settings_.tolerance),
                    steps_);
        error.residual = residual();
        throw Error(error);
    }

private:
    [[nodiscard]] double residual() const { return now_.plain / of_b_.plain; }

    // Where b is small beside A x, rounding alone may keep this above the tolerance, and it then counts as zero.
    [[nodiscard]] double scaled_residual() const {
        return now_.scaled <= 2 * epsilon(b_.type) * now_.rounding ? 0 : now_.scaled / of_b_.scaled;
    }

    [[nodiscard]] double worse_residual() const { return larger(residual(), scaled_residual()); }
    [[nodiscard]] bool has_converged() const { return worse_residual() <= settings_.tolerance; }

    // A symmetric scaling gives the unknowns units too, and neither residual above sees those of middling size. The
    // iteration goes on for their sake while it gains.
    [[nodiscard]] double distance() const {
        return larger(worse_residual(), of_b_.balanced > 0 ? now_.balanced / of_b_.balanced : 0);
    }

    template <class F>
    void turn(F work) {
        Operation op(stream_);
        op.require_live("an iterative solve");
        method_->declare(op);
        a_.read(op, "a");
        if (system_.weights.owner) op.read(system_.weights, "the weights");
        op.read(b_, "b");
        op.write(x_, "x");
        op.write(sums_, "the lengths");
        work(op);
    }

    void measure(Operation& op) {
        // The residual must be that of the caller's x, which may overflow or underflow where the scaled one does not.
        if (exponent_ != 0) {
            shift(op, x_, exponent_, x_);
            shift(op, x_, -exponent_, x_);
        }
        dispatch(b_.type, [&]<class T>() {
            const TrueResidual<T> job{a_.as_rows<T>(),
                                      b_.data<T>(),
                                      x_.data<T>(),
                                      method_->residual().data<T>(),
                                      system_.weights_or_null<T>(),
                                      !needs_symmetry(settings_.method)};
            run_job(op, b_.size(), Stored<TrueResidual<T>>{job, sums_.data<Lengths>()});
        });
        download(op, sums_, {&now_, sizeof now_});
        for (double* length : {&now_.plain, &now_.scaled, &now_.rounding, &now_.weighted, &now_.balanced})
            *length = std::sqrt(*length);
    }

    // Returns the reason to stop, if there is one.
    std::optional<Error> cycle() {
        const auto give_up = [](const char* why) {
            return Error(CULVERT_NOT_CONVERGED, text("did not converge, ", why));
        };
        if (!std::isfinite(now_.weighted)) return give_up("because the solution overflows");
        if (steps_ == settings_.step_limit) return give_up("and reached its step limit");
        if (idle_cycles_ == most_idle_cycles) {
            if (pace_.halt == Halt::breakdown) return give_up("because it breaks down on this matrix");
            return give_up(pace_.halt == Halt::met ? "because rounding allows no smaller residual"
                                                   : "because it has stalled");
        }
        best_length_ = std::min(best_length_, now_.weighted);
        const bool went_on = run_steps();
        turn([&](Operation& op) {
            method_->add_correction(op, pace_.steps, x_);
            measure(op);
        });
        idle_cycles_ = now_.weighted < (1 - least_gain) * best_length_ ? 0 : idle_cycles_ + 1;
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
        const double aim = now_.weighted * (settings_.tolerance / distance()) * margin;
        const int64_t before = steps_;
        const int64_t allowed = std::min(method_->longest_cycle(), settings_.step_limit - before);
        pace_ = {now_.weighted, 0, Halt::none};
        while (pace_.halt == Halt::none && pace_.steps < allowed) {
            const int64_t done = pace_.steps;
            turn([&](Operation& op) {
                if (done == 0) method_->begin(op, now_.weighted, std::max(aim, epsilon(b_.type) * now_.weighted));
                int64_t burst = std::min(method_->burst(op), allowed - done);
                if (progress_) burst = std::min(burst, settings_.progress_steps - steps_ % settings_.progress_steps);
                for (int64_t step = done; step < done + burst; ++step) method_->step(op, step);
                pace_ = method_->pace(op);
            });
            steps_ = before + pace_.steps;
            const bool due = progress_ && pace_.steps > done && steps_ % settings_.progress_steps == 0;
            if (due && !progress_(steps_, pace_.residual / of_b_.weighted)) return false;
        }
        return true;
    }

    Stream& stream_;
    const Settings& settings_;
    const Progress& progress_;
    sparse::Csr a_;
    WeightedSystem system_;
    std::unique_ptr<Krylov> method_;
    Block b_;
    Block x_;
    Block sums_;
    int exponent_;  // The caller's x is x_ times two to this.

    // These two are not squared.
    Lengths of_b_{};
    Lengths now_{};
    double best_length_ = std::numeric_limits<double>::infinity();
    int idle_cycles_ = 0;
    int64_t steps_ = 0;
    Pace pace_{};
};

}  // namespace

Convergence iterate(Stream& stream, culvert_iteration method, const sparse::Csr& a, const Block& b,
                    const Preconditioner* preconditioner, const Options& options, const Progress& progress,
                    const Block& x) {
    const Settings settings(method, a, options);
    const std::shared_ptr<const Approximation> approximation =
        preconditioner != nullptr ? preconditioner->current() : nullptr;
    std::optional<Iteration> iteration;
    {
        Operation op(stream);
        op.require_live("an iterative solve");
        a.read(op, "a");
        require_square(a.shape, "a");
        for (const auto& [vector, name] : {std::pair{&op.read(b, "b"), "b"}, {&op.write(x, "x"), "x"}}) {
            require_same_type(a.type(), "a", vector->type, name);
            require_shape(*vector, name, {a.rows()});
        }
        if (preconditioner != nullptr) preconditioner->require_suits(op, a.type(), a.rows(), "a");
        if (approximation) approximation->declare(op);
        const Balanced balanced = balance(op, a);
        if (needs_symmetry(method)) {
            require_hermitian(op, balanced,
                              method == CULVERT_ITERATION_CG ? CULVERT_NOT_POSITIVE_DEFINITE : CULVERT_INVALID_ARGUMENT,
                              "use BiCGSTAB or GMRES");
        }
        if (settings.warm) largest_finite(op, x, "the starting guess in x");
        const double largest = largest_finite(op, b, "b");
        if (largest == 0) {
            clear(op, x);
            return {};
        }
        iteration.emplace(op, settings, progress, balanced, b,
                          weigh_rows(op, method, balanced, b, largest, approximation), x);
    }
    return iteration->run(x);
}

}  // namespace culvert::solver
