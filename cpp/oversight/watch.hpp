// Following and stopping long work. The work only sets and reads a few words, so none of a program's code runs inside
// it.
#pragma once

#include <culvert/watch.h>

#include "runtime/operation.hpp"
#include "threads/stop.hpp"

namespace culvert {

/// What users hold.
class Watch final : public Object {
public:
    static constexpr culvert_kind object_kind = CULVERT_KIND_WATCH;

    struct Reading {
        culvert_stage stage;
        float fraction;
    };

    Watch() : Object(object_kind) {}

    [[nodiscard]] std::string describe() const override { return "watch"; }

    std::atomic<Reading> reading{{CULVERT_STAGE_IDLE, 0}};
    std::atomic<bool> is_cancelled = false;
};

/// For the length of one call: the watches that were open on its context, and on those around it, when it began. Any
/// thread may use them.
class Watchers {
public:
    explicit Watchers(const Operation& op);
    Watchers(const Watchers&) = delete;
    Watchers& operator=(const Watchers&) = delete;
    ~Watchers();

    /// Fails with CULVERT_CANCELLED if one has been cancelled, or the thread has been asked to stop. So do the reports.
    void heed() const;

    void report(culvert_stage stage, double fraction) const;

    /// The same for work that is only queued. It waits for that if anyone watches.
    void report_queued(Operation& op, culvert_stage stage, double fraction) const;

private:
    std::vector<std::shared_ptr<Watch>> watches_;
};

/// While it lives, cancelling one of a context's watches stops the calling thread wherever that can be stopped. So the
/// work must write to no array of the user's meanwhile.
class Watched final : public stop::Source {
public:
    explicit Watched(Context& context) : watches_(context.attached<Watch>()) { stop::heed(); }

    [[nodiscard]] bool is_raised() const noexcept override;
    [[nodiscard]] bool can_be_raised() const noexcept override { return !watches_.empty(); }

private:
    std::vector<std::shared_ptr<Watch>> watches_;
};

}  // namespace culvert
