#include "runtime/context.hpp"

#include <algorithm>

#include "base/byte_count.hpp"
#include "base/enumeration.hpp"
#include "os/host.hpp"
#include "os/process.hpp"
#include "runtime/capture.hpp"
#include "runtime/device_registry.hpp"
#include "runtime/operation.hpp"
#include "threads/budget.hpp"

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

Context::Context(Device& device, const Context* parent)
    : Object(object_kind),
      device_(device),
      budget_(parent != nullptr ? parent->own_budget() : default_budget(device)),
      account_(std::make_shared<MemoryAccount>(parent != nullptr ? parent->account_ : nullptr)) {}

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

std::vector<Handle> Context::overseers() {
    const std::shared_ptr<Object> parent = owner();
    std::vector<Handle> all = parent ? static_cast<Context&>(*parent).overseers() : std::vector<Handle>();
    const std::scoped_lock lock(lists_mutex_);
    all.insert(all.end(), overseers_.begin(), overseers_.end());
    return all;
}

Handle Context::attach(const std::shared_ptr<Object>& overseer) {
    const std::scoped_lock lock(lists_mutex_);
    std::erase_if(overseers_, [](Handle kept) { return handles::Pin(kept).get() == nullptr; });
    overseers_.reserve(overseers_.size() + 1);
    return overseers_.emplace_back(publish(overseer, this));
}

Handle Context::open(Device& device) {
    // A wrong CULVERT_THREADS is refused here, and not in the middle of some work.
    std::ignore = thread_budget();
    devices::note_use(device);
    return open(device.lease_queue(), nullptr);
}

Handle Context::open_scope(const Stream& stream) { return open(stream.queue_, stream.context_.get()); }

Handle Context::open(std::shared_ptr<Queue> queue, Context* parent) {
    const auto context = std::make_shared<Context>(queue->device, parent);
    const Handle handle = context->account_->context = publish(context, parent);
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
    constexpr std::array bound{CULVERT_KIND_STREAM, CULVERT_KIND_CONTEXT, CULVERT_KIND_WATCH, CULVERT_KIND_PROFILE};
    require(std::ranges::count(bound, kept.kind()) == 0,
            "a profile, a watch, a stream or a scope cannot outlive its scope; make it from the parent");
    if (untie(object) && kept.owner().get() != this) return static_cast<Context&>(*parent).tie(object);
    require(kept.move(*this, *parent), "object does not belong to this scope");
    quietly([&] {
        kept.visit_memory([&](Buffer& buffer, ByteRange /*range*/) {
            const std::scoped_lock lock(buffer.device().gate_lock);
            buffer.claim.leave(*account_);
        });
    });
}

Handle Context::add_stream(std::shared_ptr<Queue> queue, bool own) {
    auto self = std::static_pointer_cast<Context>(shared_from_this());
    return publish(std::make_shared<Stream>(std::move(self), std::move(queue), own), this);
}

void Context::set_budget(int64_t bytes) {
    require(bytes > 0, "the memory budget is ", bytes, " bytes; it must be positive");
    budget_ = bytes;
}

void Context::set_limit(int64_t bytes) {
    require(bytes > 0, "the memory limit is ", bytes, " bytes; it must be positive");
    account_->limit = bytes;
}

int64_t Context::count(culvert_kind kind) const {
    require(enumerations::kind.has(kind), "kind is ", kind, ", which no object has");
    return std::ranges::count_if(children(), [&](const auto& child) {
        return child->closable() && (kind == CULVERT_KIND_ANY || child->kind() == kind);
    });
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
    const ApiCall::Wait wait(*queue_, context_.get());
    tasks::await_line(queue_.get());
    const Entered entered(queue_->device.alive());
    const uint64_t submitted = queue_->timeline.submitted();
    queue_->synchronize();
    queue_->alarms.heed(submitted);
    queue_->timeline.complete(submitted);
}

}  // namespace culvert
