#include "runtime/device.hpp"

#include <algorithm>
#include <bit>

#include "base/enumeration.hpp"
#include "runtime/aliases.hpp"
#include "runtime/capture.hpp"
#include "runtime/gate.hpp"

namespace culvert {
namespace {

constexpr std::array<int32_t, 8> text_keys{
    CULVERT_DEVICE_ID,      CULVERT_DEVICE_BACKEND, CULVERT_DEVICE_NAME,           CULVERT_DEVICE_VENDOR,
    CULVERT_DEVICE_PROFILE, CULVERT_DEVICE_VERSION, CULVERT_DEVICE_DRIVER_VERSION, CULVERT_DEVICE_EXTENSIONS};

bool is_text(culvert_device_key key) { return Enumeration{text_keys}.has(key); }

std::string abilities(int64_t bits) {
    constexpr std::array names{"denormals",     "infinity and NaN",       "round to nearest",
                               "round to zero", "round to infinity",      "fused multiply-add",
                               "in software",   "correct divide and sqrt"};
    std::string list;
    for (size_t bit = 0; bit < names.size(); ++bit) {
        if ((bits >> bit & 1) != 0) list += text(list.empty() ? "" : ", ", names[bit]);
    }
    return list.empty() ? "none" : list;
}

}  // namespace

Device::Device(const Backend& backend, std::string id, int ordinal)
    : Object(object_kind), backend_(backend), id_(std::move(id)), ordinal_(ordinal) {
    texts_ = {{CULVERT_DEVICE_ID, id_}, {CULVERT_DEVICE_BACKEND, backend.name}};
}

int64_t Device::checked_integer(culvert_device_key key) const {
    require(enumerations::device_key.has(key) && !is_text(key), "key is ", key,
            ", which is no numeric property of a device");
    return integer(key);
}

int64_t Device::integer(culvert_device_key key) const {
    switch (key) {
        case CULVERT_DEVICE_FREE_MEMORY: return free_memory();
        case CULVERT_DEVICE_POOL_USED: return pool_account.used;
        case CULVERT_DEVICE_POOL_PEAK: return pool_account.peak;
        case CULVERT_DEVICE_POOL_RESERVED: return reserved_memory();
        case CULVERT_DEVICE_POOL_LIMIT: return pool_account.limit;
        default: break;
    }
    const auto found = integers_.find(key);
    return found != integers_.end() ? found->second : 0;
}

std::string Device::property(culvert_device_key key) const {
    if (!is_text(key)) return text(checked_integer(key));
    const auto found = texts_.find(key);
    return found != texts_.end() ? found->second : "";
}

std::string Device::describe() const {
    std::string out = id_;
    const auto line = [&](const char* label, const auto&... parts) { out += text("\n  ", label, ": ", parts...); };
    const auto bytes = [&](culvert_device_key key) { return Bytes{static_cast<double>(integer(key))}; };
    const auto yes_or_no = [&](culvert_device_key key) { return integer(key) != 0 ? "yes" : "no"; };
    const auto three = [&](culvert_device_key x) { return text(integer(x), "×", integer(x + 1), "×", integer(x + 2)); };
    line("name", property(CULVERT_DEVICE_NAME));
    line("vendor", property(CULVERT_DEVICE_VENDOR));
    if (integer(CULVERT_DEVICE_CAPABILITY_MAJOR) > 0) {
        line("compute capability", integer(CULVERT_DEVICE_CAPABILITY_MAJOR), ".",
             integer(CULVERT_DEVICE_CAPABILITY_MINOR));
    }
    line("processors", integer(CULVERT_DEVICE_PROCESSORS));
    line("clock", integer(CULVERT_DEVICE_CLOCK_HERTZ) / 1'000'000, " MHz");
    line("total memory", bytes(CULVERT_DEVICE_TOTAL_MEMORY));
    line("free memory", bytes(CULVERT_DEVICE_FREE_MEMORY));
    line("mapped memory", yes_or_no(CULVERT_DEVICE_MAPPED_MEMORY));
    line("managed memory", yes_or_no(CULVERT_DEVICE_MANAGED_MEMORY));
    if (integer(CULVERT_DEVICE_MAX_BLOCK_THREADS) > 0) {
        line("most threads in a block", integer(CULVERT_DEVICE_MAX_BLOCK_THREADS));
        line("largest block", three(CULVERT_DEVICE_MAX_BLOCK_X));
        line("largest grid", three(CULVERT_DEVICE_MAX_GRID_X));
        line("most shared memory in a block", bytes(CULVERT_DEVICE_MAX_SHARED_BYTES));
    }
    if (integer(CULVERT_DEVICE_WARP_SIZE) > 0) line("warp size", integer(CULVERT_DEVICE_WARP_SIZE));
    if (integer(CULVERT_DEVICE_PLATFORM) < 0) return out;
    line("platform", integer(CULVERT_DEVICE_PLATFORM));
    line("type", std::array{"other", "CPU", "GPU", "accelerator"}.at(integer(CULVERT_DEVICE_TYPE)));
    line("profile", property(CULVERT_DEVICE_PROFILE));
    line("version", property(CULVERT_DEVICE_VERSION));
    line("driver", property(CULVERT_DEVICE_DRIVER_VERSION));
    line("largest array", bytes(CULVERT_DEVICE_MAX_ALLOCATION));
    line("dedicated local memory", yes_or_no(CULVERT_DEVICE_DEDICATED_LOCAL_MEMORY));
    line("cache", bytes(CULVERT_DEVICE_CACHE_BYTES), " in lines of ", bytes(CULVERT_DEVICE_CACHE_LINE_BYTES));
    line("constant buffer", bytes(CULVERT_DEVICE_MAX_CONSTANT_BYTES));
    line("out-of-order queues", yes_or_no(CULVERT_DEVICE_OUT_OF_ORDER_QUEUES));
    line("profiling queues", yes_or_no(CULVERT_DEVICE_PROFILING_QUEUES));
    line("timer resolution", integer(CULVERT_DEVICE_TIMER_NANOSECONDS), " ns");
    line("float16", abilities(integer(CULVERT_DEVICE_FLOAT16_ABILITIES)));
    line("float32", abilities(integer(CULVERT_DEVICE_FLOAT32_ABILITIES)));
    line("float64", abilities(integer(CULVERT_DEVICE_FLOAT64_ABILITIES)));
    line("extensions", property(CULVERT_DEVICE_EXTENSIONS));
    return out;
}

std::shared_ptr<Queue> Device::lease_queue() {
    const Entered entered(alive());
    Queue* queue = nullptr;
    {
        const std::scoped_lock lock(queues_mutex_);
        // A queue with unfinished work would hold up its next user, but making new ones without end would be worse.
        constexpr size_t most_left_busy = 32;
        const auto asked = spare_queues_.rbegin() + std::min(spare_queues_.size(), most_left_busy);
        const auto idle = std::find_if(spare_queues_.rbegin(), asked, [](Queue* q) { return q->idle(); });
        if (idle != asked || spare_queues_.size() >= most_left_busy) {
            const auto chosen = idle != asked ? std::prev(idle.base()) : spare_queues_.begin();
            queue = *chosen;
            spare_queues_.erase(chosen);
        } else {
            // Room for every queue, so that giving one back cannot fail.
            queues_.reserve(std::bit_ceil(queues_.size() + 1));
            spare_queues_.reserve(queues_.capacity());
            queue = queues_.emplace_back(make_queue().release());
        }
    }
    return {queue, [this](Queue* returned) {
                returned->cancel_recording();
                returned->alarms.forget();
                const std::scoped_lock lock(queues_mutex_);
                spare_queues_.push_back(returned);
            }};
}

Queue& Device::join_uses(const Buffer& buffer) {
    Queue* last = buffer.uses.back().queue;
    if (std::ranges::none_of(buffer.uses, [&](const Use& use) { return use.queue != last && is_pending(use); }))
        return *last;
    try {
        joiner_made_([&] { joiner_ = lease_queue(); });
        for (const Use& use : buffer.uses) gate::follow(*joiner_, use);
        return *joiner_;
    } catch (const std::exception&) {
        // Waiting here is better than leaking.
        await_uses(buffer);
        return *last;
    }
}

void Device::defer_past_uses(const Buffer& buffer, Continuation then) {
    if (std::ranges::none_of(buffer.uses, is_pending))
        return housekeeping().post([then = std::move(then)] { then(nullptr); });
    for (const Use& use : buffer.uses) {
        if (!capture::is_open(*use.queue)) continue;
        const auto heir = std::make_shared<Buffer>(*this, nullptr, 0);
        heir->uses = buffer.uses;
        return capture::when_over(*use.queue, [this, heir, then = std::move(then)] { after_uses(*heir, then); });
    }
    const Entered entered(alive());
    join_uses(buffer).notify(std::move(then));
}

void Device::await_uses(const Buffer& buffer) {
    for (const Use& use : buffer.uses) use.queue->synchronize();
}

void Device::trim() {
    const Entered entered(alive());
    // The first round ends the work and what follows on from it, and the second the frees that those queued.
    for (int round = 0; round < 2; ++round) {
        std::unique_lock lock(queues_mutex_);
        const std::vector<Queue*> queues = queues_;
        lock.unlock();
        for (Queue* queue : queues) {
            if (capture::is_open(*queue)) continue;
            const uint64_t submitted = queue->timeline.submitted();
            queue->mark(Timing::untimed)->synchronize();
            queue->timeline.complete(submitted);
        }
        housekeeping().drain();
    }
    aliases::forget_freed(*this);
    trim_pool();
}

void Device::lose(const Error& cause) const {
    auto lost = std::make_unique<Error>(cause);
    lost->status = CULVERT_DEVICE_LOST;
    lost->message = text(id_, " is lost until the process restarts; the first cause: ", cause.message);
    const Error* none = nullptr;
    if (lost_.compare_exchange_strong(none, lost.get(), std::memory_order_acq_rel)) std::ignore = lost.release();
}

}  // namespace culvert
