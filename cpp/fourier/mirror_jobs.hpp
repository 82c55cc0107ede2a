#pragma once

#include "compute/job_parts.hpp"

namespace culvert::fourier {

/// In half a spectrum, the first column must be its own mirror image, and so must the last if the length is even. This
/// keeps only that part of them, which is all that a real result has. An item is a row.
template <class T>
struct Mirror {
    static constexpr const char* header = "fourier/mirror_jobs.hpp";
    T* data;
    int64_t planes;  // The extents of the transform's other axes, or 1.
    int64_t rows;
    int64_t length;

    void operator()(int64_t item) const {
        const int64_t row = item % rows;
        const int64_t plane = item / rows % planes;
        const int64_t other = item + ((planes - plane) % planes - plane) * rows + (rows - row) % rows - row;
        const int64_t half = length / 2;
        for (int end = 0; end < 2 - length % 2 && other >= item; ++end) {
            T& mine = data[item * (half + 1) + end * half];
            T& mirrored = data[other * (half + 1) + end * half];
            const T mean = other == item ? T{mine.re, 0} : mine / 2 + conjugate(mirrored) / 2;
            mirrored = conjugate(mean);
            mine = mean;
        }
    }
};

}  // namespace culvert::fourier
