#pragma once

#include "operations/axis_jobs.hpp"
#include "runtime/fault.hpp"

namespace culvert::operations {

struct FindStray {
    static constexpr const char* header = "operations/take_jobs.hpp";
    using Total = First;
    const int64_t* indices;
    int64_t extent;

    First operator()(int64_t i) const { return First::where(indices[i] < 0 || indices[i] >= extent, i); }
};

/// An item is an output. There is an index for each slice or, with `per_element`, for each output.
template <class T>
struct Take {
    static constexpr const char* header = "operations/take_jobs.hpp";
    const T* x;
    const int64_t* indices;
    T* y;
    int64_t extent;
    int64_t count;
    int64_t inner;
    bool per_element;
    int64_t* alarm;

    void operator()(int64_t item) const {
        const Folded place(item, count, inner);
        const int64_t index = indices[per_element ? item : place.position];
        if (index >= 0 && index < extent) {
            y[item] = x[place.at(extent, index)];
        } else {
            y[item] = T{};
            if (alarm != nullptr) sound(alarm, Fault::stray_index, index);
        }
    }
};

}  // namespace culvert::operations
