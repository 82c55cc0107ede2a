// A stream that the program also holds can be captured into a graph of the program's own. Until the capture ends, what
// is queued there does not run, and nothing can wait for the stream's earlier work.
#pragma once

#include <functional>

#include "runtime/queue.hpp"

namespace culvert::capture {

/// A queue of a back end whose streams can be captured.
class Capturable : public Queue {
public:
    using Queue::Queue;

    /// Any thread may ask, at any time.
    [[nodiscard]] virtual bool is_captured() const noexcept = 0;
};

/// Set once the program holds any such stream. Most never do, and pay for no check.
inline std::atomic<bool> possible = false;

inline bool is_open(const Queue& queue) noexcept {
    if (!possible.load(std::memory_order_relaxed)) return false;
    const auto* capturable = dynamic_cast<const Capturable*>(&queue);
    return capturable != nullptr && capturable->is_captured();
}

/// Refuses what the program's graph cannot hold, if the queue's stream is being captured.
void require_none(const Queue& queue, const char* what);

/// Refuses to wait for work on a stream that is being captured.
[[noreturn]] void refuse_wait();

/// Runs some work on the housekeeping thread once the capture has ended.
void when_over(const Queue& queue, std::function<void()> work);

}  // namespace culvert::capture
