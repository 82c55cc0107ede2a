#include "oversight/watch.hpp"

namespace culvert {

bool Watched::is_raised() const noexcept {
    return std::ranges::any_of(watches_, [](const auto& watch) { return watch->is_cancelled.load(); });
}

Watchers::Watchers(const Operation& op) {
    if (const auto& context = op.stream().shared_context()) watches_ = context->attached<Watch>();
    heed();
}

Watchers::~Watchers() {
    for (const auto& watch : watches_) watch->reading = {CULVERT_STAGE_IDLE, 0};
}

void Watchers::heed() const {
    for (const auto& watch : watches_) {
        if (watch->is_cancelled) fail(CULVERT_CANCELLED, "the work was cancelled through a watch");
    }
    stop::heed();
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
