#include "solver/scaling.hpp"

#include "base/vectorised.hpp"
#include "compute/elementwise.hpp"
#include "compute/job.hpp"
#include "solver/scaling_jobs.hpp"

namespace culvert::solver {

// A piece of a column at a time, in vectors unless an exponent is extreme.
template <class T>
void run_items(const Rescale<T> job, int64_t begin, int64_t end) {
    constexpr int64_t piece = 256;
    for (int64_t count = 0; begin < end; begin += count) {
        const int64_t j = begin / job.rows;
        const int64_t first = begin - j * job.rows;
        count = std::min({piece, job.rows - first, end - begin});
        vectorised<!is_complex_v<T>>([=] {
            std::array<int, piece> exponents;  // NOLINT(*-member-init)
            std::fill_n(exponents.begin(), count, 0);
            for (const auto& [grid, sign] : {std::pair(job.first, 1), std::pair(job.second, job.sign)}) {
                const int fixed = sign * job.whole(grid(first, j));
                for (int64_t i = 0; i < count; ++i)
                    exponents[i] += grid.down == 0 ? fixed : sign * job.whole(grid(first + i, j));
            }
            int most = 0;
            for (int64_t i = 0; i < count; ++i) most = std::max(most, std::abs(exponents[i]));
            std::array<T, piece> values;  // NOLINT(*-member-init)
            for (int64_t i = 0; i < count; ++i) {
                const T x = job.source(first + i, j);
                values[i] = most < 1023 ? times_ordinary_power(x, exponents[i]) : times_power(x, exponents[i]);
            }
            for (int64_t i = 0; i < count; ++i) job.target.set(first + i, j, values[i]);
        });
    }
}

namespace {

template <class F>
Lines mapped(Lines lines, F function) {
    parallel_ranges(std::ssize(lines), 65536, [&](int64_t begin, int64_t end) {
        std::transform(lines.begin() + begin, lines.begin() + end, lines.begin() + begin, function);
    });
    return lines;
}

}  // namespace

Lines balancing(Lines sizes) {
    return mapped(std::move(sizes), [](double size) { return balancing_exponent(size, Type::float64); });
}

Lines balancing_roots(Lines diagonal) {
    return mapped(std::move(diagonal),
                  [](double entry) { return balancing_exponent(std::sqrt(std::fabs(entry)), Type::float64); });
}

Lines powers_of_two(Lines exponents) {
    return mapped(std::move(exponents), [](double exponent) { return times_power(1.0, static_cast<int>(exponent)); });
}

double spread(const Lines& exponents) {
    const auto [least, most] = std::ranges::minmax(exponents);
    return most - least;
}

double spread_of_sizes(const Lines& sizes) {
    const double most = std::ranges::max(sizes);
    double least = most;
    for (const double size : sizes) least = size > 0 ? std::min(least, size) : least;
    return most > 0 ? std::log2(most) - std::log2(least) : 0;
}

void rescale(Operation& op, const View& source, const View& first, const View& second, const View& target, int sign) {
    const bool by_rows =
        target.rows() == 1 || (target.columns() > 1 && std::abs(target.strides[1]) < std::abs(target.strides[0]));
    const auto grid = [&]<class T>(const View& view) {
        const View matrix = view.rank() == 1 ? view.expand(0) : view;
        const auto step = [&](int axis) { return matrix.shape[axis] > 1 ? matrix.strides[axis] : 0; };
        return Grid<T>{matrix.data<T>(), step(by_rows ? 1 : 0), step(by_rows ? 0 : 1), matrix.conjugated};
    };
    dispatch(source.type, [&]<class T>() {
        run_job(op, target.size(),
                Rescale<T>{grid.template operator()<T>(source), grid.template operator()<double>(first),
                           grid.template operator()<double>(second), grid.template operator()<T>(target),
                           target.shape[by_rows ? 1 : 0], sign});
    });
}

Block column_shifts(Operation& op, const View& a, const View& row_exponents, double lowest, double highest) {
    Block shifts = op.allocate(Type::float64, {a.columns()});
    reduce(op, Reducer::maximum, abs(a).then(Opcode::log2) + row_exponents.expand(1), shifts);
    evaluate(op, maximum(shifts, lowest).then(Opcode::minimum, highest) - shifts, shifts);
    return shifts;
}

}  // namespace culvert::solver
