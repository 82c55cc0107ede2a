#pragma once

#include <atomic>
#include <memory>

#include "handles/collector.hpp"
#include "handles/object.hpp"
#include "runtime/device.hpp"

namespace culvert {

class Stream;

/// The most bytes that one matrix or factorization may need.
struct Budget {
    int64_t bytes;

    [[nodiscard]] bool allows(double needed) const { return needed <= static_cast<double>(bytes); }

    /// The parts say what needs the memory.
    template <class... Parts>
    void require(double needed, const Parts&... parts) const {
        if (allows(needed)) return;
        fail(CULVERT_OVER_BUDGET, parts..., " would need ", Bytes{needed}, " of memory, past the budget of ",
             Bytes{static_cast<double>(bytes)}, "; the context's memory budget or CULVERT_MEMORY_BUDGET can raise it");
    }
};

class Context final : public Object {
public:
    static constexpr culvert_kind object_kind = CULVERT_KIND_CONTEXT;

    Context(Device& device, Budget budget) : Object(object_kind), device_(device), budget_(budget.bytes) {}

    ~Context() override;

    /// Publishes a context with its own stream.
    static Handle open(Device& device);

    /// Publishes a child of a stream's context, on the stream's queue.
    static Handle open_scope(const Stream& stream);

    /// Hands one of this scope's objects to its parent.
    void keep(Object& object);

    /// Has a view of another context's array close with this scope too.
    void tie(Object& view);

    /// Some of them may be closed.
    [[nodiscard]] std::vector<Handle> watches();
    void add_watch(Handle watch);

    Handle create_stream() { return add_stream(device_.lease_queue(), false); }
    Handle add_stream(std::shared_ptr<Queue> queue, bool own);

    [[nodiscard]] Device& device() const { return device_; }
    [[nodiscard]] Handle own_stream() const { return own_stream_; }
    [[nodiscard]] Budget budget() const { return {budget_.load()}; }
    void set_budget(int64_t bytes);
    [[nodiscard]] collector::Scoped& made() { return made_; }

    [[nodiscard]] int64_t count(culvert_kind kind) const;
    [[nodiscard]] std::string list() const;
    [[nodiscard]] std::string describe() const override { return text("context on ", device_); }

private:
    static Handle open(std::shared_ptr<Queue> queue, Context* parent);

    bool untie(const Object& view);

    Device& device_;
    Handle own_stream_ = 0;
    std::atomic<int64_t> budget_;
    collector::Scoped made_;
    std::mutex lists_mutex_;
    std::vector<Handle> ties_;
    std::vector<Handle> watches_;
};

class Stream final : public Object {
public:
    friend Context;

    static constexpr culvert_kind object_kind = CULVERT_KIND_STREAM;

    Stream(std::shared_ptr<Context> context, std::shared_ptr<Queue> queue, bool own)
        : Object(object_kind), context_(std::move(context)), queue_(std::move(queue)), own_(own) {}
    ~Stream() override;

    [[nodiscard]] Context& context() const { return *context_; }
    [[nodiscard]] Queue& queue() const { return *queue_; }
    [[nodiscard]] bool closable() const override { return !own_; }
    [[nodiscard]] std::string describe() const override { return "stream"; }

    /// Refuses what a graph cannot hold, while the stream records one.
    void require_live(const char* what) const;

    /// A passing stream with no handle, for work that must not hold up any of the user's.
    static Stream aside(const std::shared_ptr<Context>& context) {
        return {context, context->device().lease_queue(), true};
    }

    [[nodiscard]] const std::shared_ptr<Context>& shared_context() const { return context_; }

    /// Itself if it is on a device, or else a passing stream there that has no handle.
    std::shared_ptr<Stream> on(Device& device);

    /// Other threads may go on queueing meanwhile.
    void synchronize() const;

    /// Hands a result to this stream's context.
    [[nodiscard]] Handle adopt(const std::shared_ptr<Object>& result) const { return publish(result, context_.get()); }

private:
    std::shared_ptr<Context> context_;
    std::shared_ptr<Queue> queue_;
    bool own_;
};

}  // namespace culvert
