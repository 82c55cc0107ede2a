// Culvert through its C API.
#pragma once

#include <culvert/culvert.h>

#include "problems.hpp"

inline void ok(culvert_status status) {
    if (status != CULVERT_OK) throw std::runtime_error(culvert_error_message());
}

inline culvert_array floats(culvert_stream stream, int64_t count) {
    culvert_array x = nullptr;
    ok(culvert_array_create(stream, CULVERT_FLOAT32, &count, 1, nullptr, &x));
    return x;
}

inline culvert_sparse upload(culvert_stream stream, const Laplacian& grid) {
    culvert_sparse a = nullptr;
    ok(culvert_sparse_from_csr(stream, grid.size, grid.size, CULVERT_INT32, grid.offsets.data(),
                               4 * grid.offsets.size(), grid.columns.data(), 4 * grid.columns.size(), CULVERT_FLOAT64,
                               grid.values.data(), 8 * grid.values.size(), nullptr, &a));
    return a;
}

/// Runs a case if it is one of the math libraries'.
void run_math_case(const std::string& name);

/// Runs a case if it is one of the kernel library's.
void run_kernel_case(const std::string& name);
