// LSMR, in cycles that each start from the true residual. It has converged once that is small, or is orthogonal to the
// matrix's columns, each taken with a length of 1.
#include "oversight/watch.hpp"
#include "solver/iterative/lsmr_jobs.hpp"
#include "solver/iterative/system.hpp"
#include "solver/operators/balance.hpp"
#include "solver/operators/columns.hpp"
#include "solver/operators/passes.hpp"
#include "solver/preconditioners/forms.hpp"

namespace culvert::solver {
namespace {

template <class T>
class Lsmr {
public:
    Lsmr(Stream& stream, const Settings& settings, const System& system)
        : stream_(stream),
          settings_(settings),
          system_(system),
          rows_(system.a.rows()),
          damping_(std::ldexp(settings.damping, system.exponent)) {}

    Outcome run(const Sides& side) {
        const int b_exponent = balancing_exponent(side.largest[0], type_of<T>());
        exponent_ = system_.exponent - b_exponent;
        turn(&side, [&](Operation& op) {
            allocate(op);
            shift(op, side.b.index(1, 0), b_exponent, left(b).index(1, 0));
            if (settings_.warm && side.largest[0] > 0) shift(op, side.x.index(1, 0), -exponent_, right(x).index(1, 0));
            of_b_ = column_lengths(op, left(b))[0];
            measure(op);
        });
        std::optional<Error> failure;
        while (!has_converged() && !failure) failure = cycle();
        turn(&side, [&](Operation& op) { shift(op, right(x).index(1, 0), exponent_, side.x.index(1, 0)); });
        const Convergence reached{steps_, plain_ == 0 ? 0 : plain_ / of_b_};
        if (has_converged() || !failure) return {reached};
        return settings_.fell_short(
            reached, *failure,
            text("relative residual is ", distance_, system_.row_units.owner ? " with the rows scaled" : "",
                 ", and its share along a's columns is ", normal_ / length_));
    }

private:
    enum : uint8_t { b, product, u, left_count };
    enum : uint8_t { x, turned, v, p, h, hbar, d, right_count };

    // As matrices of one column.
    [[nodiscard]] View left(int64_t index) const { return whole_left(index).slice(0, 0, rows_); }
    [[nodiscard]] View whole_left(int64_t index) const { return left_.index(0, index).expand(1); }
    [[nodiscard]] View damped() const { return whole_left(u).slice(0, rows_, left_.columns()); }
    [[nodiscard]] View right(int64_t index) const { return right_.index(0, index).expand(1); }
    [[nodiscard]] T* at(int64_t index) const { return right(index).template data<T>(); }
    [[nodiscard]] int64_t image() const { return system_.preconditioner ? v : p; }
    [[nodiscard]] LsmrJob<T> job() const { return {state_.data<LsmrState>()}; }

    // Columns that are nearly parallel add up their rounding, which is allowed for once nothing more is gained. That of
    // very heavy rows would hide the others.
    [[nodiscard]] bool has_converged() const {
        double rounding = rounding_ * (idle_cycles_ < 2 ? 1 : 8 * std::sqrt(static_cast<double>(right_.columns())));
        if (system_.row_units.owner) rounding = std::min(rounding, std::sqrt(settings_.tolerance) * length_);
        return distance_ <= settings_.tolerance ||
               (normal_ <= settings_.tolerance * length_ + rounding && std::isfinite(rounding));
    }

    template <class F>
    void turn(const Sides* side, F work) {
        Operation op(stream_);
        op.require_live("an iterative solve");
        system_.declare(op);
        if (side != nullptr) op.read(side->b, "b");
        if (side != nullptr) op.write(side->x, "x");
        for (const Block* block : {&left_, &right_, &state_}) {
            if (block->owner) op.write(*block, "the method's vectors");
        }
        work(op);
    }

    void allocate(Operation& op) {
        const int64_t columns = system_.a.columns();
        const int64_t tall = rows_ + (damping_ > 0 ? columns : 0);
        op.budget().require(static_cast<double>((left_count * tall + right_count * columns) * sizeof(T)),
                            "the method's vectors");
        left_ = op.allocate(type_of<T>(), {left_count, tall}, Layout::pitched);
        right_ = op.allocate(type_of<T>(), {right_count, columns}, Layout::pitched);
        state_ = op.allocate(Type::uint8, {sizeof(LsmrState)});
        clear(op, right(x));
    }

