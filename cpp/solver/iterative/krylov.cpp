#include "solver/iterative/krylov.hpp"

#include "blas/backend.hpp"
#include "compute/elementwise.hpp"
#include "compute/job.hpp"
#include "solver/iterative/minres_jobs.hpp"

namespace culvert::solver {
namespace {

template <class T>
class Method : public Krylov {
public:
    using Krylov::Krylov;

protected:
    void start(Operation& op, double length, double goal) const {
        // Past the ceiling, rounding alone would keep the residual above where it started.
        const Recurrence<T> state{.pace = {length, 0, Halt::none},
                                  .goal = goal,
                                  .ceiling = length / epsilon_v<T> / epsilon_v<T>,
                                  .rho = convert<Wide<T>>(length * length)};
        upload(op, {&state, sizeof state}, state_.slice(0, 0, sizeof state));
    }

    [[nodiscard]] KrylovJob<T> job() const { return {state_.data<Recurrence<T>>()}; }
    [[nodiscard]] T* at(int64_t index) const { return vectors_.data<T>() + index * vectors_.strides[1]; }

    void run(Operation& op, const auto& step) const { run_job(op, vectors_.rows(), step); }

    [[nodiscard]] bool substitutes() const { return preconditioner_ != nullptr && !diagonal_.owner; }
    [[nodiscard]] Jacobi<T> jacobi() const { return {diagonal_.owner ? diagonal_.data<T>() : nullptr}; }

    /// Applies a preconditioner that no job can apply in passing.
    void substitute(Operation& op, int64_t from, int64_t to) const {
        if (preconditioner_ != nullptr && substitutes()) preconditioner_->apply(op, columns(from), columns(to));
    }

    Multiplied<T> multiplied(Operation& op, int64_t from, int64_t to) const {
        if (multiplies_in_passing()) return {a_.as_sparse()->template as_rows<T>(), at(from), at(to)};
        a_.apply(op, columns(from), columns(to));
        return {{}, at(from), at(to)};
    }
};

template <class T>
class Cg final : public Method<T> {
public:
    Cg(Operation& op, const WeightedSystem& system)
        : Method<T>(op, system, count), weights_(system.weights_or_null<T>()) {}

    void begin(Operation& op, double length, double goal) override {
        this->start(op, length, goal);
        clear(op, this->vectors_.slice(1, p, d + 1));
        weigh_direction(op);
    }

    void step(Operation& op, int64_t /*number*/) override {
        const bool apart = this->substitutes();
        this->run(op, CgDirection<T>{job(), this->jacobi(), at(apart ? z : r), at(p), at(d)});
        this->run(op, CgCurvature<T>{job(), this->multiplied(op, p, q)});
        this->run(op, CgResidual<T>{job(), at(q), at(r), this->jacobi(), apart ? nullptr : at(r), weights_});
        if (apart) weigh_direction(op);
    }

    void add_correction(Operation& op, int64_t /*steps*/, const View& x) override {
        const View alpha{this->state_.buffer, offsetof(Recurrence<T>, alpha), type_of<Wide<T>>()};
        evaluate(op, Expression(alpha).then(Opcode::weigh, this->vector(p)) + this->vector(d) + x, x);
    }

private:
    enum : uint8_t { r, p, d, q, z, count };
    using Method<T>::at, Method<T>::job;

    void weigh_direction(Operation& op) const {
        this->substitute(op, r, z);
        this->run(op, CgResidual<T>{job(), nullptr, at(r), this->jacobi(), at(this->substitutes() ? z : r), weights_});
    }

    const Real<T>* weights_;
};

// Each recurrence has a pair of vectors, which take turns as its last.
template <class T>
class Minres final : public Method<T> {
public:
    Minres(Operation& op, const WeightedSystem& system)
        : Method<T>(op, system, system.preconditioner ? z + 2 : z),
          weights_(system.weights_or_null<T>()),
          scalars_(op.allocate(Type::uint8, {sizeof(MinresScalars)})) {}

    void declare(Operation& op) const override {
        Krylov::declare(op);
        op.write(scalars_, "the method's scalars");
    }

    void begin(Operation& op, double length, double goal) override {
        this->start(op, length, goal);
        clear(op, scalars_);
        clear(op, this->vectors_.slice(1, d, v + 2));
        copy(op, this->vector(r), this->vector(v));
        extend(op, nullptr, 0);
    }

    void step(Operation& op, int64_t number) override {
        const int64_t now = number % 2;
        const int64_t next = 1 - now;
        this->run(op, MinresProduct<T>{job(), this->multiplied(op, image(now), q)});
        extend(op, at(q), next);
        this->run(op, MinresUpdate<T>{job(), at(image(now)), at(v + next), at(w + now), at(w + next), at(d), at(r),
                                      weights_});
    }

