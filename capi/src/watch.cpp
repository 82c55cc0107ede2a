#include "oversight/watch.hpp"

#include "guard.hpp"

using namespace culvert;
using namespace culvert::capi;

namespace {

Pinned<Watch> use(culvert_watch handle) { return {bits(handle), "watch"}; }

}  // namespace

culvert_status culvert_watch_open(culvert_context context, culvert_watch* watch) {
    return give(library::runtime, __func__, watch,
                [&] { return Pinned<Context>(bits(context), "context")->attach(std::make_shared<Watch>()); });
}

culvert_status culvert_watch_read(culvert_watch watch, culvert_stage* stage, double* fraction) {
    return give(library::runtime, __func__, fraction, [&] {
        require_address(stage);
        const Watch::Reading reading = use(watch)->reading;
        *stage = reading.stage;
        return double{reading.fraction};
    });
}

culvert_status culvert_watch_cancel(culvert_watch watch) {
    return guard(library::runtime, __func__, [&] { use(watch)->is_cancelled = true; });
}

culvert_status culvert_watch_close(culvert_watch watch) {
    return guard(library::runtime, __func__, [&] { close(*use(watch), "watch"); });
}
