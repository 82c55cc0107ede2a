#include "solver/condition.hpp"

#include <cmath>

#include "core/transfer.hpp"

namespace culvert::solver {
namespace {

constexpr int most_steps = 4;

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
double estimate(Operation& op, const Factors& factors, int64_t rows, int64_t columns) {
    // The columns of `sides` lie one after another, and so do those of the result.
    const auto apply = [&](const HostVector<T>& sides, bool adjoint) {
        const int64_t height = adjoint ? columns : rows;
        const int64_t count = std::ssize(sides) / height;
        const Block b = to_device(op, sides);
        const Block x = op.allocate(b.type, {adjoint ? rows : columns, count}, Layout::column_major);
        factors.solve(op, b.matrix_at(0, height, count, height), x, adjoint);
        return to_host<T>(op, x.transpose());
    };

    // The search starts from all ones. An alternating ramp rides along, for matrices whose inverse cancels those.
    HostVector<T> probe(2 * rows, convert<T>(1));
    for (int64_t i = 0; i < rows; ++i) {
        probe[rows + i] = convert<T>((i % 2 == 0 ? 1 : -1) * (1 + static_cast<double>(i) / static_cast<double>(rows)));
    }
    HostVector<T> image = apply(probe, false);
    const double from_ramp = one_norm<T>(std::span(image).last(columns)) / one_norm<T>(std::span(probe).last(rows));
    image.resize(columns);
    double best = one_norm<T>(image) / static_cast<double>(rows);

    HostVector<T> direction;
    for (int step = 0; step < most_steps && std::isfinite(best); ++step) {
        HostVector<T> next = signs<T>(image);
        if (next == direction) break;
        direction = std::move(next);
        const HostVector<T> gradient = apply(direction, true);
        const auto steepest = std::ranges::max_element(gradient, {}, [](T v) { return magnitude(v); });
        if (step > 0 && magnitude(*steepest) <= 1.01 * best) break;
        probe.assign(rows, T{});
        probe[steepest - gradient.begin()] = convert<T>(1);
        image = apply(probe, false);
        const double found = one_norm<T>(image);
        if (found <= best) break;
        best = found;
    }
    return larger(best, from_ramp);
}

}  // namespace

double estimate_inverse_norm(Operation& op, const Factors& factors, Type type, const Shape& shape) {
    return dispatch(type, [&]<class T>() { return estimate<T>(op, factors, shape[0], shape[1]); });
}

}  // namespace culvert::solver
