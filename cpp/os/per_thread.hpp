#pragma once

#include <pthread.h>

#include <array>
#include <memory>
#include <new>
#include <utility>

namespace culvert {

/// The calling thread's T. A plain thread_local is destroyed before exit handlers and other threads' last destructors
/// run, and any of those may call Culvert. This one outlasts the former, and is made anew for the latter.
template <class T>
T& per_thread() noexcept {
    alignas(T) thread_local std::array<std::byte, sizeof(T)> room;
    thread_local T* value = nullptr;
    if (value != nullptr) return *value;
    static pthread_key_t key;
    static const bool keyed =
        pthread_key_create(&key, [](void* /*held*/) { std::destroy_at(std::exchange(value, nullptr)); }) == 0;
    value = new (room.data()) T;
    if (keyed) pthread_setspecific(key, value);
    return *value;
}

}  // namespace culvert