    // Leaves the residual in u, and its undamped rows times the adjoint in `turned`.
    void measure(Operation& op) {
        const View solution = right(x).index(1, 0);
        shift(op, solution, exponent_, solution);
        shift(op, solution, -exponent_, solution);
        system_.a.apply(op, right(x), left(product));
        evaluate(op, Expression(left(b)) - left(product), left(u));
        if (damping_ > 0) evaluate(op, Expression(right(x)) * -damping_, damped());
        system_.adjoint->apply(op, left(u), right(turned));
        const View units = system_.column_units.expand(1);
        plain_ = column_lengths(op, left(u))[0];
        length_ = damping_ > 0 ? column_lengths(op, whole_left(u))[0] : plain_;
        distance_ = length_ == 0 ? 0 : length_ / of_b_;
        if (system_.row_units.owner && length_ > 0) {
            const auto scaled = [&](const View& side) {
                return column_lengths(op, Expression(side) * system_.row_units.expand(1))[0];
            };
            distance_ = std::max(distance_, scaled(left(u)) / scaled(left(b)));
        }
        normal_ =
            column_lengths(op, (Expression(right(turned)) - Expression(right(x)) * damping_ * damping_) * units)[0];
        rounding_ = 2 * epsilon_v<T> * (of_b_ + column_lengths(op, where(units, Expression(right(x)) / units))[0]);
    }

    void extend(Operation& op, bool is_first) {
        if (!is_first) {
            system_.a.apply(op, right(image()), left(product));
            run_job(op, left_.columns(),
                    LsmrLeft<T>{job(), left(product).template data<T>(), at(image()), rows_, damping_,
                                left(u).template data<T>()});
            system_.adjoint->apply(op, left(u), right(turned));
        }
        const int64_t columns = right_.columns();
        run_job(op, columns,
                LsmrRight<T>{job(), at(turned), damping_ > 0 ? damped().template data<T>() : nullptr, damping_, at(p)});
        if (system_.preconditioner) system_.preconditioner->apply(op, right(p), right(v));
        run_job(op, columns, LsmrRotate<T>{job(), at(p), at(image()), is_first});
        run_job(op, columns, LsmrUpdate<T>{job(), at(image()), is_first, at(h), at(hbar), at(d)});
    }

    void begin(Operation& op) {
        const double tolerance = settings_.tolerance * margin_;
        const LsmrState state{
            .pace = {length_, 0, Halt::none},
            .goal = std::max(tolerance / distance_, epsilon_v<T>) * length_,
            .slope = tolerance / normal_,
            .floor = std::max(system_.row_units.owner ? 0 : margin_ * rounding_ / normal_, epsilon_v<T>),
            .beta = length_};
        upload(op, {&state, sizeof state}, state_);
        clear(op, right_.slice(0, p, right_count));
        extend(op, true);
    }

    // Returns the reason to stop, if there is one.
    std::optional<Error> cycle() {
        if (!std::isfinite(length_ + normal_))
            return give_up("because the solution overflows, or a gives NaN or infinity");
        if (steps_ == settings_.step_limit) return give_up("and reached its step limit");
        if (idle_cycles_ == most_idle_cycles) return give_up("because rounding allows no smaller residual");
        const int64_t before = steps_;
        const bool is_slow = stream_.queue().device.is_host() || system_.a.calls_back() ||
                             (system_.preconditioner && system_.preconditioner->traits.is_slow);
        Headway pace{};
        bool goes_on = true;
        while (goes_on && pace.halt == Halt::none && steps_ < settings_.step_limit && pace.steps < INT32_MAX - 32) {
            const int64_t done = pace.steps;
            turn(nullptr, [&](Operation& op) {
                if (done == 0) begin(op);
                const int64_t most = std::min({is_slow ? 1 : done / 4 + 2, int64_t{32}, settings_.step_limit - steps_});
                const Watchers watchers(op);
                for (int64_t burst = settings_.until_report(most, steps_); burst > 0; --burst) {
                    watchers.heed();
                    extend(op, false);
                }
                download(op, state_.slice(0, 0, sizeof pace), {&pace, sizeof pace});
            });
            if (pace.steps <= done) break;
            steps_ = before + pace.steps;
            goes_on = settings_.report(steps_, pace.residual / of_b_);
        }
        best_length_ = std::min(best_length_, length_);
        best_normal_ = std::min(best_normal_, normal_);
        turn(nullptr, [&](Operation& op) {
            evaluate(op, Expression(right(x)) + right(d), right(x));
            measure(op);
        });
        const bool gains = length_ < (1 - least_gain) * best_length_ || normal_ < (1 - least_gain) * best_normal_;
        idle_cycles_ = gains ? 0 : idle_cycles_ + 1;
        margin_ /= 4;
        if (!goes_on) return Error(CULVERT_CANCELLED, "was cancelled");
        if (pace.halt == Halt::indefinite) return give_up("because the preconditioner is not positive definite");
        if (pace.halt == Halt::diverged) return give_up("but diverged");
        return std::nullopt;
    }

