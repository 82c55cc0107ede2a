#include "core/signal_flags.hpp"

#include <array>
#include <csignal>
#include <mutex>

namespace culvert {
namespace {

constexpr std::array signals{SIGABRT, SIGINT, SIGTERM};

std::mutex mutex;
int guards = 0;
std::array<struct sigaction, signals.size()> saved{};

}  // namespace

// Only the first guard looks, because a later one could find what a library has left.
SignalFlagsGuard::SignalFlagsGuard() {
    const std::scoped_lock lock(mutex);
    if (guards++ > 0) return;
    for (size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], nullptr, &saved[i]);
}

SignalFlagsGuard::~SignalFlagsGuard() {
    const std::scoped_lock lock(mutex);
    --guards;
    for (size_t i = 0; i < signals.size(); ++i) {
        struct sigaction found{};
        sigaction(signals[i], nullptr, &found);
        if (found.sa_handler == saved[i].sa_handler) sigaction(signals[i], &saved[i], nullptr);
    }
}

}  // namespace culvert
