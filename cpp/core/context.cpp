#include "core/context.hpp"

#include <algorithm>
#include <charconv>

#include "core/host.hpp"
#include "core/queue.hpp"

namespace culvert {
namespace {

int64_t default_budget(const Device& device) {
    const std::string setting = environment("CULVERT_MEMORY_BUDGET");
    if (setting.empty()) return std::min(device.integer(CULVERT_DEVICE_TOTAL_MEMORY), host::total_memory()) / 4 * 3;
    int64_t count = 0;
    const char* end = std::from_chars(setting.data(), setting.data() + setting.size(), count).ptr;
    const std::string unit = lower_case(end);
    const size_t power = unit.empty() ? 0 : std::string_view(" kmgt").find(unit[0]);
    const bool known = unit.empty() || (power >= 1 && power <= 4 &&
                                        (unit.size() == 1 || unit.substr(1) == "b" || unit.substr(1) == "ib"));
    require(known && count > 0 && count <= INT64_MAX >> (10 * power), "CULVERT_MEMORY_BUDGET is ", Quoted{setting},
            "; it must be a whole number of bytes, with K, M, G or T after it if wanted");
    return count << (10 * power);
}

}  // namespace

Context::Context(Device& device) : Object(object_kind), device_(device), budget_(default_budget(device)) {}

Handle Context::open(Device& device) {
    const auto context = std::make_shared<Context>(device);
    const Handle handle = publish(context, nullptr);
    try {
        context->own_stream_ = context->add_stream(true);
    } catch (...) {
        context->close();
        throw;
    }
    return handle;
}

Handle Context::create_stream() { return add_stream(false); }

Handle Context::add_stream(bool own) {
    auto self = std::static_pointer_cast<Context>(shared_from_this());
    return publish(std::make_shared<Stream>(std::move(self), device_.lease_queue(), own), this);
}

void Context::set_budget(int64_t bytes) {
    require(bytes > 0, "the memory budget is ", bytes, " bytes; it must be positive");
    budget_ = bytes;
}

int64_t Context::count(culvert_kind kind) const {
    require(kind >= CULVERT_KIND_ANY && kind <= CULVERT_KIND_FACTORIZATION, "kind is ", kind, ", which no object has");
    return std::ranges::count_if(children(), [&](const auto& child) {
        return child->closable() && (kind == CULVERT_KIND_ANY || child->kind() == kind);
    });
}

std::string Context::list() const {
    std::string lines;
    for (const auto& child : children()) {
        if (child->closable()) lines += child->describe() + "\n";
    }
    return lines;
}

void Stream::synchronize() const {
    queue_->device.require_alive();
    const Entered entered(queue_->device);
    const uint64_t submitted = queue_->timeline.submitted();
    queue_->synchronize();
    queue_->timeline.complete(submitted);
}

}  // namespace culvert
