#include "os/threads.hpp"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace culvert {

void name_this_thread(const char* name) noexcept { pthread_setname_np(pthread_self(), name); }

int64_t this_thread_number() noexcept { return syscall(SYS_gettid); }

std::optional<Affinity> Affinity::of_this_thread() noexcept {
    Affinity own;
    return sched_getaffinity(0, native_bytes, &own.processors_) == 0 ? std::optional(own) : std::nullopt;
}

Affinity Affinity::some(int most) const noexcept {
    Affinity few = *this;
    for (int processor = 0; few.count() > most; ++processor) CPU_CLR(processor, &few.processors_);
    return few;
}

void Affinity::apply_to_this_thread() const noexcept { sched_setaffinity(0, native_bytes, &processors_); }

}  // namespace culvert
