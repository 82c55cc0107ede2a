#pragma once

#include <chrono>
#include <cstddef>
#include <string_view>

namespace culvert {

/// Goes around a call of a compiler that is already loaded. A compiler aborts if memory runs out, and crashes once exit
/// has run its destructors. So this refuses the call in both cases, and exit waits a while for one that has begun.
class Compiling {
public:
    /// Each gets an exit handler of its own at its first call, which therefore runs before that compiler's.
    enum class By : unsigned char { nvrtc, opencl };

    /// `what` is for the log. With none, it only loads a binary, and is not counted.
    Compiling(By compiler, std::string_view what);
    Compiling(const Compiling&) = delete;
    Compiling& operator=(const Compiling&) = delete;
    ~Compiling();

private:
    size_t compiler_;
    std::string_view what_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// For an exit handler. From now on no compilation starts.
void begin_exit() noexcept;

/// For a call after which a driver may compile on a thread of its own. Once exit has begun it refuses every thread but
/// the one that runs the exit handlers.
void require_no_exit_elsewhere();

}  // namespace culvert
