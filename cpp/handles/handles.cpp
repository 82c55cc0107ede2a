#include "handles/handles.hpp"

#include <algorithm>
#include <chrono>
#include <mutex>

#include "base/error.hpp"

namespace culvert::handles {
namespace {

constexpr uint32_t no_slot = UINT32_MAX;
constexpr uint64_t last_generation = UINT32_MAX - 1;

std::mutex free_mutex;
uint32_t first_free = no_slot;
uint32_t slots_made = 0;
std::atomic<int64_t> slots_taken = 0;
thread_local std::span<const std::shared_ptr<Object>> spared_objects;

// The mutex is held, which spares a locked instruction.
void count_slots(int64_t more) {
    slots_taken.store(slots_taken.load(std::memory_order_relaxed) + more, std::memory_order_relaxed);
}

Slot& slot_at(uint32_t index) { return pages[index / page_slots].load(std::memory_order_acquire)[index % page_slots]; }

// Generations start far from zero and differ between processes, so that no small number, address or handle from
// another run is valid by luck.
uint64_t first_generation() {
    static const auto now = static_cast<uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count());
    return (uint64_t{1} << 24) + (now * 0x9e3779b97f4a7c15 >> 36);
}

uint32_t take_slot() {
    const std::scoped_lock lock(free_mutex);
    if (first_free != no_slot) {
        count_slots(1);
        return std::exchange(first_free, slot_at(first_free).next_free);
    }
    if (slots_made == page_slots * page_count) fail(CULVERT_OUT_OF_MEMORY, slots_made, " objects are open; close some");
    if (slots_made % page_slots == 0) {
        pages[slots_made / page_slots].store(new Slot[page_slots](), std::memory_order_release);
    }
    slot_at(slots_made).state.store(first_generation() << 32, std::memory_order_relaxed);
    count_slots(1);
    return slots_made++;
}

const char* kind_name(culvert_kind kind) {
    constexpr std::array names{"an object",       "a device",
                               "a context",       "a stream",
                               "an array",        "a set of options",
                               "a sparse matrix", "a factorization",
                               "an event",        "a graph",
                               "a lease",         "a preconditioner",
                               "a generator",     "a program",
                               "a kernel",        "an expression, which has no memory until it is evaluated",
                               "a watch",         "an operator",
                               "a lambda",        "a task",
                               "a profile",       "a label",
                               "a logger"};
    return names.at(static_cast<size_t>(kind));
}

}  // namespace

Handle insert(const std::shared_ptr<Object>& object) {
    const uint32_t index = take_slot();
    Slot& slot = slot_at(index);
    slot.object = object;
    const uint64_t generation = (slot.state.load(std::memory_order_relaxed) >> 32) + 1;
    slot.state.store(generation << 32 | open_flag, std::memory_order_release);
    return generation << 32 | index;
}

void retire(Handle handle) noexcept {
    Slot& slot = slot_at(static_cast<uint32_t>(handle));
    if ((slot.state.fetch_sub(open_flag, std::memory_order_acq_rel) & pin_mask) == 0) recycle(slot);
}

void recycle(Slot& slot) noexcept {
    const Handle handle = slot.object->handle();
    slot.object.reset();
    const std::scoped_lock lock(free_mutex);
    count_slots(-1);
    // A slot whose generations are spent stays empty, so that no handle ever comes back.
    if (handle >> 32 == last_generation) return;
    slot.next_free = std::exchange(first_free, static_cast<uint32_t>(handle));
}

int64_t count() noexcept { return slots_taken.load(std::memory_order_relaxed); }

std::vector<std::shared_ptr<Object>> all_open() {
    std::unique_lock lock(free_mutex);
    const uint32_t made = slots_made;
    lock.unlock();
    std::vector<std::shared_ptr<Object>> found;
    for (uint32_t index = 0; index < made; ++index) {
        const Pin pin(slot_at(index).state.load(std::memory_order_relaxed) >> 32 << 32 | index);
        if (pin.get() != nullptr) found.push_back(pin.get()->shared_from_this());
    }
    return found;
}

void spare(std::span<const std::shared_ptr<Object>> objects) noexcept { spared_objects = objects; }

Object* spared(Handle handle) noexcept {
    const auto found = std::ranges::find(spared_objects, handle, &Object::handle);
    return found != spared_objects.end() ? found->get() : nullptr;
}

void refuse(Handle handle, const Object* found, culvert_kind wanted, const char* name) {
    if (handle == 0) fail(CULVERT_INVALID_HANDLE, name, " is null; it must be ", kind_name(wanted));
    if (found == nullptr) fail(CULVERT_INVALID_HANDLE, name, " is closed, or was never a handle");
    fail(CULVERT_INVALID_HANDLE, name, " is ", kind_name(found->kind()), "; it must be ", kind_name(wanted));
}

}  // namespace culvert::handles
