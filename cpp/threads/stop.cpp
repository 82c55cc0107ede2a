#include "threads/stop.hpp"

#include <atomic>

#include "base/error.hpp"
#include "os/forks.hpp"

namespace culvert::stop {
namespace {

struct Attention {
    const Source* innermost = nullptr;
    int shields = 0;

    // These are about one call.
    uint64_t call = 0;
    std::chrono::steady_clock::time_point last_look;
    bool is_interrupted = false;
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): constinit runs no code.
constinit thread_local Attention attention{};
std::atomic<int (*)()> asker = nullptr;

bool is_interrupted(Attention& own) {
    auto* const ask = asker.load(std::memory_order_relaxed);
    if (ask == nullptr) return false;
    const auto now = std::chrono::steady_clock::now();
    if (const uint64_t call = forks::calls_so_far(); call != own.call) {
        own = {own.innermost, 0, call, now};
    } else if (!own.is_interrupted && now - own.last_look >= between_looks) {
        own.last_look = now;
        own.is_interrupted = ask() != 0;
    }
    return own.is_interrupted;
}

}  // namespace

Source::Source() noexcept : outer(std::exchange(attention.innermost, this)) {}

Source::~Source() { attention.innermost = outer; }

Shield::Shield() noexcept { ++attention.shields; }

Shield::~Shield() { --attention.shields; }

bool is_asked() noexcept {
    Attention& own = attention;
    if (own.shields > 0) return false;
    for (const Source* source = own.innermost; source != nullptr; source = source->outer) {
        if (source->is_raised()) return true;
    }
    return is_interrupted(own);
}

bool is_cancellable() noexcept {
    const Source* source = attention.innermost;
    while (source != nullptr && !source->can_be_raised()) source = source->outer;
    return source != nullptr || asker != nullptr;
}

void obey() {
    const bool by_interrupt = attention.is_interrupted && attention.call == forks::calls_so_far();
    fail(CULVERT_CANCELLED, by_interrupt ? "the work was stopped by an interrupt" : "the work was cancelled");
}

void ask_with(int (*is_interrupted)()) { asker = is_interrupted; }

}  // namespace culvert::stop
