#include "handles/collector.hpp"

#include <algorithm>
#include <mutex>
#include <vector>

#include "handles/handles.hpp"
#include "os/host.hpp"

namespace culvert::collector {
namespace {

constexpr int64_t least_allowance = int64_t{256} << 20;

// About what any object takes besides its elements.
constexpr int64_t bytes_each = 512;

struct Pool {
    const PoolAccount& account;
    const Pool* next;
};

struct Holding {
    std::weak_ptr<const void> holder;
    int64_t bytes;

    // It outlived a collection. Its end is noticed late, so it must take itself out of the floor.
    bool in_floor = false;
};

// Every call reads these and may lower a floor, with no lock. A race can only move a collection.
struct Gauge {
    /// Its growth since it was last lowest.
    int64_t growth(int64_t now) {
        const int64_t lowest = floor.load(std::memory_order_relaxed);
        if (now < lowest) floor.store(now, std::memory_order_relaxed);
        return now - lowest;
    }

    std::atomic<int64_t> floor = 0;

    // A growth that has proved to be no garbage. Without it, a loop that closes large temporaries would collect each
    // time round.
    std::atomic<int64_t> usual = 0;
};

std::atomic<const Pool*> pools = nullptr;
std::atomic<int64_t> held_bytes = 0;
std::atomic<int64_t> heap = 0;
Gauge memory;
Gauge objects;

// It guards all changes but those of the floors.
std::mutex mutex;
int64_t bytes_when_due = 0;

std::vector<Holding>& holdings() {
    static auto* const list = new std::vector<Holding>;
    return *list;
}

void drop_dead_holdings() {
    std::erase_if(holdings(), [](const Holding& holding) {
        const bool dead = holding.holder.expired();
        if (dead) held_bytes -= holding.bytes;
        if (dead && holding.in_floor) memory.floor = std::max<int64_t>(memory.floor - holding.bytes, 0);
        return dead;
    });
}

int64_t bytes_in_use() {
    int64_t bytes = held_bytes + bytes_each * handles::count();
    for (const Pool* pool = pools; pool != nullptr; pool = pool->next) bytes += pool->account.used;
    return bytes;
}

bool has_grown() {
    static const int64_t least = std::min(least_allowance, host::total_memory() / 8);
    const int64_t more_bytes = memory.growth(bytes_in_use());
    const int64_t more_objects = objects.growth(handles::count());
    return more_bytes >= std::max({least, memory.floor / 2, heap.load()}) &&
           (more_bytes > memory.usual || more_objects > objects.usual);
}

void expect(int64_t more_bytes, int64_t more_objects) {
    memory.usual = std::max<int64_t>(memory.usual, more_bytes + more_bytes / 2);
    objects.usual = std::max<int64_t>(objects.usual, more_objects + more_objects / 2 + 8);
}

}  // namespace

void count(const PoolAccount& pool) {
    const auto is_counted = [&] {
        const Pool* known = pools;
        while (known != nullptr && &known->account != &pool) known = known->next;
        return known != nullptr;
    };
    if (is_counted()) return;
    const std::scoped_lock lock(mutex);
    if (!is_counted()) pools = new Pool{pool, pools};
}

void count(std::weak_ptr<const void> holder, int64_t bytes) {
    const std::scoped_lock lock(mutex);
    std::vector<Holding>& list = holdings();
    if (list.size() == list.capacity()) {
        drop_dead_holdings();
        list.reserve(2 * list.size() + 16);
    }
    list.push_back({std::move(holder), bytes});
    held_bytes += bytes;
}

Scoped::Scoped() : objects_before_(handles::count()) {}

// One that made more than this was no temporary.
Scoped::~Scoped() {
    if (bytes_ == 0 || bytes_ > host::total_memory() / 4) return;
    const std::scoped_lock lock(mutex);
    expect(bytes_, objects_);
}

void Scoped::count(int64_t bytes) {
    bytes_ += bytes;
    objects_ = std::max(objects_.load(), handles::count() - objects_before_);
}

bool is_due() {
    if (!has_grown()) return false;
    const std::scoped_lock lock(mutex);
    drop_dead_holdings();
    if (!has_grown()) return false;
    bytes_when_due = bytes_in_use();
    return true;
}

void note_done(int64_t heap_bytes) {
    const std::scoped_lock lock(mutex);
    drop_dead_holdings();
    const int64_t bytes = bytes_in_use();
    const int64_t more_bytes = memory.growth(bytes);
    const int64_t more_objects = objects.growth(handles::count());
    const bool was_futile = 3 * (std::exchange(bytes_when_due, 0) - bytes) < more_bytes;
    if (was_futile) {
        expect(more_bytes, more_objects);
    } else {
        memory.usual = 0;
        objects.usual = 0;
    }
    memory.floor = bytes;
    for (Holding& holding : holdings()) holding.in_floor = true;
    objects.floor = handles::count();
    heap = heap_bytes;
}

}  // namespace culvert::collector
