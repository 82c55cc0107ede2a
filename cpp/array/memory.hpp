// The host's view of mapped and managed memory, and hints for managed memory.
#pragma once

#include "runtime/context.hpp"
#include "runtime/queue.hpp"

namespace culvert {

/// Keeps a window of memory alive for the host.
class Lease final : public Object {
public:
    static constexpr culvert_kind object_kind = CULVERT_KIND_LEASE;

    /// Waits for the work on the window.
    Lease(const Block& array, int64_t offset, int64_t length);

    [[nodiscard]] std::string describe() const override { return "lease"; }
    [[nodiscard]] std::span<std::byte> memory() const { return memory_; }

private:
    std::shared_ptr<Buffer> buffer_;
    std::span<std::byte> memory_;
};

void give_hint(Stream& stream, const Hint& hint, const Block& array);

}  // namespace culvert
