#include "runtime/api_call.hpp"

#include "log/nvtx.hpp"
#include "os/threads.hpp"
#include "runtime/capture.hpp"
#include "runtime/context.hpp"

namespace culvert {

struct ApiCall::Followed : CallRecord {
    // Calls that only look something up would bury the operations, so a call joins in when it first does more.
    void join_once(Context& context) {
        if (!std::exchange(has_joined, true)) join(context);
    }

    void show_once() {
        if (nvtx::is_wanted() && !std::exchange(is_shown, true)) nvtx::push(name);
    }

    const char* function = nullptr;
    Followed* outer = nullptr;
    bool has_joined = false;
    bool is_shown = false;
    bool is_at_work = false;
};

namespace {

thread_local ApiCall::Followed* innermost_call = nullptr;

}  // namespace

std::atomic<int> ApiCall::followers = nvtx::is_wanted() ? 1 : 0;

Listener::Listener() : Object(object_kind) { ++ApiCall::followers; }

Listener::~Listener() { --ApiCall::followers; }

std::string short_name(std::string_view function) {
    std::string name(function.substr(function.find('_') + 1));
    if (const size_t gap = name.find('_'); gap != std::string::npos) name[gap] = '.';
    return name;
}

void CallRecord::join(Context& context) {
    thread = this_thread_number();
    for (auto& listener : context.attached<Listener>()) listeners.emplace_back(listener);
}

void CallRecord::finish() noexcept {
    length = Clock::now() - start;
    std::erase_if(stretches, [](const Stretch& stretch) { return !stretch.end; });
    for (const auto& weak : std::exchange(listeners, {})) {
        if (const auto listener = weak.lock()) quietly([&] { listener->hear(*this); });
    }
}

ApiCall::Followed* ApiCall::begin(const char* function, CallRecord::Kind kind) noexcept {
    std::unique_ptr<Followed> made;
    if (function != nullptr) quietly([&] { (made = std::make_unique<Followed>())->name = short_name(function); });
    if (!made) return nullptr;
    made->kind = kind;
    made->function = function;
    made->outer = std::exchange(innermost_call, made.get());
    return made.release();
}

void ApiCall::end(Followed* followed) noexcept {
    const std::unique_ptr<Followed> owned(followed);
    if (owned->is_shown) nvtx::pop();
    innermost_call = nullptr;
    owned->finish();
    innermost_call = owned->outer;
}

const char* ApiCall::function() noexcept { return innermost_call != nullptr ? innermost_call->function : nullptr; }

void ApiCall::detail(std::string_view what) noexcept {
    if (innermost_call != nullptr && !what.empty()) quietly([&] { innermost_call->name += text(" ", what); });
}

void ApiCall::note_made(const Object& made) noexcept {
    Followed* const call = innermost_call;
    if (call == nullptr || call->listeners.empty()) return;
    quietly([&] { made.visit_memory([&](Buffer&, ByteRange range) { call->bytes_made += range.end - range.begin; }); });
}

bool ApiCall::begin_work(const Stream& stream) noexcept {
    Followed* const call = innermost_call;
    if (call == nullptr || call->is_at_work || !stream.shared_context()) return false;
    Queue& queue = stream.queue();
    quietly([&] {
        call->show_once();
        call->join_once(stream.context());
        int64_t bytes = 0;
        for (const Access& access : queue.accesses) bytes += access.range.end - access.range.begin;
        call->bytes_given = std::max(call->bytes_given, bytes);
        // The other device of a copy has another clock.
        if (call->listeners.empty() || &queue.device != &stream.context().device()) return;
        if (queue.is_recording() || capture::is_open(queue)) return;
        call->stretches.push_back({&queue, queue.mark(Timing::timed), nullptr});
        call->is_at_work = true;
    });
    return call->is_at_work;
}

void ApiCall::end_work(Queue& queue) noexcept {
    innermost_call->is_at_work = false;
    quietly([&] { innermost_call->stretches.back().end = queue.mark(Timing::timed); });
}

CallRecord* ApiCall::begin_wait(const Queue& queue, Context* context) noexcept {
    Followed* const call = innermost_call;
    if (call == nullptr) return nullptr;
    quietly([&] {
        call->show_once();
        if (context != nullptr) call->join_once(*context);
    });
    if (queue.device.is_host()) return nullptr;
    ++call->waits;
    call->waited -= CallRecord::Clock::now().time_since_epoch();
    return call;
}

}  // namespace culvert
