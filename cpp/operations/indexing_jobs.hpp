#pragma once

#include "primitives/folded.hpp"

namespace culvert::operations {

struct FindStray {
    static constexpr const char* header = "operations/indexing_jobs.hpp";
    using Total = First;
    primitives::Indices indices;

    First operator()(int64_t i) const { return First::where(!indices.holds(indices.given(i)), i); }
};

/// A gather that finds the first stray index as it goes. An item is an output.
template <class T>
struct GatherChecking {
    static constexpr const char* header = FindStray::header;
    using Total = First;
    const T* x;
    primitives::Pointing from;
    T* y;

    First operator()(int64_t item) const {
        const int64_t source = from(item);
        if (source < 0) return {from.per_element ? item : primitives::Folded(item, from.count, from.inner).position};
        y[item] = x[source];
        return {};
    }
};

}  // namespace culvert::operations
