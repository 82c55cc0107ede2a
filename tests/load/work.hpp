// What the threads of a load test are made of. A wrong result throws, which ends its thread and fails the test.
#pragma once

#include <source_location>
#include <thread>

#include "harness.hpp"

using Doubles = std::vector<double>;

inline void require_near(double actual, double expected, std::source_location where = std::source_location::current()) {
    if (std::abs(actual - expected) <= 1e-9 * std::abs(expected)) return;
    throw std::runtime_error(testing::PrintToString(actual) + " is not " + testing::PrintToString(expected) + " at " +
                             where.file_name() + ":" + std::to_string(where.line()));
}

/// Calls work(index) on so many new threads, and waits for them.
inline void on_threads(int count, const std::function<void(int)>& work) {
    std::vector<std::jthread> threads;
    for (int index = 0; index < count; ++index) {
        threads.emplace_back([&work, index] {
            try {
                work(index);
            } catch (const std::exception& failure) {
                ADD_FAILURE() << "thread " << index << ": " << failure.what();
            }
        });
    }
}

/// A context or a scope. What is made through it may be forgotten, since closing it closes all that.
class Owner {
public:
    explicit Owner(culvert_device device) : context(get(culvert_context_open, device)) {}
    explicit Owner(culvert_stream parent) : context(get(culvert_context_open_scope, parent)) {}
    Owner(const Owner&) = delete;
    Owner& operator=(const Owner&) = delete;
    ~Owner() { culvert_discard(context); }

    [[nodiscard]] culvert_array filled(double value, const Extents& shape, culvert_type type = CULVERT_FLOAT64,
                                       culvert_options options = nullptr) const {
        culvert_array array = get(culvert_array_create, stream, type, shape.data(), shape.size(), options);
        ok(culvert_array_fill(stream, culvert_real(value), array));
        return array;
    }

    [[nodiscard]] culvert_array upload(const Doubles& values, const Extents& shape) const {
        culvert_array array = get(culvert_array_create, stream, CULVERT_FLOAT64, shape.data(), shape.size(), nullptr);
        ok(culvert_array_upload(stream, CULVERT_FLOAT64, values.data(), values.size() * sizeof(double), array));
        return array;
    }

    [[nodiscard]] double sum(culvert_array x, const char* formula = "x") const {
        const culvert_scalar bound = culvert_on_device(x);
        return get(culvert_kernel_total, stream, CULVERT_REDUCTION_SUM, formula, "x", &bound, 1, nullptr).real;
    }

    /// With A = J + k·I, where J is all ones, A·J is n + k everywhere, and solving for that gives J again.
    void multiply_and_solve(int64_t n, double k) const {
        Doubles values(n * n, 1);
        for (int64_t i = 0; i < n; ++i) values[i * n + i] += k;
        culvert_array a = upload(values, {n, n});
        culvert_array b = get(culvert_blas_gemm, stream, a, filled(1, {n, n}), nullptr);
        require_near(sum(b), n * n * (n + k));
        culvert_factorization lu = get(culvert_solver_factor_dense, stream, a, CULVERT_METHOD_LU, nullptr);
        require_near(sum(get(culvert_solver_solve, stream, lu, b, nullptr), "1 + abs(x - 1)"), n * n);
    }

    culvert_context context;
    culvert_stream stream = get(culvert_context_stream, context);
};
