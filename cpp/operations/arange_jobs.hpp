#pragma once

#include "compute/job_parts.hpp"

namespace culvert::operations {

template <class T>
struct Count {
    static constexpr const char* header = "operations/arange_jobs.hpp";
    T* y;

    void operator()(int64_t item) const { y[item] = convert<T>(item); }
};

}  // namespace culvert::operations
