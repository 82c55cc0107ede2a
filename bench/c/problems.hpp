// The inputs of the numerical cases, and the checks of their results.
#pragma once

#include <numeric>

#include "measure.hpp"

/// The 5-point Laplacian of a square grid, as sorted compressed rows.
struct Laplacian {
    explicit Laplacian(int side) : size(side * side) {
        for (int i = 0; i < size; ++i) {
            for (const int j : {i - side, i % side > 0 ? i - 1 : -1, i, (i + 1) % side > 0 ? i + 1 : -1, i + side}) {
                if (j < 0 || j >= size) continue;
                columns.push_back(j);
                values.push_back(j == i ? 4 : -1);
            }
            offsets.push_back(static_cast<int32_t>(columns.size()));
        }
    }

    [[nodiscard]] std::vector<double> times(const std::vector<double>& x) const {
        std::vector<double> y(size);
        for (int i = 0; i < size; ++i) {
            for (int e = offsets[i]; e < offsets[i + 1]; ++e) y[i] += values[e] * x[columns[e]];
        }
        return y;
    }

    /// Fails unless x solves the system whose right-hand side is all ones.
    void check(const std::vector<double>& x) const {
        const double tolerance = 1e-13 * 8 * std::ranges::max(x);
        for (const double sum : times(x)) demand(std::fabs(sum - 1) < tolerance, "the solution is wrong");
    }

    /// Small whole numbers, so that a product with them is exact.
    [[nodiscard]] std::vector<double> operand() const {
        std::vector<double> x(size);
        for (int i = 0; i < size; ++i) x[i] = i % 7;
        return x;
    }

    int size;
    std::vector<int32_t> offsets{0};
    std::vector<int32_t> columns;
    std::vector<double> values;
};

/// The row-major product c = a b. A GPU's speed depends on the data, so every contender has these same values.
struct Product {
    explicit Product(int side) : n(side), a(n * n), b(a.size()), c(a.size()) {
        for (uint32_t i = 0; i < a.size(); ++i) {
            a[i] = static_cast<float>(i * 0x9e3779b1U >> 8) * 0x1p-24F;
            b[i] = static_cast<float>(i * 0x85ebca6bU >> 8) * 0x1p-24F;
        }
    }

    [[nodiscard]] size_t bytes() const { return c.size() * sizeof(float); }

    void check() const {
        for (int i = n - 1; i >= 0; i -= 97) {
            const int j = i * 31 % n;
            double sum = 0;
            for (int k = 0; k < n; ++k) sum += static_cast<double>(a[i * n + k]) * b[k * n + j];
            demand(std::fabs(c[i * n + j] - sum) < 2e-5 * sum, "the product is wrong");
        }
    }

    int n;
    std::vector<float> a;
    std::vector<float> b;
    std::vector<float> c;
};

inline constexpr int64_t lu_size = 8192;
inline constexpr int spmv_batch = 100;
inline constexpr int64_t random_count = int64_t{1} << 28;
inline constexpr int64_t random_checked = 1 << 16;

inline void check_uniform(const std::vector<float>& values) {
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
    demand(std::ranges::min(values) > 0 && std::ranges::max(values) <= 1 && std::fabs(mean - 0.5) < 0.01,
           "the numbers are not uniform");
}

inline constexpr int launch_items = 256;
inline constexpr int launch_batch = 1000;
inline constexpr int64_t formula_count = int64_t{1} << 28;

/// The steady nanoseconds of one launch, each of which adds 2 to the sums that `download` gives.
template <class Launch, class Wait, class Download>
double time_launches(Launch launch, Wait wait, Download download) {
    float expected = 0;
    const double time = steady([&] {
        for (int i = 0; i < launch_batch; ++i) launch();
        wait();
        expected += 2 * launch_batch;
    });
    const std::vector<float> sums = download();
    demand(std::ranges::count(sums, expected) == launch_items, "launch: the result is wrong");
    return time / launch_batch;
}

/// The median nanoseconds of one pass over memory, of which several are queued before each wait.
template <class Call, class Wait>
double per_formula(Call call, Wait wait) {
    constexpr int queued = 8;
    const auto work = [&] {
        for (int i = 0; i < queued; ++i) call();
        wait();
    };
    return steady(work) / queued;
}
