#pragma once

#include <cstddef>
#include <new>
#include <utility>
#include <vector>

namespace culvert {

/// Host memory aligned for any vector unit. A large block asks for huge pages, which spares most page faults, and
/// goes back to the system when it is freed.
void* allocate_host(size_t bytes);
void free_host(void* memory, size_t bytes) noexcept;

template <class T>
struct HostAllocator {
    using value_type = T;

    HostAllocator() = default;
    template <class U>
    explicit HostAllocator(const HostAllocator<U>& /*other*/) {}

    T* allocate(size_t count) { return static_cast<T*>(allocate_host(count * sizeof(T))); }
    void deallocate(T* memory, size_t count) noexcept { free_host(memory, count * sizeof(T)); }

    template <class U>
    void construct(U* place) {
        ::new (static_cast<void*>(place)) U;
    }

    friend bool operator==(HostAllocator, HostAllocator) = default;
};

/// A vector for bulk data. Sizing it leaves the new elements unset, so that threads can fill it in one pass.
template <class T>
using HostVector = std::vector<T, HostAllocator<T>>;

}  // namespace culvert
