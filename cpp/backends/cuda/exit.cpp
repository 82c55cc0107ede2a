#include "backends/cuda/exit.hpp"

#include <cxxabi.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>

#include "core/error.hpp"
#include "core/worker.hpp"

namespace culvert::cuda {
namespace {

pid_t process = getpid();

// The child of a fork has no GPU.
void stop() {
    if (getpid() == process) quietly([] { callbacks().halt(); });
}

}  // namespace

void stop_callbacks_at_exit() {
    std::atexit(stop);
    // A thread's own destructors are the first thing that exit runs, and the main thread's run at no other time.
    if (syscall(SYS_gettid) == process) abi::__cxa_thread_atexit([](void* /*unused*/) { stop(); }, nullptr, &process);
}

}  // namespace culvert::cuda
