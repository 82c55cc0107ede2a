#pragma once

#include <culvert/array.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "view/memory_account.hpp"

namespace culvert {

class Device;
class Queue;

struct ByteRange {
    int64_t begin;
    int64_t end;

    friend bool operator==(ByteRange, ByteRange) = default;
};

/// One operation's claim on the bytes [begin, end) of a buffer.
struct Use {
    Queue* queue;
    uint64_t ticket;  // The operation's number on its queue.
    int64_t begin;
    int64_t end;
    bool write;

    /// Another library works on the queue's stream. No ticket says when that ends, so only a new marker lies after it.
    bool outside = false;
};

enum class Memory : uint8_t {
    device = CULVERT_MEMORY_DEVICE,
    mapped = CULVERT_MEMORY_MAPPED,
    managed = CULVERT_MEMORY_MANAGED,
    borrowed = CULVERT_MEMORY_BORROWED,
};

/// A back end's allocation. Its subclass frees it, once the work in `uses` is done.
class Buffer : public std::enable_shared_from_this<Buffer> {
public:
    Buffer(Device& device, void* address, int64_t bytes)
        : address_(static_cast<std::byte*>(address)), device_(device), bytes_(bytes) {}
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;
    virtual ~Buffer() = default;

    [[nodiscard]] Device& device() const { return device_; }

    /// In the device's address space.
    [[nodiscard]] std::byte* address() const { return address_; }
    [[nodiscard]] int64_t bytes() const { return bytes_; }

    Memory memory = Memory::device;
    bool host_visible = false;  // At the same address.
    MemoryAccount::Claim claim;

    /// The work that may still be touching it. The gate keeps this, under the device's gate lock.
    std::vector<Use> uses;

    // How many writes have passed the gate, and a ring of the latest. The same lock guards these.
    uint64_t writes = 0;
    std::array<ByteRange, 8> latest_writes{};

protected:
    std::byte* address_;

private:
    Device& device_;
    int64_t bytes_;
};

/// Is called with each stretch of memory that an object holds.
using MemoryVisitor = std::function<void(Buffer&, ByteRange)>;

}  // namespace culvert
