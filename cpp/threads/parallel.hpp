// The process's one pool of worker threads. They start on first use, and sleep when there is no work.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>

#include "base/numeric.hpp"

namespace culvert {

/// Runs task(0) to task(count - 1) on the caller and on idle workers, and returns when all are done. If tasks throw,
/// the exception of the lowest one is rethrown, and higher ones may be skipped. Between tasks it heeds a request to
/// stop.
void parallel_for(int64_t count, const std::function<void(int64_t)>& task);

/// Runs task(begin, end) over [0, count) in pieces of `grain`. The pieces do not depend on the number of cores.
template <class F>
void parallel_ranges(int64_t count, int64_t grain, F&& task) {
    if (count <= grain) {
        if (count > 0) task(int64_t{0}, count);
        return;
    }
    parallel_for(divide_up(count, grain),
                 [&](int64_t piece) { task(piece * grain, std::min(count, (piece + 1) * grain)); });
}

/// memcpy, on several threads when that pays.
void parallel_copy(void* target, const void* source, int64_t bytes);

}  // namespace culvert
