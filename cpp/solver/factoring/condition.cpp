#include "solver/factoring/condition.hpp"

#include <cmath>

#include "blas/level2.hpp"
#include "compute/elementwise.hpp"
#include "compute/job.hpp"
#include "solver/factoring/check_jobs.hpp"

namespace culvert::solver {
namespace {

constexpr int most_steps = 4;

// In epsilons. Rounding can lift the reciprocal condition of an exactly singular matrix about this high.
constexpr double doubtful_condition = 1024;

// In epsilons. No method has a backward error much below this.
constexpr double least_error = 4;

// Factors that are not stable still serve if each step of refinement gains this much.
constexpr double least_gain = 64;

// The probes' part along any one direction is seldom under its inverse.
constexpr double luck = 8;

// Whether refinement brings an error, in epsilons, down to rounding, if each step leaves a share of it.
bool can_mend(double error, double share, const Examined& matrix) {
    return least_gain * share <= 1 && error * std::pow(share, matrix.refinement_steps) <= rounding_level(1);
}

template <class T>
double one_norm(std::span<const T> x) {
    double sum = 0;
    for (const T& value : x) sum += magnitude(value);
    return sum;
}

template <class T>
HostVector<T> signs(std::span<const T> x) {
    HostVector<T> result(x.size());
    std::ranges::transform(x, result.begin(), [](T v) { return v == T{} ? convert<T>(1) : v / magnitude(v); });
    return result;
}

template <class T>
class Examiner {
public:
    /// With no problem, it can only estimate.
    Examiner(Operation& op, Problem* problem, const Factors& factors, const Examined& matrix)
        : op_(op),
          problem_(problem),
          factors_(factors),
          matrix_(matrix),
          rows_(matrix.shape[0]),
          columns_(matrix.shape[1]) {}

    Examination run() {
        const double inverse_norm = estimate_inverse_norm();
        const bool is_last_resort = matrix_.method == CULVERT_METHOD_QR;
        if (!std::isfinite(inverse_norm)) return {is_last_resort ? Verdict::singular : Verdict::unstable, 0};
        const double reciprocal = 1 / matrix_.one_norm / inverse_norm;
        const double epsilons = reciprocal / epsilon_v<T>;
        const bool mendable = can_mend(error_, error_ / epsilons, matrix_);
        if (!(error_ <= rounding_level(rows_)) && !mendable) return {Verdict::unstable, reciprocal};
        if (epsilons < 1 && !is_regular_in_two_norm(epsilons)) return {Verdict::singular, reciprocal};
        if (epsilons > doubtful_condition + 4 * error_ || recovers_weakest()) return {Verdict::sound, reciprocal};
        return {error_ > least_error ? Verdict::unstable : Verdict::singular, reciprocal};
    }

    double reciprocal_condition() { return 1 / matrix_.one_norm / estimate_inverse_norm(); }

private:
    // The columns of `sides` lie one after another, and so do those of the result.
    Block solve(const HostVector<T>& sides, bool adjoint) {
        const int64_t height = adjoint ? columns_ : rows_;
        const int64_t count = std::ssize(sides) / height;
        const Block b = to_device(op_, sides);
        Block x = op_.allocate(b.type, {adjoint ? rows_ : columns_, count}, Layout::column_major);
        factors_.solve(op_, b.matrix_at(0, height, count, height), x, adjoint);
        return x;
    }

    HostVector<T> apply(const HostVector<T>& side, bool adjoint) {
        return to_host<T>(op_, solve(side, adjoint).transpose());
    }

    // The search starts from all ones. Noise rides along, for matrices whose inverse cancels those, and its residual
    // gives the backward error.
    double estimate_inverse_norm() {
        HostVector<T> probe(2 * rows_, convert<T>(1));
        for (int64_t i = 0; i < rows_; ++i) probe[rows_ + i] = convert<T>(noise(i));
        const Block images = solve(probe, false);
        HostVector<T> image = to_host<T>(op_, images.transpose());
        const std::span<const T> noisy = std::span(probe).last(rows_);
        const std::span<const T> noisy_image = std::span(image).last(columns_);
        const double from_noise = one_norm(noisy_image) / one_norm(noisy);
        if (!std::isfinite(from_noise)) return from_noise;
        if (problem_ != nullptr && matrix_.method != CULVERT_METHOD_QR)
            measure_error(noisy, images.slice(1, 1, 2), one_norm(noisy_image));

        double best = one_norm<T>(std::span(image).first(columns_)) / static_cast<double>(rows_);
        image.erase(image.begin() + (best < from_noise ? 0 : columns_),
                    image.begin() + (best < from_noise ? 1 : 2) * columns_);
        best = larger(best, from_noise);
        HostVector<T> direction;
        HostVector<T> gradient;
        for (int step = 0; step < most_steps && std::isfinite(best); ++step) {
            HostVector<T> next = signs<T>(image);
            if (next == direction) break;
            direction = std::move(next);
            gradient = apply(direction, true);
            const auto steepest = std::ranges::max_element(gradient, {}, [](T v) { return magnitude(v); });
            if (step > 0 && magnitude(*steepest) <= 1.01 * best) break;
            probe.assign(rows_, T{});
            probe[steepest - gradient.begin()] = convert<T>(1);
            HostVector<T> column = apply(probe, false);
            const double found = one_norm<T>(column);
            if (found <= best) break;
            best = found;
            image = std::move(column);
        }
        weakest_ = std::move(rows_ < columns_ ? gradient : image);
        return best;
    }

