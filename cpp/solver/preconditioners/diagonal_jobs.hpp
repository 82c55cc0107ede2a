// The jobs that invert a matrix's diagonal, or the blocks along it.
#pragma once

#include "sparse/rows.hpp"

namespace culvert::solver {

inline constexpr const char* diagonal_jobs = "solver/preconditioners/diagonal_jobs.hpp";
inline constexpr int largest_block = 32;

/// Inverts a vector in place, and finds an element that has no finite inverse.
template <class T>
struct Invert {
    static constexpr const char* header = diagonal_jobs;
    using Total = First;
    T* x;

    First operator()(int64_t i) const {
        x[i] = convert<T>(1) / x[i];
        return First::where(!is_finite(x[i]), i);
    }
};

/// Writes the matrix of the blocks' inverses, by Gauss and Jordan's method, and finds the first row of a block that is
/// singular. The last block may be smaller. An item is a block.
template <class T>
struct InvertBlocks {
    static constexpr const char* header = diagonal_jobs;
    static constexpr int64_t grain = 512;
    using Total = First;
    sparse::Rows<T> a;
    int64_t rows;
    int64_t block;
    sparse::Index* offsets;
    sparse::Index* indices;
    T* values;

    First operator()(int64_t item) const {
        const int64_t first = item * block;
        const int64_t start = first * block;
        const auto n = static_cast<int>(rows - first < block ? rows - first : block);
        T* own = values + start;
        for (int i = 0; i < n; ++i) {
            offsets[first + i + 1] = static_cast<sparse::Index>(start + int64_t{i + 1} * n);
            for (int j = 0; j < n; ++j) {
                indices[start + int64_t{i} * n + j] = static_cast<sparse::Index>(first + j);
                own[i * n + j] = a.at(first + i, first + j);
            }
        }
        if (item == 0) offsets[0] = 0;
        return First::where(!invert(own, n, first), first);
    }

private:
    template <class U>
    static void exchange(U& x, U& y) {
        const U kept = x;
        x = y;
        y = kept;
    }

    bool invert(T* own, int n, int64_t first) const {
        uint8_t taken[largest_block];    // NOLINT(*-c-arrays): NVRTC has no std::array.
        uint8_t origins[largest_block];  // NOLINT(*-c-arrays)
        for (int i = 0; i < n; ++i) origins[i] = static_cast<uint8_t>(i);
        for (int k = 0; k < n; ++k) {
            int best = k;
            for (int i = k + 1; i < n; ++i) best = magnitude(own[i * n + k]) > magnitude(own[best * n + k]) ? i : best;
            taken[k] = static_cast<uint8_t>(best);
            exchange(origins[k], origins[best]);
            for (int j = 0; j < n; ++j) exchange(own[k * n + j], own[best * n + j]);
            const T pivot = own[k * n + k];
            if (!(magnitude(pivot) > 4 * epsilon_v<T> * magnitude(a.at(first + origins[k], first + k)))) return false;
            eliminate(own, n, k);
        }
        for (int k = n - 1; k >= 0; --k) {
            for (int i = 0; i < n; ++i) exchange(own[i * n + k], own[i * n + taken[k]]);
        }
        for (int e = 0; e < n * n; ++e) {
            if (!is_finite(own[e])) return false;
        }
        return true;
    }

    static void eliminate(T* own, int n, int k) {
        const T pivot = own[k * n + k];
        own[k * n + k] = convert<T>(1);
        for (int j = 0; j < n; ++j) own[k * n + j] = own[k * n + j] / pivot;
        for (int i = 0; i < n; ++i) {
            if (i == k) continue;
            const T weight = own[i * n + k];
            own[i * n + k] = T{};
            for (int j = 0; j < n; ++j) own[i * n + j] -= weight * own[k * n + j];
        }
    }
};

}  // namespace culvert::solver
