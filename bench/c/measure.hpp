// What the native contenders share.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

inline void demand(bool holds, const std::string& what) {
    if (!holds) throw std::runtime_error(what);
}

/// The median nanoseconds of some runs of `work`. `check` follows each, untimed.
template <class Work, class Check>
double median(int runs, Work work, Check check) {
    std::vector<double> times;
    for (int run = 0; run < runs; ++run) {
        const auto start = std::chrono::steady_clock::now();
        work();
        times.push_back(std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count());
        check();
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

inline void print_row(const std::string& name, const char* contender, double nanoseconds) {
    std::printf("%s\t%s\t%.1f\n", name.c_str(), contender, nanoseconds);
}

/// The number after a case's slash.
inline int size_in(const std::string& name) { return std::stoi(name.substr(name.find('/') + 1)); }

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

    /// Fails unless x solves the system whose right-hand side is all ones.
    void check(const std::vector<double>& x) const {
        const double tolerance = 1e-13 * 8 * std::ranges::max(x);
        for (int i = 0; i < size; ++i) {
            double residual = 1;
            for (int e = offsets[i]; e < offsets[i + 1]; ++e) residual -= values[e] * x[columns[e]];
            demand(std::fabs(residual) < tolerance, "the solution is wrong");
        }
    }

    int size;
    std::vector<int32_t> offsets{0};
    std::vector<int32_t> columns;
    std::vector<double> values;
};

/// Calls run(case, file), and turns a failure into a message and an exit status.
template <class F>
int run_contender(int argc, char** argv, F run) noexcept {
    try {
        demand(argc == 3, "usage: CONTENDER CASE FILE");
        run(std::string(argv[1]), std::string(argv[2]));
        return 0;
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "%s: %s\n", argv[0], failure.what());
        return 1;
    }
}
