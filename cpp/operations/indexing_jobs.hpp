#pragma once

#include "primitives/folded.hpp"

namespace culvert::operations {

struct FindStray {
    static constexpr const char* header = "operations/indexing_jobs.hpp";
    using Total = First;
    primitives::Indices indices;

    First operator()(int64_t i) const { return First::where(!indices.holds(indices.given(i)), i); }
};

}  // namespace culvert::operations
