#pragma once

#include "compute/job_parts.hpp"

namespace culvert::operations {

/// Finishes a sort of random draws by their leading bits, which leaves short runs to put in order. An item is a place,
/// and the first of each run does it all.
struct OrderRuns {
    static constexpr const char* header = "operations/arrays/sampling_jobs.hpp";
    const double* draws;
    const uint32_t* leading;  // Sorted.
    int64_t* places;
    int64_t count;

    void operator()(int64_t first) const {
        if (first > 0 && leading[first - 1] == leading[first]) return;
        for (int64_t next = first + 1; next < count && leading[next] == leading[first]; ++next) {
            const int64_t own = places[next];
            int64_t i = next;
            for (; i > first && draws[places[i - 1]] > draws[own]; --i) places[i] = places[i - 1];
            places[i] = own;
        }
    }
};

}  // namespace culvert::operations
