// Culvert's log. A message is handed to a thread of its own, so it may be written under any lock, and no logger can
// hold work up or break it.
#pragma once

#include <culvert/log.h>

#include <atomic>
#include <functional>
#include <memory>

#include "base/error.hpp"

namespace culvert::logs {

struct Logger {
    culvert_log_level least;
    std::function<void(culvert_log_level, const char*)> take;
};

/// It gets messages for as long as it lives, and first the warnings that were written before.
void add(const std::shared_ptr<const Logger>& logger);

/// The lowest level that any logger has wanted.
inline std::atomic<culvert_log_level> least_wanted = INT32_MAX;

void write(culvert_log_level level, std::string message);

template <class... Parts>
void debug(const Parts&... parts) noexcept {
    if (least_wanted.load(std::memory_order_relaxed) <= CULVERT_LOG_DEBUG)
        quietly([&] { write(CULVERT_LOG_DEBUG, text(parts...)); });
}

/// Writes each warning once. It waits a moment for the loggers, since a short program would end before they had it.
void warn(const std::string& message) noexcept;

/// Returns whether the loggers have had every message so far.
bool flush(double seconds);

/// Gives the loggers a moment to catch up, at a point where a short program may be about to end. All such moments of a
/// process add up to half a second at most.
void settle() noexcept;

}  // namespace culvert::logs
