#pragma once

#include "guard.hpp"

namespace culvert::capi {

inline HostMemory fixed(const void* host, size_t bytes) { return {host, std::ssize(use(host, bytes, "host"))}; }

inline HostMemory movable(culvert_pin pin, culvert_unpin unpin, void* user, size_t bytes) {
    require(pin != nullptr && unpin != nullptr, "pin or unpin is null");
    require(bytes <= INT64_MAX, "host has an impossible length, ", bytes, " bytes");
    return {pin, unpin, user, static_cast<int64_t>(bytes)};
}

}  // namespace culvert::capi
