#pragma once

#include <culvert/types.h>

#include <exception>
#include <limits>
#include <string>
#include <utility>

#include "base/text.hpp"

namespace culvert {

/// Every failure inside Culvert. The C API turns it into a status and an error record.
struct Error : std::exception {
    Error(culvert_status status, std::string message, int64_t position = -1)
        : status(status), message(std::move(message)), position(position) {}

    [[nodiscard]] const char* what() const noexcept override { return message.c_str(); }

    culvert_status status;
    std::string message;
    int64_t position;
    int32_t vendor_code = 0;
    std::string vendor_name;
    double residual = std::numeric_limits<double>::quiet_NaN();
    int32_t fault = 0;          // Of a lambda.
    uint64_t full_context = 0;  // The handle of the one whose memory limit was met.
};

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail_at(int64_t position, culvert_status status, const Parts&... parts) {
    throw Error(status, text(parts...), position);
}

template <class... Parts>
[[noreturn]] void fail(culvert_status status, const Parts&... parts) {
    fail_at(-1, status, parts...);
}

/// Checks an argument. The parts become text only on failure, so pass values, not strings built from them.
template <class... Parts>
void require(bool holds, const Parts&... parts) {
    if (!holds) [[unlikely]] {
        fail(CULVERT_INVALID_ARGUMENT, parts...);
    }
}

/// Narrows a size for a routine that counts in 32 bits.
inline int32_t narrow(int64_t value, const char* what) {
    if (value > INT32_MAX) fail(CULVERT_UNSUPPORTED, what, " is ", value, ", past the limit of ", INT32_MAX);
    return static_cast<int32_t>(value);
}

/// Runs clean-up that has nobody to report to. A lost device fails every call, and closing must still succeed.
template <class F>
void quietly(F&& work) noexcept {
    try {
        work();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    }
}

/// What some work throws, or null.
template <class F>
std::exception_ptr failure_of(F&& work) noexcept {
    try {
        work();
        return nullptr;
    } catch (...) {
        return std::current_exception();
    }
}

}  // namespace culvert