    void measure_error(std::span<const T> b, const View& y, double length) {
        const Block r = to_device(op_, b);
        problem_->subtract_product(y, r.expand(1), Rounding::each_term);
        error_ = reduce_to_host(op_, Reducer::sum, abs(r) / (matrix_.one_norm * length * epsilon_v<T>), Type::float64);
    }

    // A full row or column can make the 1-norm's condition n times the 2-norm's. This estimates the second by power
    // iterations, which come out low, so it asks for a margin.
    bool is_regular_in_two_norm(double epsilons) {
        constexpr double margin = 16;
        if (rows_ != columns_ || epsilons * static_cast<double>(rows_) < margin) return false;
        const auto normalise = [](HostVector<T>& x) {
            const double size = one_norm<T>(x);
            double squares = 0;
            for (const T& value : x) squares += square(wide(value) / size);
            const double length = size * std::sqrt(squares);
            for (T& value : x) value = convert<T>(wide(value) / length);
            return length;
        };
        HostVector<T> x = weakest_;
        normalise(x);
        x = apply(x, true);
        const double inverse_norm = normalise(x);
        double norm = 1;
        x.assign(rows_, convert<T>(1));
        normalise(x);
        for (int step = 0; step < most_steps; ++step) {
            const Block product = op_.allocate(type_of<T>(), {rows_});
            clear(op_, product);
            problem_->subtract_product(to_device(op_, std::as_const(x)).expand(1), product.expand(1),
                                       Rounding::each_term);
            x = to_host<T>(op_, product);
            norm = std::max(norm, normalise(x));
        }
        return margin * epsilon_v<T> * norm * inverse_norm < 1;
    }

    // Whether the factors find the weakest direction z again from A z, computed exactly. If A is singular they cannot,
    // however rounding has treated their pivots, because z is then a null vector.
    bool recovers_weakest() {
        const bool wide = rows_ < columns_;
        const Block z = to_device(op_, std::as_const(weakest_));
        const Block negated = op_.allocate(z.type, {std::max(rows_, columns_), 1}, Layout::column_major);
        const Block found = op_.allocate(z.type, {z.size(), 1}, Layout::column_major);
        clear(op_, negated);
        problem_->subtract_product(z.expand(1), negated, Rounding::once);
        factors_.solve(op_, negated, found, wide);
        const Expression lost = abs(Expression(z.expand(1)) + found) / one_norm<T>(weakest_);
        return reduce_to_host(op_, Reducer::sum, lost, Type::float64) < 0.5;
    }

    Operation& op_;
    Problem* problem_;
    const Factors& factors_;
    const Examined& matrix_;
    int64_t rows_;
    int64_t columns_;
    double error_ = 0;       // The backward error of one solve, in epsilons. QR's is always small.
    HostVector<T> weakest_;  // About the vector that the matrix, or the adjoint of a wide one, shrinks most.
};

}  // namespace

Examination examine(Operation& op, Problem& problem, const Factors& factors, const Examined& matrix) {
    return dispatch(matrix.type, [&]<class T>() { return Examiner<T>(op, &problem, factors, matrix).run(); });
}

double estimate_reciprocal_condition(Operation& op, const Factors& factors, const Examined& matrix) {
    return dispatch(matrix.type,
                    [&]<class T>() { return Examiner<T>(op, nullptr, factors, matrix).reciprocal_condition(); });
}

// If the matrix nearly annuls some direction, noise has a part along it that is seldom under an eighth, and less than
// once in a thousand for all the probes. That part must show in the solutions or in their residuals. The rounding of a
// singular matrix's factors is a thirtieth of what is allowed for, which the probes would all have to miss as well.
std::optional<double> vouch_for(Operation& op, const View& a, const Factors& factors, culvert_method method) {
    const Block all = op.allocate(a.type, {a.columns(), probe_count, 3}, Layout::column_major);
    const View z = all.index(2, 0);
    const View r = all.index(2, 1);
    const View y = all.index(2, 2);
    const bool has_residuals = method != CULVERT_METHOD_QR;
    dispatch(a.type, [&]<class T>() {
        run_job(op, z.size(), MakeProbes<T>{a.data<T>(), a.size(), z.data<T>(), r.data<T>()});
        factors.magnify(op, z, y);
        if (has_residuals) blas::subtract_product(op, a, y, r);
        run_job(op, std::max(a.size(), y.size()),
                MeasureProbes<T>{a.data<T>(), a.size(), y.data<T>(), has_residuals ? r.data<T>() : nullptr, y.size(),
                                 op.mailbox(Type::uint8).data<ProbeSizes>()});
    });
    const auto [terms, residuals] = op.collect().as<ProbeSizes>();
    const bool is_plain = terms > 0 && luck * (residuals + 32 * epsilon(a.type) * terms) < 1;
    return is_plain ? std::optional(1 / (luck * terms)) : std::nullopt;
}

// These residuals are exact, so they need no allowance for the rounding of the factors.
std::optional<double> vouch_for(const ProbeSizes& probes, const Examined& matrix) {
    const auto [terms, residuals] = probes;
    const bool is_plain = terms > 0 && luck * (residuals + 2 * epsilon(matrix.type) * terms) < 1;
    return is_plain && !are_unstable(probes, matrix) ? std::optional(1 / (luck * terms)) : std::nullopt;
}

// The residuals also show about what each step of refinement leaves.
bool are_unstable(const ProbeSizes& probes, const Examined& matrix) {
    const double error = probes.residuals / (epsilon(matrix.type) * probes.terms);
    const double share = probes.residuals / std::sqrt(static_cast<double>(probe_count * matrix.shape[0]));
    return !(error <= rounding_level(matrix.shape[0])) && !can_mend(error, least_gain * share, matrix);
}

}  // namespace culvert::solver