    void add_correction(Operation& op, int64_t /*steps*/, const View& x) override {
        evaluate(op, Expression(x) + this->vector(d), x);
    }

private:
    enum : uint8_t { r, q, d, w, v = w + 2, z = v + 2 };
    using Method<T>::at;

    [[nodiscard]] MinresJob<T> job() const { return {Method<T>::job(), scalars_.data<MinresScalars>()}; }
    [[nodiscard]] int64_t image(int64_t turn) const { return (this->preconditioner_ != nullptr ? z : v) + turn; }

    // Makes the next Lanczos vector, unless it is the first, and then its image and its length.
    void extend(Operation& op, const T* product, int64_t turn) const {
        MinresLanczos<T> lanczos{job(), product, at(v + 1 - turn), at(v + turn), this->jacobi(), nullptr};
        if (this->substitutes() && product != nullptr) this->run(op, lanczos);
        if (this->substitutes()) lanczos.q = nullptr;
        this->substitute(op, v + turn, image(turn));
        lanczos.z = at(image(turn));
        this->run(op, lanczos);
    }

    const Real<T>* weights_;
    Block scalars_;
};

template <class T>
class Bicgstab final : public Method<T> {
public:
    Bicgstab(Operation& op, const WeightedSystem& system)
        : Method<T>(op, system, system.preconditioner ? count : p_image) {}

    void begin(Operation& op, double length, double goal) override {
        this->start(op, length, goal);
        clear(op, this->vectors_.slice(1, p, d + 1));
        copy(op, this->vector(r), this->vector(shadow));
    }

    void step(Operation& op, int64_t /*number*/) override {
        const bool plain = this->preconditioner_ == nullptr;
        const int64_t first = plain ? p : p_image;
        const int64_t second = plain ? r : r_image;
        this->run(op, BicgDirection<T>{job(), at(r), at(v), at(p), this->jacobi(), at(first)});
        this->substitute(op, p, first);
        this->run(op, BicgAlpha<T>{job(), this->multiplied(op, first, v), at(shadow)});
        this->run(op, BicgHalfStep<T>{job(), at(v), at(r), this->jacobi(), at(second)});
        this->substitute(op, r, second);
        this->run(op, BicgOmega<T>{job(), this->multiplied(op, second, t), at(r)});
        this->run(op, BicgUpdate<T>{job(), at(first), at(second), at(t), at(shadow), at(d), at(r)});
    }

    void add_correction(Operation& op, int64_t /*steps*/, const View& x) override {
        evaluate(op, Expression(x) + this->vector(d), x);
    }

private:
    enum : uint8_t { r, p, v, d, t, shadow, p_image, r_image, count };
    using Method<T>::at, Method<T>::job;
};

// The basis starts where the residual does, and two spare vectors follow it. The flexible form then has the image of
// each basis vector under the preconditioner.
template <class T>
class Gmres final : public Method<T> {
public:
    Gmres(Operation& op, const WeightedSystem& system, int64_t restart, bool is_flexible)
        : Method<T>(op, system, (is_flexible ? 2 : 1) * restart + 3),
          restart_(restart),
          is_flexible_(is_flexible),
          small_(op.allocate(system.a.type, {restart + 1, restart + count}, Layout::column_major)) {}

    void declare(Operation& op) const override {
        Krylov::declare(op);
        op.write(small_, "the basis");
    }

    [[nodiscard]] int64_t longest_cycle() const override { return restart_; }
    [[nodiscard]] int64_t burst(const Operation& op, double left) const override {
        return std::min<int64_t>(Krylov::burst(op, left), 4);
    }

    void begin(Operation& op, double length, double goal) override {
        this->start(op, length, goal);
        evaluate(op, Expression(this->vector(0)) / length, this->vector(0));
        fill(op, Coefficient::of(small_.type, length), list(g, 1));
    }

    // Classical Gram-Schmidt, twice: as sound as the modified form, in four passes over the basis in place of 2j.
    void step(Operation& op, int64_t j) override {
        const View w = this->vector(j + 1);
        this->a_.apply(op, this->columns(preconditioned(op, j, restart_ + (is_flexible_ ? 3 + j : 2))),
                       this->columns(j + 1));
        const View basis = this->vectors_.slice(1, 0, j + 1);
        const View column = list(count + j, j + 1);
        for (const View& weights : {column, list(correction, j + 1)}) {
            multiply(op, 1, basis.adjoint(), w, 0, weights);
            multiply(op, -1, basis, weights, 1, w);
        }
        const auto data = [&](int64_t index) { return list(index, 1).template data<T>(); };
        this->run(op, GmresColumn<T>{this->job(), w.data<T>(), column.data<T>(), data(correction), data(cosines),
                                     data(sines), data(g)});
        if (j + 1 < restart_) this->run(op, GmresNormalise<T>{this->job(), w.data<T>()});
    }

