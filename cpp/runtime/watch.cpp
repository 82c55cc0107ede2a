#include "runtime/watch.hpp"

#include "handles/handles.hpp"

namespace culvert {

Handle Watch::open(Context& context) {
    const auto watch = std::make_shared<Watch>();
    const Handle handle = publish(watch, &context);
    try {
        context.add_watch(handle);
    } catch (...) {
        watch->close();
        throw;
    }
    return handle;
}

Watchers::Watchers(const Operation& op) {
    for (auto context = op.stream().shared_context(); context;
         context = std::static_pointer_cast<Context>(context->owner())) {
        for (const Handle handle : context->watches()) {
            if (const handles::Pin pin(handle); pin.get() != nullptr)
                watches_.push_back(std::static_pointer_cast<Watch>(pin.get()->shared_from_this()));
        }
    }
    heed();
}

Watchers::~Watchers() {
    for (const auto& watch : watches_) watch->reading = {CULVERT_STAGE_IDLE, 0};
}

void Watchers::heed() const {
    for (const auto& watch : watches_) {
        if (watch->is_cancelled) fail(CULVERT_CANCELLED, "the work was cancelled through a watch");
    }
}

void Watchers::report(culvert_stage stage, double fraction) const {
    heed();
    for (const auto& watch : watches_) watch->reading = {stage, static_cast<float>(fraction)};
}

void Watchers::report_queued(Operation& op, culvert_stage stage, double fraction) const {
    if (!watches_.empty()) op.synchronize();
    report(stage, fraction);
}

}  // namespace culvert
