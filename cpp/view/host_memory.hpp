#pragma once

#include <culvert/array.h>

#include <algorithm>
#include <cstddef>

#include "base/error.hpp"

namespace culvert {

/// The host's side of a transfer: memory at a fixed address, or memory that must be pinned while it is touched.
class HostMemory {
public:
    HostMemory(const void* address, int64_t bytes) : user_(const_cast<void*>(address)), bytes_(bytes) {}
    HostMemory(culvert_pin pin, culvert_unpin unpin, void* user, int64_t bytes)
        : pin_(pin), unpin_(unpin), user_(user), bytes_(bytes) {}

    [[nodiscard]] int64_t bytes() const { return bytes_; }

    /// Calls copy(address, offset, bytes) for consecutive pieces, each pinned for that call alone. A garbage collector
    /// waits for it, so `copy` must not wait for earlier work.
    template <class F>
    void in_pieces(F&& copy) const {
        const int64_t piece = pin_ != nullptr ? longest_pin : bytes_;
        for (int64_t offset = 0; offset < bytes_; offset += piece) {
            const Pinned pinned(*this);
            copy(pinned.address + offset, offset, std::min(piece, bytes_ - offset));
        }
    }

private:
    // About two milliseconds of copying.
    static constexpr int64_t longest_pin = int64_t{64} << 20;

    struct Pinned {
        explicit Pinned(const HostMemory& memory)
            : memory(memory),
              address(static_cast<std::byte*>(memory.pin_ != nullptr ? memory.pin_(memory.user_) : memory.user_)) {
            if (address == nullptr) fail(CULVERT_OUT_OF_MEMORY, "the host memory could not be pinned");
        }
        Pinned(const Pinned&) = delete;
        Pinned& operator=(const Pinned&) = delete;
        ~Pinned() {
            if (memory.unpin_ != nullptr) memory.unpin_(memory.user_, address);
        }

        const HostMemory& memory;
        std::byte* address;
    };

    culvert_pin pin_ = nullptr;
    culvert_unpin unpin_ = nullptr;
    void* user_;
    int64_t bytes_;
};

}  // namespace culvert
