// Following the calls of the C API, for profiles and for Nsight. While nobody follows, each hook is one load.
#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "handles/object.hpp"

namespace culvert {

class Context;
class Listener;
class Marker;
class Queue;
class Stream;

/// What one call did, or what happened under a label.
struct CallRecord {
    using Clock = std::chrono::steady_clock;

    enum class Kind : uint8_t {
        call,
        sequel,  // The rest of a call that has returned.
        label,
    };

    /// A stretch of a queue's work, between timed markers.
    struct Stretch {
        const Queue* queue;
        std::shared_ptr<Marker> start;
        std::shared_ptr<Marker> end;
    };

    /// Finds those who listen to a context.
    void join(Context& context);

    /// Tells them, once the record is whole.
    void finish() noexcept;

    Kind kind = Kind::call;
    std::string name;
    int64_t thread = 0;
    Clock::time_point start = Clock::now();
    Clock::duration length{};
    std::vector<Stretch> stretches;
    int64_t bytes_given = 0;
    int64_t bytes_made = 0;
    int64_t waits = 0;
    Clock::duration waited{};
    std::vector<std::weak_ptr<Listener>> listeners;
};

/// An object that hears of the calls on the context that it is attached to.
class Listener : public Object {
public:
    static constexpr culvert_kind object_kind = CULVERT_KIND_PROFILE;

    Listener();
    ~Listener() override;

    /// No lock is held.
    virtual void hear(const CallRecord& record) = 0;
};

/// culvert_blas_scal becomes blas.scal.
std::string short_name(std::string_view function);

/// Goes around a call.
class ApiCall {
public:
    static bool is_followed() { return followers.load(std::memory_order_relaxed) != 0; }

    explicit ApiCall(const char* function, CallRecord::Kind kind = CallRecord::Kind::call) noexcept
        : followed_(is_followed() ? begin(function, kind) : nullptr) {}
    ApiCall(const ApiCall&) = delete;
    ApiCall& operator=(const ApiCall&) = delete;

    ~ApiCall() {
        if (followed_ != nullptr) [[unlikely]]
            end(followed_);
    }

    /// Goes around the host's wait for a queue. The context may be null if the call has begun some work.
    class Wait {
    public:
        Wait(const Queue& queue, Context* context) noexcept
            : record_(is_followed() ? begin_wait(queue, context) : nullptr) {}
        Wait(const Wait&) = delete;
        Wait& operator=(const Wait&) = delete;

        ~Wait() {
            if (record_ != nullptr) [[unlikely]]
                record_->waited += CallRecord::Clock::now().time_since_epoch();
        }

    private:
        CallRecord* record_;
    };

    // The rest is about the calling thread's innermost call, and only for when calls are followed.

    /// The name of its C function, or null.
    static const char* function() noexcept;

    /// Adds to its name, as a kernel's own name is added to that of the launch.
    static void detail(std::string_view what) noexcept;

    static void note_made(const Object& made) noexcept;

    /// An operation's work begins. If this returns true, end_work must follow.
    static bool begin_work(const Stream& stream) noexcept;
    static void end_work(Queue& queue) noexcept;

    /// A tool of NVIDIA's counts as one.
    static std::atomic<int> followers;

    struct Followed;

private:
    [[gnu::cold]] static Followed* begin(const char* function, CallRecord::Kind kind) noexcept;
    static void end(Followed* followed) noexcept;
    [[gnu::cold]] static CallRecord* begin_wait(const Queue& queue, Context* context) noexcept;

    Followed* followed_;
};

}  // namespace culvert
