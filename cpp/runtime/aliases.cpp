#include "runtime/aliases.hpp"

#include <map>
#include <mutex>

#include "runtime/device.hpp"

namespace culvert::aliases {
namespace {

using Buffers = std::vector<std::shared_ptr<Buffer>>;

// Buffers that lie apart, by their addresses. It keeps none of them alive.
class AddressMap {
public:
    // Appends the live buffers that meet a range, in order.
    void find(ByteRange range, Buffers& found) const {
        for (auto at = by_end_.upper_bound(range.begin); at != by_end_.end() && at->second.begin < range.end; ++at) {
            if (!found.emplace_back(at->second.buffer.lock())) found.pop_back();
        }
    }

    // What was listed there before has been freed.
    void add(const std::shared_ptr<Buffer>& buffer) {
        const ByteRange range = addresses_of(*buffer, {0, buffer->bytes()});
        auto at = by_end_.upper_bound(range.begin);
        if (at != by_end_.end() && !at->second.buffer.owner_before(buffer) && !buffer.owner_before(at->second.buffer))
            return;
        while (at != by_end_.end() && at->second.begin < range.end) at = by_end_.erase(at);
        by_end_.emplace_hint(at, range.end, Entry{range.begin, buffer});
        if (by_end_.size() > crowded_) forget_freed();
    }

    void forget_if_freed(int64_t end) {
        const auto at = by_end_.find(end);
        if (at != by_end_.end() && at->second.buffer.expired()) by_end_.erase(at);
    }

    void forget_freed() {
        std::erase_if(by_end_, [](const auto& entry) { return entry.second.buffer.expired(); });
        crowded_ = 2 * by_end_.size() + 64;
    }

private:
    struct Entry {
        int64_t begin;
        std::weak_ptr<Buffer> buffer;
    };

    std::map<int64_t, Entry> by_end_;
    size_t crowded_ = 64;
};

struct Known {
    struct OnDevice {
        AddressMap lent;
        AddressMap stretches;
    };

    // Recursive, because a failure may drop the last owner of a stretch while it is held.
    std::recursive_mutex mutex;
    std::map<const Device*, OnDevice> devices;
};

Known& known() {
    static auto* const all = new Known;
    return *all;
}

// A ledger for addresses that are borrowed. It owns no memory.
class Stretch final : public Buffer {
public:
    Stretch(Device& device, ByteRange range)
        : Buffer(device, std::bit_cast<void*>(range.begin), range.end - range.begin) {}
    Stretch(const Stretch&) = delete;
    Stretch& operator=(const Stretch&) = delete;

    ~Stretch() override {
        quietly([&] {
            const std::scoped_lock lock(known().mutex);
            known().devices.at(&device()).stretches.forget_if_freed(addresses_of(*this, {0, bytes()}).end);
        });
    }
};

// Stretches are never split or joined, so a borrower takes those that exist and makes new ones between them.
void cover(Device& device, ByteRange range, AddressMap& map, Buffers& stretches) {
    map.find(range, stretches);
    const auto fill_up_to = [&](int64_t end) {
        if (range.begin < end)
            map.add(stretches.emplace_back(std::make_shared<Stretch>(device, ByteRange{range.begin, end})));
    };
    const Buffers existing = stretches;
    for (const std::shared_ptr<Buffer>& stretch : existing) {
        const ByteRange taken = addresses_of(*stretch, {0, stretch->bytes()});
        fill_up_to(taken.begin);
        range.begin = taken.end;
    }
    fill_up_to(range.end);
}

}  // namespace

Borrowed::Borrowed(Device& device, std::byte* start, int64_t bytes)
    : Buffer(device, std::bit_cast<void*>(origin), bytes) {
    memory = Memory::borrowed;
    host_visible = bytes == 0 || device.inspect_foreign(start, bytes);
    if (bytes == 0) return;
    const ByteRange range{std::bit_cast<int64_t>(start), std::bit_cast<int64_t>(start + bytes)};
    const std::scoped_lock lock(known().mutex);
    Known::OnDevice& here = known().devices[&device];
    here.lent.find(range, lenders_);
    cover(device, range, here.stretches, *stretches_);
}

// The stretches outlive it until its work is done, so that whoever borrows the memory next comes after that work.
Borrowed::~Borrowed() {
    if (!done && uses.empty()) return;
    device().after_uses(*this,
                        [stretches = std::move(stretches_), then = std::move(done)](const std::exception_ptr& failure) {
                            stretches->clear();
                            if (then) then(failure);
                        });
}

void note_lent(const std::shared_ptr<Buffer>& buffer) {
    if (buffer->memory == Memory::borrowed || buffer->bytes() == 0) return;
    const std::scoped_lock lock(known().mutex);
    known().devices[&buffer->device()].lent.add(buffer);
}

void forget_freed(const Device& device) {
    const std::scoped_lock lock(known().mutex);
    known().devices[&device].lent.forget_freed();
}

Buffers on_other_gpus(const Buffer& buffer, ByteRange range) {
    Buffers found;
    const std::scoped_lock lock(known().mutex);
    for (const auto& [device, there] : known().devices) {
        if (device == &buffer.device() || device->is_host()) continue;
        there.lent.find(addresses_of(buffer, range), found);
        there.stretches.find(addresses_of(buffer, range), found);
    }
    return found;
}

}  // namespace culvert::aliases
