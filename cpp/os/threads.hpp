// What the standard library's threads lack.
#pragma once

#include <sched.h>
#include <semaphore.h>

#include <cstddef>
#include <cstdint>
#include <optional>

namespace culvert {

/// For debuggers and profilers. It has at most 15 characters.
void name_this_thread(const char* name) noexcept;

/// The number by which the system's tools know the calling thread.
int64_t this_thread_number() noexcept;

/// std::counting_semaphore can sleep through a release in GCC 14's library.
class Semaphore {
public:
    Semaphore() noexcept { sem_init(&count_, 0, 0); }
    Semaphore(const Semaphore&) = delete;
    Semaphore& operator=(const Semaphore&) = delete;
    ~Semaphore() = default;

    bool try_acquire() noexcept { return sem_trywait(&count_) == 0; }

    void acquire() noexcept {
        while (sem_wait(&count_) != 0) {
        }
    }

    void release() noexcept { sem_post(&count_); }

private:
    sem_t count_{};
};

/// The processors that a thread may run on.
class Affinity {
public:
    /// None if the system does not tell.
    static std::optional<Affinity> of_this_thread() noexcept;

    [[nodiscard]] int count() const noexcept { return CPU_COUNT(&processors_); }

    /// So many of them, at most.
    [[nodiscard]] Affinity some(int most) const noexcept;

    void apply_to_this_thread() const noexcept;

    // The system's own form, for a library that takes it.
    [[nodiscard]] const void* native() const { return &processors_; }
    static constexpr size_t native_bytes = sizeof(cpu_set_t);

private:
    cpu_set_t processors_{};
};

}  // namespace culvert
