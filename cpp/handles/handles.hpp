// The table that turns a handle into an object. Looking one up takes no lock: a slot's generation, its open flag and
// its count of calls in progress share one atomic word.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <span>

#include "handles/object.hpp"

namespace culvert::handles {

inline constexpr uint64_t open_flag = uint64_t{1} << 31;
inline constexpr uint64_t pin_mask = open_flag - 1;
inline constexpr uint32_t page_slots = 4096;
inline constexpr uint32_t page_count = 1 << 16;

struct Slot {
    std::atomic<uint64_t> state;
    std::shared_ptr<Object> object;
    uint32_t next_free = 0;
};

inline std::array<std::atomic<Slot*>, page_count> pages{};

Handle insert(const std::shared_ptr<Object>& object);

/// Refuses the handle from now on. The last call that is using its object lets go of it.
void retire(Handle handle) noexcept;

void recycle(Slot& slot) noexcept;

/// How many objects have a slot.
int64_t count() noexcept;

/// Every open object.
std::vector<std::shared_ptr<Object>> all_open();

/// Lets the calling thread use these objects by their handles even if they are closed, until it names others.
void spare(std::span<const std::shared_ptr<Object>> objects) noexcept;

/// One of those, or null.
Object* spared(Handle handle) noexcept;

[[noreturn]] void refuse(Handle handle, const Object* found, culvert_kind wanted, const char* name);

/// Keeps an object alive through a call. It is empty if the handle names nothing open.
class Pin {
public:
    explicit Pin(Handle handle) noexcept
        : slot_(take(handle)), object_(slot_ != nullptr ? slot_->object.get() : spared(handle)) {}

    Pin(const Pin&) = delete;
    Pin& operator=(const Pin&) = delete;

    ~Pin() {
        if (slot_ == nullptr) return;
        const uint64_t before = slot_->state.fetch_sub(1, std::memory_order_acq_rel);
        if ((before & (open_flag | pin_mask)) == 1) recycle(*slot_);
    }

    [[nodiscard]] Object* get() const { return object_; }

private:
    static Slot* take(Handle handle) noexcept {
        const auto index = static_cast<uint32_t>(handle);
        if (index / page_slots >= page_count) return nullptr;
        Slot* page = pages[index / page_slots].load(std::memory_order_acquire);
        if (page == nullptr) return nullptr;
        Slot& slot = page[index % page_slots];
        uint64_t state = slot.state.load(std::memory_order_relaxed);
        do {
            if (state >> 32 != handle >> 32 || (state & open_flag) == 0) return nullptr;
        } while (!slot.state.compare_exchange_weak(state, state + 1, std::memory_order_acquire));
        return &slot;
    }

    Slot* slot_;
    Object* object_;
};

/// A pin on an object that must be a T. `name` is the argument's, for the error.
template <class T>
class Pinned {
public:
    Pinned(Handle handle, const char* name) : pin_(handle) {
        const Object* found = pin_.get();
        if (found == nullptr || found->kind() != T::object_kind) refuse(handle, found, T::object_kind, name);
    }

    T& operator*() const { return *static_cast<T*>(pin_.get()); }
    T* operator->() const { return &**this; }

private:
    Pin pin_;
};

}  // namespace culvert::handles
