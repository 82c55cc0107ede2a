#pragma once

#include <atomic>
#include <memory>

#include "handles/collector.hpp"
#include "handles/handles.hpp"
#include "runtime/api_call.hpp"
#include "runtime/device.hpp"

namespace culvert {

class Stream;

/// The most bytes that one matrix or factorization may need.
struct Budget {
    int64_t bytes;
    bool is_limit = false;  // Whether it is the context's memory limit, which is lower.

    [[nodiscard]] bool allows(double needed) const { return needed <= static_cast<double>(bytes); }

    /// The parts say what needs the memory.
    template <class... Parts>
    void require(double needed, const Parts&... parts) const {
        if (allows(needed)) return;
        if (is_limit) {
            fail(CULVERT_OVER_BUDGET, parts..., " would need ", Bytes{needed}, ", past the context's memory limit of ",
                 Bytes{static_cast<double>(bytes)});
        }
        fail(CULVERT_OVER_BUDGET, parts..., " would need ", Bytes{needed}, " of memory, past the budget of ",
             Bytes{static_cast<double>(bytes)}, "; the context's memory budget or CULVERT_MEMORY_BUDGET can raise it");
    }
};

class Context final : public Object {
public:
    static constexpr culvert_kind object_kind = CULVERT_KIND_CONTEXT;

    /// The parent may be null.
    Context(Device& device, const Context* parent);

    ~Context() override;

    /// Publishes a context with its own stream.
    static Handle open(Device& device);

    /// Publishes a child of a stream's context, on the stream's queue.
    static Handle open_scope(const Stream& stream);

    /// Hands one of this scope's objects to its parent.
    void keep(Object& object);

    /// Has a view of another context's array close with this scope too.
    void tie(Object& view);

    /// Publishes an object that oversees the work of this context and of its scopes.
    Handle attach(const std::shared_ptr<Object>& overseer);

    /// The open ones of a kind that oversee this context.
    template <class T>
    [[nodiscard]] std::vector<std::shared_ptr<T>> attached() {
        std::vector<std::shared_ptr<T>> found;
        for (const Handle handle : overseers()) {
            if (const handles::Pin pin(handle); pin.get() != nullptr && pin.get()->kind() == T::object_kind)
                found.push_back(std::static_pointer_cast<T>(pin.get()->shared_from_this()));
        }
        return found;
    }

    Handle create_stream() { return add_stream(device_.lease_queue(), false); }
    Handle add_stream(std::shared_ptr<Queue> queue, bool own);

    [[nodiscard]] Device& device() const { return device_; }
    [[nodiscard]] Handle own_stream() const { return own_stream_; }
    [[nodiscard]] int64_t own_budget() const { return budget_; }
    void set_budget(int64_t bytes);
    void set_limit(int64_t bytes);
    [[nodiscard]] const std::shared_ptr<MemoryAccount>& account() const { return account_; }

    [[nodiscard]] Budget budget() const {
        const int64_t limit = account_->least_limit();
        return limit < budget_ ? Budget{limit, true} : Budget{budget_};
    }

    [[nodiscard]] collector::Scoped& made() { return made_; }

    [[nodiscard]] int64_t count(culvert_kind kind) const;
    [[nodiscard]] std::string describe() const override { return text("context on ", device_); }

private:
    static Handle open(std::shared_ptr<Queue> queue, Context* parent);

    bool untie(const Object& view);
    std::vector<Handle> overseers();

    Device& device_;
    Handle own_stream_ = 0;
    std::atomic<int64_t> budget_;
    std::shared_ptr<MemoryAccount> account_;
    collector::Scoped made_;
    std::mutex lists_mutex_;
    std::vector<Handle> ties_;
    std::vector<Handle> overseers_;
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
    [[nodiscard]] Handle adopt(const std::shared_ptr<Object>& result) const {
        if (ApiCall::is_followed()) ApiCall::note_made(*result);
        return publish(result, context_.get());
    }

    /// Whoever has a lease keeps the queue from going to another stream.
    [[nodiscard]] const std::shared_ptr<Queue>& lease() const { return queue_; }

private:
    std::shared_ptr<Context> context_;
    std::shared_ptr<Queue> queue_;
    bool own_;
};

}  // namespace culvert
