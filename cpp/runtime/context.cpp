#include "runtime/context.hpp"

#include <algorithm>

#include "base/byte_count.hpp"
#include "base/enumeration.hpp"
#include "handles/handles.hpp"
#include "os/host.hpp"
#include "os/process.hpp"
#include "runtime/capture.hpp"
#include "runtime/operation.hpp"

namespace culvert {
namespace {

int64_t default_budget(const Device& device) {
    const std::string setting = environment("CULVERT_MEMORY_BUDGET");
    if (setting.empty()) return std::min(device.integer(CULVERT_DEVICE_TOTAL_MEMORY), host::total_memory()) / 4 * 3;
    const int64_t count = parse_byte_count(setting).value_or(0);
    require(count > 0, "CULVERT_MEMORY_BUDGET is ", Quoted{setting},
            "; it must be a whole number of bytes, with K, M, G or T after it if wanted");
    return count;
}

}  // namespace

Context::~Context() {
    for (const Handle view : ties_) {
        if (const handles::Pin pin(view); pin.get() != nullptr) pin.get()->close();
    }
}

void Context::tie(Object& view) {
    const std::shared_ptr<Object> viewed = view.owner();
    require(viewed && viewed->kind() == CULVERT_KIND_ARRAY, "view is no open view of an array");
    if (owner() == nullptr || viewed->owner().get() == this) return;
    const std::scoped_lock lock(lists_mutex_);
    if (ties_.size() == ties_.capacity()) {
        std::erase_if(ties_, [](Handle tied) { return handles::Pin(tied).get() == nullptr; });
        ties_.reserve(2 * ties_.size());
    }
    ties_.push_back(view.handle());
}

bool Context::untie(const Object& view) {
    const std::scoped_lock lock(lists_mutex_);
    return std::erase(ties_, view.handle()) > 0;
}

std::vector<Handle> Context::watches() {
    const std::scoped_lock lock(lists_mutex_);
    return watches_;
}

void Context::add_watch(Handle watch) {
    const std::scoped_lock lock(lists_mutex_);
    std::erase_if(watches_, [](Handle kept) { return handles::Pin(kept).get() == nullptr; });
    watches_.push_back(watch);
}

Handle Context::open(Device& device) { return open(device.lease_queue(), nullptr); }

Handle Context::open_scope(const Stream& stream) { return open(stream.queue_, stream.context_.get()); }

Handle Context::open(std::shared_ptr<Queue> queue, Context* parent) {
    const Budget budget = parent != nullptr ? parent->budget() : Budget{default_budget(queue->device)};
    const auto context = std::make_shared<Context>(queue->device, budget);
    const Handle handle = publish(context, parent);
    try {
        context->own_stream_ = context->add_stream(std::move(queue), true);
    } catch (...) {
        context->close();
        throw;
    }
    return handle;
}

void Context::keep(Object& object) {
    const std::shared_ptr<Object> parent = owner();
    require(parent != nullptr, "scope is no open scope, and so has no parent to hand an object to");
    const std::shared_ptr<Object> viewed = object.owner();
    Object& kept = viewed && viewed->kind() == CULVERT_KIND_ARRAY ? *viewed : object;
    require(
        kept.kind() != CULVERT_KIND_STREAM && kept.kind() != CULVERT_KIND_CONTEXT && kept.kind() != CULVERT_KIND_WATCH,
        "a watch, a stream or a scope cannot outlive its scope; make it from the parent");
    if (untie(object) && kept.owner().get() != this) return static_cast<Context&>(*parent).tie(object);
    require(kept.move(*this, *parent), "object does not belong to this scope");
}

Handle Context::add_stream(std::shared_ptr<Queue> queue, bool own) {
    auto self = std::static_pointer_cast<Context>(shared_from_this());
    return publish(std::make_shared<Stream>(std::move(self), std::move(queue), own), this);
}

void Context::set_budget(int64_t bytes) {
    require(bytes > 0, "the memory budget is ", bytes, " bytes; it must be positive");
    budget_ = bytes;
}

int64_t Context::count(culvert_kind kind) const {
    require(enumerations::kind.has(kind), "kind is ", kind, ", which no object has");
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

// What the stream made belongs to its context, whose own stream must report any fault in it from now on.
Stream::~Stream() {
    if (own_ || !queue_->alarms.any()) return;
    quietly([&] {
        const handles::Pinned<Stream> heir(context_->own_stream(), "stream");
        Operation op(*heir);
        Queue& waiting = op.queue();
        waiting.wait(*queue_->mark(Timing::untimed));
        waiting.alarms.inherit(queue_->alarms, queue_->timeline.submitted(), waiting.timeline.issued());
    });
}

void Stream::require_live(const char* what) const {
    require(!queue_->is_recording(), "the stream is recording a graph, which cannot hold ", what);
    if (capture::possible.load(std::memory_order_relaxed)) capture::require_none(*queue_, what);
}

std::shared_ptr<Stream> Stream::on(Device& device) {
    if (&device == &queue_->device) return std::static_pointer_cast<Stream>(shared_from_this());
    return std::make_shared<Stream>(context_, device.lease_queue(), true);
}

void Stream::synchronize() const {
    require_live("a wait");
    const Entered entered(queue_->device.alive());
    const uint64_t submitted = queue_->timeline.submitted();
    queue_->synchronize();
    queue_->alarms.heed(submitted);
    queue_->timeline.complete(submitted);
}

}  // namespace culvert
