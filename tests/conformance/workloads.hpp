// One piece of work for each library that the cpu device runs on, for the tests of how those behave in a process.
#pragma once

#include "harness.hpp"

/// Has a context of its own on cpu. Each run returns the first status that is a failure, or VENDOR_ERROR for a wrong
/// answer, and leaves no object behind. Making one loads no library.
class Workloads {
public:
    using Run = culvert_status (Workloads::*)(int64_t) const;

    Workloads()
        : context_(get(culvert_context_open, get(culvert_device_find, "cpu"))),
          stream_(get(culvert_context_stream, context_)) {}
    Workloads(const Workloads&) = delete;
    Workloads& operator=(const Workloads&) = delete;
    ~Workloads() { culvert_discard(context_); }

    /// Culvert's own workers.
    culvert_status formula(int64_t n) const {
        Steps steps(stream_);
        const culvert_scalar x = culvert_on_device(steps.ones(CULVERT_FLOAT64, {n, n}));
        culvert_array y = nullptr;
        steps(culvert_kernel_map, "2 * x + log(x)", "x", &x, size_t{1}, nullptr, &y);
        return steps.expect(y, {n - 1, n - 1}, 2);
    }

    culvert_status gemm(int64_t n) const {
        Steps steps(stream_);
        culvert_array a = steps.ones(CULVERT_FLOAT64, {n, n});
        culvert_array c = nullptr;
        steps(culvert_blas_gemm, a, a, nullptr, &c);
        return steps.expect(c, {n - 1, n - 1}, static_cast<double>(n));
    }

    /// A matrix of ones has the eigenvalue n.
    culvert_status lapack(int64_t n) const {
        Steps steps(stream_);
        culvert_array values = nullptr;
        steps(culvert_solver_eigh_values, steps.ones(CULVERT_FLOAT64, {n, n}), nullptr, &values);
        return steps.expect(values, {n - 1}, static_cast<double>(n));
    }

    culvert_status convolution(int64_t n) const {
        Steps steps(stream_);
        culvert_array x = steps.ones(CULVERT_FLOAT32, {2, 16, n / 4, n / 4});
        culvert_array y = nullptr;
        steps(culvert_dnn_convolution, x, steps.ones(CULVERT_FLOAT32, {16, 16, 3, 3}), nullptr, nullptr, &y);
        return steps.expect(y, {1, 15, 0, 0}, 16 * 3 * 3);
    }

private:
    /// Calls in a scope of their own, of which none is made after one has failed.
    class Steps {
    public:
        explicit Steps(culvert_stream parent) : status_(culvert_context_open_scope(parent, &scope_)) {
            if (status_ == CULVERT_OK) status_ = culvert_context_stream(scope_, &stream_);
        }
        Steps(const Steps&) = delete;
        Steps& operator=(const Steps&) = delete;
        ~Steps() { culvert_discard(scope_); }

        void operator()(auto function, auto... arguments) {
            if (status_ == CULVERT_OK) status_ = function(stream_, arguments...);
        }

        culvert_array ones(culvert_type type, const Extents& shape) {
            culvert_array made = nullptr;
            (*this)(culvert_array_create, type, shape.data(), shape.size(), nullptr, &made);
            (*this)(culvert_array_fill, culvert_real(1), made);
            return made;
        }

        culvert_status expect(culvert_array array, const Extents& index, double value) {
            culvert_scalar found{};
            (*this)(culvert_array_get, array, index.data(), index.size(), &found);
            const bool right = std::abs(found.real - value) < 1e-6 * value;
            return status_ == CULVERT_OK && !right ? CULVERT_VENDOR_ERROR : status_;
        }

    private:
        culvert_context scope_ = nullptr;
        culvert_stream stream_ = nullptr;
        culvert_status status_;
    };

    culvert_context context_;
    culvert_stream stream_;
};

inline constexpr std::array<Workloads::Run, 4> every_workload{&Workloads::formula, &Workloads::gemm, &Workloads::lapack,
                                                              &Workloads::convolution};
