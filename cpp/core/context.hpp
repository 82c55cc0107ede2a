#pragma once

#include <atomic>
#include <memory>

#include "core/device.hpp"
#include "core/object.hpp"

namespace culvert {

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

    explicit Context(Device& device);

    /// Publishes a context with its own stream.
    static Handle open(Device& device);

    Handle create_stream();

    [[nodiscard]] Device& device() const { return device_; }
    [[nodiscard]] Handle own_stream() const { return own_stream_; }
    [[nodiscard]] Budget budget() const { return {budget_.load()}; }
    void set_budget(int64_t bytes);

    [[nodiscard]] int64_t count(culvert_kind kind) const;
    [[nodiscard]] std::string list() const;
    [[nodiscard]] std::string describe() const override { return text("context on ", device_); }

private:
    Handle add_stream(bool own);

    Device& device_;
    Handle own_stream_ = 0;
    std::atomic<int64_t> budget_;
};

class Stream final : public Object {
public:
    static constexpr culvert_kind object_kind = CULVERT_KIND_STREAM;

    Stream(std::shared_ptr<Context> context, std::shared_ptr<Queue> queue, bool own)
        : Object(object_kind), context_(std::move(context)), queue_(std::move(queue)), own_(own) {}

    [[nodiscard]] Context& context() const { return *context_; }
    [[nodiscard]] Queue& queue() const { return *queue_; }
    [[nodiscard]] bool closable() const override { return !own_; }
    [[nodiscard]] std::string describe() const override { return "stream"; }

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
