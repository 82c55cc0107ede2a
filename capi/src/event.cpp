#include "runtime/event.hpp"

#include "callback.hpp"

using namespace culvert;
using namespace culvert::capi;

namespace {

Pinned<Event> use(culvert_event handle, const char* name = "event") { return {bits(handle), name}; }

}  // namespace

culvert_status culvert_event_record(culvert_stream stream, culvert_event* event) {
    return give(library::runtime, __func__, event, [&] {
        const auto on = use(stream);
        return on->adopt(std::make_shared<Event>(*on));
    });
}

culvert_status culvert_event_close(culvert_event event) {
    return guard(library::runtime, __func__, [&] { close(*use(event), "event"); });
}

culvert_status culvert_event_is_done(culvert_event event, culvert_bool* done) {
    return give(library::runtime, __func__, done, [&] { return use(event)->is_done() ? 1 : 0; });
}

culvert_status culvert_event_synchronize(culvert_event event) {
    return guard(library::runtime, __func__, [&] { use(event)->synchronize(); });
}

culvert_status culvert_event_elapsed(culvert_event start, culvert_event end, double* seconds) {
    return give(library::runtime, __func__, seconds,
                [&] { return use(end, "end")->seconds_since(*use(start, "start")); });
}

culvert_status culvert_event_on_completion(culvert_event event, culvert_callback callback, void* user,
                                           culvert_release release) {
    return guard_async(library::runtime, __func__, callback, user, release,
                       [&](Continuation then) { use(event)->on_completion(std::move(then)); });
}

culvert_status culvert_stream_wait_for(culvert_stream stream, culvert_event event) {
    return guard(library::runtime, __func__, [&] { use(event)->hold_up(*use(stream)); });
}

culvert_status culvert_stream_on_completion(culvert_stream stream, culvert_callback callback, void* user,
                                            culvert_release release) {
    return guard_async(library::runtime, __func__, callback, user, release,
                       [&](Continuation then) { on_completion(*use(stream), std::move(then)); });
}
