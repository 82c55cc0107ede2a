#pragma once

#include "compute/job_parts.hpp"

namespace culvert::blas {

/// Sets a run of flags and clears the rest. An item is a flag.
struct MarkRun {
    static constexpr const char* header = "blas/triangle_jobs.hpp";
    int64_t first;
    int64_t end;
    uint8_t* flags;

    void operator()(int64_t i) const { flags[i] = i >= first && i < end ? 1 : 0; }
};

}  // namespace culvert::blas
