#pragma once

#include <functional>

#include "runtime/queue.hpp"

namespace culvert {

/// The queue of a device whose `is_host` holds. Its work is done by the time that it is queued.
class HostQueue : public Queue {
public:
    using Queue::Queue;

    /// Does some work now, or while recording keeps it for each replay. So it must capture by value.
    template <class F>
    void run(F work) {
        is_recording() ? void(recorded_.emplace_back(std::move(work))) : work();
    }

    /// The same, for work that is a template over the element type.
    template <class F>
    void run(Type type, F work) {
        run([type, work = std::move(work)] { dispatch(type, work); });
    }

protected:
    std::vector<std::function<void()>> recorded_;
};

}  // namespace culvert
