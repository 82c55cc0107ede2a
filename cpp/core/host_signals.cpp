#include "core/host_signals.hpp"

#include <pthread.h>

#include <array>
#include <utility>

namespace culvert {
namespace {

// Null is SIG_DFL.
thread_local std::array<sighandler_t, 32> handlers{};

bool is_ordinary(int signal) { return signal > 0 && signal < std::ssize(handlers); }

bool has_handler(int signal) {
    return is_ordinary(signal) && handlers[signal] != SIG_DFL && handlers[signal] != SIG_IGN;
}

sighandler_t note_handler(int signal, sighandler_t handler) {
    return is_ordinary(signal) ? std::exchange(handlers[signal], handler) : SIG_DFL;
}

int raise_own(int signal) {
    if (!has_handler(signal)) return std::raise(signal);
    handlers[signal](signal);
    return 0;
}

int only_read_action(int signal, const struct sigaction* /*wanted*/, struct sigaction* found) {
    return sigaction(signal, nullptr, found);
}

int only_read_stack(const stack_t* /*wanted*/, stack_t* found) { return sigaltstack(nullptr, found); }

}  // namespace

void keep_signals_from(const Linkage& library) {
    library.redirect({{"signal", note_handler},
                      {"__sysv_signal", note_handler},
                      {"raise", raise_own},
                      {"sigaction", only_read_action},
                      {"sigaltstack", only_read_stack}});
}

void raise_within_library(int signal) {
    if (has_handler(signal)) raise_own(signal);
}

SignalsBlocked::SignalsBlocked() {
    sigset_t blocked;
    sigemptyset(&blocked);
    for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGCHLD, SIGWINCH})
        sigaddset(&blocked, signal);
    pthread_sigmask(SIG_BLOCK, &blocked, &before_);
}

SignalsBlocked::~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

}  // namespace culvert
