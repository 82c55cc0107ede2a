// Work that every back end can do: opencl has formulas, and no BLAS.
#pragma once

#include "harness.hpp"

inline void add_into(culvert_stream stream, culvert_array x, culvert_array total) {
    const std::array values{culvert_on_device(x), culvert_on_device(total)};
    ok(culvert_kernel_map_into(stream, "x + total", "x,total", values.data(), values.size(), nullptr, total));
}

inline culvert_status total_of(culvert_stream stream, culvert_reduction reduction, culvert_array x,
                               culvert_scalar* result) {
    const culvert_scalar value = culvert_on_device(x);
    return culvert_kernel_total(stream, reduction, "x", "x", &value, 1, nullptr, result);
}
