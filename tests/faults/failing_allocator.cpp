// The linker sends here what a copy of the library asks of the C library. libstdc++ is inside that copy, so operator
// new comes too, and no other library's allocations do.
#include <pthread.h>
#include <sys/mman.h>

#include <cerrno>
#include <cstdlib>

#include "injector.hpp"

namespace {

constexpr injector::Source host = injector::Source::host;

template <class F>
void* allocate(const char* call, size_t bytes, F real, void* refusal = nullptr) {
    if (injector::is_due(host, call, bytes)) {
        errno = ENOMEM;
        return refusal;
    }
    void* memory = real();
    if (memory != refusal) injector::acquired(host, memory);
    return memory;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
extern "C" {

decltype(malloc) __real_malloc;
decltype(calloc) __real_calloc;
decltype(realloc) __real_realloc;
decltype(aligned_alloc) __real_aligned_alloc;
decltype(posix_memalign) __real_posix_memalign;
decltype(free) __real_free;
decltype(mmap) __real_mmap;
decltype(munmap) __real_munmap;
decltype(pthread_create) __real_pthread_create;

void* __wrap_malloc(size_t bytes) {
    return allocate("malloc", bytes, [&] { return __real_malloc(bytes); });
}

void* __wrap_calloc(size_t count, size_t bytes) {
    return allocate("calloc", count * bytes, [&] { return __real_calloc(count, bytes); });
}

void* __wrap_realloc(void* memory, size_t bytes) {
    return allocate("realloc", bytes, [&] {
        injector::released(host, memory);
        return __real_realloc(memory, bytes);
    });
}

void* __wrap_aligned_alloc(size_t alignment, size_t bytes) {
    return allocate("aligned_alloc", bytes, [&] { return __real_aligned_alloc(alignment, bytes); });
}

int __wrap_posix_memalign(void** memory, size_t alignment, size_t bytes) {
    const auto real = [&] { return __real_posix_memalign(memory, alignment, bytes) == 0 ? *memory : nullptr; };
    return allocate("posix_memalign", bytes, real) != nullptr ? 0 : ENOMEM;
}

void __wrap_free(void* memory) {
    injector::released(host, memory);
    __real_free(memory);
}

void* __wrap_mmap(void* address, size_t bytes, int protection, int flags, int file, off_t offset) {
    return allocate(
        "mmap", bytes, [&] { return __real_mmap(address, bytes, protection, flags, file, offset); }, MAP_FAILED);
}

int __wrap_munmap(void* memory, size_t bytes) {
    injector::released(host, memory);
    return __real_munmap(memory, bytes);
}

int __wrap_pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*start)(void*), void* argument) {
    return injector::is_due(host, "pthread_create") ? EAGAIN
                                                    : __real_pthread_create(thread, attributes, start, argument);
}
}
// NOLINTEND(bugprone-reserved-identifier)