    void add_correction(Operation& op, int64_t steps, const View& x) override {
        if (steps == 0) return;
        const View triangle = small_.slice(0, 0, steps).slice(1, count, count + steps);
        op.backend<blas::Routines>().trsm({blas::Side::left, blas::Triangle::upper, blas::Transpose::none}, triangle,
                                          list(g, steps));
        const int64_t first = is_flexible_ ? restart_ + 3 : 0;
        const int64_t sum = restart_ + 1;
        multiply(op, 1, this->vectors_.slice(1, first, first + steps), list(g, steps), 0, this->vector(sum));
        evaluate(op, Expression(x) + this->vector(is_flexible_ ? sum : preconditioned(op, sum, sum + 1)), x);
    }

private:
    // The first columns of the small matrix. Those of R follow.
    enum : uint8_t { correction, cosines, sines, g, count };

    [[nodiscard]] View list(int64_t index, int64_t length) const { return small_.index(1, index).slice(0, 0, length); }

    // Returns which vector holds the image.
    int64_t preconditioned(Operation& op, int64_t from, int64_t to) const {
        if (this->preconditioner_ == nullptr) return from;
        this->preconditioner_->apply(op, this->columns(from), this->columns(to));
        return to;
    }

    static void multiply(Operation& op, double alpha, const View& a, const View& x, double beta, const View& y) {
        op.backend<blas::Routines>().gemv(Coefficient::of(a.type, alpha), a, x, Coefficient::of(a.type, beta), y);
    }

    int64_t restart_;
    bool is_flexible_;
    Block small_;
};

}  // namespace

Krylov::Krylov(Operation& op, const WeightedSystem& system, int64_t vectors)
    : a_(system.a), sides_(std::ssize(system.b_exponents)), preconditioner_(system.preconditioner.get()) {
    const int64_t length = a_.rows() * sides_;
    op.budget().require(static_cast<double>(vectors) * static_cast<double>(length * size_of(a_.type)), "the method's ",
                        vectors * sides_, " vectors");
    const Block rows = op.allocate(a_.type, {vectors, length}, Layout::pitched);
    vectors_ = {rows.transpose(), rows.owner};
    state_ = op.allocate(Type::uint8, {sizeof(Recurrence<Complex<double>>)});
    if (const Block* diagonal = preconditioner_ != nullptr ? preconditioner_->diagonal() : nullptr)
        diagonal_ = sides_ == 1 ? *diagonal : clone(op, diagonal->expand(1).repeated({a_.rows(), sides_}));
}

void Krylov::declare(Operation& op) const {
    a_.declare(op, "a");
    if (preconditioner_ != nullptr) preconditioner_->declare(op);
    if (diagonal_.owner) op.read(diagonal_, "preconditioner");
    op.write(vectors_, "the method's vectors");
    op.write(state_, "the method's state");
}

// A look costs the host nothing. Only the method's own jobs stop after a halt, and all other work would run on.
int64_t Krylov::burst(const Operation& op, double left) const {
    if (op.device().is_host() || a_.calls_back() || (preconditioner_ != nullptr && preconditioner_->traits.is_slow))
        return 1;
    if (multiplies_in_passing() && (preconditioner_ == nullptr || diagonal_.owner)) return 32;
    return static_cast<int64_t>(std::clamp(0.7 * left, 1.0, 32.0));
}

Headway Krylov::pace(Operation& op) const {
    Headway pace{};
    download(op, state_.slice(0, 0, sizeof pace), {&pace, sizeof pace});
    return pace;
}

std::unique_ptr<Krylov> make_krylov(Operation& op, culvert_iteration method, const WeightedSystem& system,
                                    int64_t restart) {
    const Approximation* preconditioner = system.preconditioner.get();
    const bool is_flexible =
        preconditioner != nullptr && (method == CULVERT_ITERATION_FGMRES || !preconditioner->traits.is_linear);
    return dispatch(system.a.type, [&]<class T>() -> std::unique_ptr<Krylov> {
        if (method == CULVERT_ITERATION_CG) return std::make_unique<Cg<T>>(op, system);
        if (method == CULVERT_ITERATION_MINRES) return std::make_unique<Minres<T>>(op, system);
        if (method == CULVERT_ITERATION_BICGSTAB) return std::make_unique<Bicgstab<T>>(op, system);
        return std::make_unique<Gmres<T>>(op, system, std::min(restart, system.a.rows()), is_flexible);
    });
}

}  // namespace culvert::solver
