#include "guard.hpp"
#include "log/log.hpp"
#include "oversight/leaks.hpp"
#include "runtime/device_registry.hpp"

using namespace culvert;
using namespace culvert::capi;

culvert_status culvert_context_open(culvert_device device, culvert_context* context) {
    return give(library::runtime, __func__, context, [&] {
        start();
        return Context::open(device != nullptr ? *use(device) : *devices::by_default().device);
    });
}

culvert_status culvert_context_open_scope(culvert_stream stream, culvert_context* scope) {
    return give(library::runtime, __func__, scope, [&] { return Context::open_scope(*use(stream)); });
}

culvert_status culvert_context_keep(culvert_context scope, culvert_handle object) {
    return guard(library::runtime, __func__, [&] {
        const handles::Pin kept(bits(object));
        if (kept.get() == nullptr) handles::refuse(bits(object), nullptr, CULVERT_KIND_ANY, "object");
        Pinned<Context>(bits(scope), "scope")->keep(*kept.get());
    });
}

culvert_status culvert_context_tie(culvert_context scope, culvert_array view) {
    return guard(library::runtime, __func__,
                 [&] { use(view, "view")->tie_to(*Pinned<Context>(bits(scope), "scope")); });
}

culvert_status culvert_context_close(culvert_context context) {
    bool was_outermost = false;
    const culvert_status status = guard(library::runtime, __func__, [&] {
        const auto closing = use(context);
        was_outermost = !closing->owner();
        close(*closing, "context");
    });
    if (was_outermost) logs::settle();
    return status;
}

culvert_status culvert_context_device(culvert_context context, culvert_device* device) {
    return give(library::runtime, __func__, device, [&] { return use(context)->device().handle(); });
}

culvert_status culvert_context_stream(culvert_context context, culvert_stream* stream) {
    return give(library::runtime, __func__, stream, [&] { return use(context)->own_stream(); });
}

culvert_status culvert_context_count(culvert_context context, culvert_kind kind, int64_t* count) {
    return give(library::runtime, __func__, count, [&] { return use(context)->count(kind); });
}

culvert_status culvert_context_describe_live(culvert_context context, const char** text) {
    return give(library::runtime, __func__, text, [&] { return lend(leaks::describe_live(*use(context))); });
}

culvert_status culvert_context_memory_budget(culvert_context context, int64_t* bytes) {
    return give(library::runtime, __func__, bytes, [&] { return use(context)->own_budget(); });
}

culvert_status culvert_context_set_memory_budget(culvert_context context, int64_t bytes) {
    return guard(library::runtime, __func__, [&] { use(context)->set_budget(bytes); });
}

culvert_status culvert_context_memory_used(culvert_context context, int64_t* bytes) {
    return give(library::runtime, __func__, bytes, [&] { return use(context)->account()->used.load(); });
}

culvert_status culvert_context_memory_limit(culvert_context context, int64_t* bytes) {
    return give(library::runtime, __func__, bytes, [&] { return use(context)->account()->limit.load(); });
}

culvert_status culvert_context_set_memory_limit(culvert_context context, int64_t bytes) {
    return guard(library::runtime, __func__, [&] { use(context)->set_limit(bytes); });
}

culvert_status culvert_stream_create(culvert_context context, culvert_options options, culvert_stream* stream) {
    return give(library::runtime, __func__, stream, [&] {
        expect_none(options);
        return use(context)->create_stream();
    });
}

culvert_status culvert_stream_close(culvert_stream stream) {
    return guard(library::runtime, __func__, [&] { close(*use(stream), "stream"); });
}

culvert_status culvert_stream_synchronize(culvert_stream stream) {
    return guard(library::runtime, __func__, [&] { use(stream)->synchronize(); });
}

culvert_bool culvert_is_open(culvert_handle handle) {
    const forks::Activity activity;
    return !forks::is_torn() && handles::Pin(bits(handle)).get() != nullptr ? 1 : 0;
}

void culvert_discard(culvert_handle handle) {
    {
        const forks::Activity activity;
        if (forks::is_torn()) return;
        const handles::Pin pin(bits(handle));
        if (pin.get() == nullptr || !pin.get()->closable()) return;
        const bool is_outermost = pin.get()->kind() == CULVERT_KIND_CONTEXT && !pin.get()->owner();
        pin.get()->close();
        if (!is_outermost) return;
    }
    logs::settle();
}
