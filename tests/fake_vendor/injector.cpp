#include "injector.hpp"

#include <array>
#include <mutex>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace injector {
namespace {

struct Site {
    int64_t failed = 0;
    int64_t run = 0;
    int64_t calls_in_run = 0;
};

struct State {
    std::mutex mutex;
    bool armed = false;
    int64_t run = 0;
    Fault fault;
    std::unordered_map<uintptr_t, Site> sites;
    std::array<std::unordered_set<uintptr_t>, 2> resources;
};

State& state() {
    static auto* const one = new State;
    return *one;
}

std::unordered_set<uintptr_t>& resources_of(Source source) { return state().resources.at(static_cast<size_t>(source)); }

// Or LeakSanitizer would take the count for an owner.
uintptr_t disguised(const void* resource) { return ~reinterpret_cast<uintptr_t>(resource); }

}  // namespace

void start_sweep() {
    const std::scoped_lock lock(state().mutex);
    state().sites.clear();
}

void arm() {
    const std::scoped_lock lock(state().mutex);
    state().armed = true;
    ++state().run;
}

Fault disarm() {
    const std::scoped_lock lock(state().mutex);
    state().armed = false;
    return std::exchange(state().fault, {});
}

bool is_due(Source source, const char* call, size_t size) {
    State& now = state();
    const std::scoped_lock lock(now.mutex);
    if (!now.armed) return false;
    uintptr_t key = size;
    for (const void* part : {static_cast<const void*>(call), static_cast<const void*>(__builtin_frame_address(0))})
        key = key * 0x9e3779b97f4a7c15 + reinterpret_cast<uintptr_t>(part);
    Site& site = now.sites[key];
    if (std::exchange(site.run, now.run) != now.run) site.calls_in_run = 0;
    if (++site.calls_in_run <= site.failed) return false;
    ++site.failed;
    now.armed = false;
    now.fault = {call, source};
    return true;
}

void acquired(Source source, const void* resource) {
    const std::scoped_lock lock(state().mutex);
    resources_of(source).insert(disguised(resource));
}

bool released(Source source, const void* resource) {
    const std::scoped_lock lock(state().mutex);
    return resources_of(source).erase(disguised(resource)) > 0;
}

int64_t alive(Source source) {
    const std::scoped_lock lock(state().mutex);
    return std::ssize(resources_of(source));
}

}  // namespace injector