    Stream& stream_;
    const Settings& settings_;
    const System& system_;
    int64_t rows_;
    double damping_;
    int exponent_ = 0;  // The caller's x is the method's times two to this.
    Block left_;        // A row for each vector.
    Block right_;
    Block state_;

    // Lengths: of b; of the residual without and with the damping; of its products with the columns; and of their
    // rounding.
    double of_b_ = 0;
    double plain_ = 0;
    double length_ = 0;
    double normal_ = 0;
    double rounding_ = 0;

    double distance_ = 0;  // The relative residual, or that with the rows scaled if it is worse.
    double best_length_ = INFINITY;
    double best_normal_ = INFINITY;
    double margin_ = 0.5;
    int idle_cycles_ = 0;
    int64_t steps_ = 0;
};

}  // namespace

// A callback's columns all get the mean of their squares.
void prepare_lsmr(Operation& op, System& system, double damping) {
    const Operator& a = system.a;
    system.adjoint = std::make_shared<const Operator>(a.adjoint(op, "a"));
    const double added = std::pow(std::ldexp(damping, system.exponent), 2);
    const Block squares = op.allocate(Type::float64, {a.columns()});
    if (const sparse::Csr* columns = system.adjoint->as_sparse()) {
        dispatch(a.type, [&]<class T>() {
            run_pass(op, *columns, SumRows<T>{columns->values.data<T>(), true, added, squares.data<double>()});
        });
    } else if (const Block* dense = a.as_dense()) {
        square_columns(op, *dense, squares);
        evaluate(op, Expression(squares) + added, squares);
    } else {
        const Block probe = noise_like(op, a.type, {a.columns(), 1}, 0);
        const Block image = op.allocate(a.type, {a.rows(), 1});
        a.apply(op, probe, image);
        const double mean = std::pow(column_lengths(op, image)[0] / column_lengths(op, probe)[0], 2);
        fill(op, Coefficient::of(Type::float64, mean + added), squares);
    }
    const auto [smallest, largest] = total_of(op, a.columns(), FindExtremes{squares.data<double>()});
    require(std::isfinite(largest), "a has NaN or infinity, or with the damping has columns too long to square");
    system.column_units = op.allocate(Type::float64, squares.shape);
    evaluate(op, where(squares, Expression(1.0) / Expression(squares).then(Opcode::sqrt)), system.column_units);

    if (const sparse::Csr* rows = a.as_sparse(); rows != nullptr && system.is_uneven) {
        system.row_units = row_sizes(op, *rows);
        evaluate(op, where(system.row_units, Expression(1.0) / system.row_units), system.row_units);
    }

    // Scaling the columns would change which of many solutions is the shortest, and so is kept for when it is needed.
    if (system.preconditioner || largest <= 0x1p20 * smallest || (a.rows() < a.columns() && damping == 0)) return;
    const Block inverse = op.allocate(a.type, squares.shape);
    evaluate(op, where(squares, Expression(std::sqrt(largest) * std::sqrt(smallest)) / squares), inverse);
    system.preconditioner = by_diagonal(inverse);
}

Outcome solve_by_lsmr(Stream& stream, const Settings& settings, const System& system, const Sides& side) {
    return dispatch(system.a.type, [&]<class T>() { return Lsmr<T>(stream, settings, system).run(side); });
}

}  // namespace culvert::solver
