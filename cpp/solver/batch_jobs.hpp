// The jobs around a batch of small solves.
#pragma once

#include "core/job_parts.hpp"

namespace culvert::solver {

inline constexpr const char* batch_jobs = "solver/batch_jobs.hpp";

/// Replaces the largest magnitude of each row by the power of two that brings it near 1, and finds a row that is not
/// finite.
template <class R>
struct BalanceRows {
    static constexpr const char* header = batch_jobs;
    using Total = First;
    R* sizes;

    First operator()(int64_t i) const {
        constexpr int limit = is_same<R, float> ? 126 : 1022;
        const R size = sizes[i];
        const int exponent = size > 0 && is_finite(size) ? ilogb(size) : 0;
        sizes[i] = shifted(R{1}, exponent < -limit ? limit : exponent > limit ? -limit : -exponent);
        return First::where(!is_finite(size), i);
    }
};

/// Finds a pivot that is no more than the rounding of the entries above it. An item is a column of some system's U.
template <class T>
struct FindLostPivot {
    static constexpr const char* header = batch_jobs;
    using Total = First;
    const T* factors;
    int64_t n;

    First operator()(int64_t item) const {
        const T* column = factors + item * n;
        const int64_t j = item % n;
        Real<T> above = 0;
        for (int64_t i = 0; i < j; ++i) above = larger(above, magnitude(column[i]));
        return First::where(!(magnitude(column[j]) > static_cast<double>(n) * epsilon_v<T> * above), item);
    }
};

/// Lists the address of each matrix of a batch.
struct ListAddresses {
    static constexpr const char* header = batch_jobs;
    uint64_t first;
    uint64_t step;
    uint64_t* addresses;

    void operator()(int64_t i) const { addresses[i] = first + i * step; }
};

}  // namespace culvert::solver
