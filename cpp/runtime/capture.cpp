#include "runtime/capture.hpp"

#include <chrono>
#include <list>
#include <thread>

namespace culvert::capture {
namespace {

struct Waiting {
    using List = std::list<std::pair<const Queue*, std::function<void()>>>;

    std::mutex mutex;
    List list;
    bool watched = false;
};

Waiting& waiting() {
    static auto* const all = new Waiting;
    return *all;
}

// The driver tells nobody when a capture ends. Each look is a task of its own, so that the thread's others get a turn.
void look() {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    Waiting::List ready;
    {
        auto& [mutex, list, watched] = waiting();
        const std::scoped_lock lock(mutex);
        for (auto next = list.begin(); next != list.end();) {
            const auto item = next++;
            if (!is_open(*item->first)) ready.splice(ready.end(), list, item);
        }
        watched = !list.empty() && !failure_of([] { housekeeping().post(look); });
    }
    for (const auto& [queue, work] : ready) quietly(work);
}

}  // namespace

void require_none(const Queue& queue, const char* what) {
    require(!is_open(queue), "the program is capturing this stream into a CUDA graph, which cannot hold ", what,
            "; do it before the capture, or record a graph with Culvert");
}

void refuse_wait() {
    fail(CULVERT_INVALID_ARGUMENT,
         "this must wait for work on a stream that the program is capturing into a CUDA graph; end the capture first");
}

void when_over(const Queue& queue, std::function<void()> work) {
    auto& [mutex, list, watched] = waiting();
    const std::scoped_lock lock(mutex);
    if (!watched) housekeeping().post(look);
    watched = true;
    list.emplace_back(&queue, std::move(work));
}

}  // namespace culvert::capture
