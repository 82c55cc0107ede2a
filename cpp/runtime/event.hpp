#pragma once

#include "runtime/context.hpp"
#include "runtime/queue.hpp"

namespace culvert {

/// A point in a stream, which users can wait for and time.
class Event final : public Object {
public:
    static constexpr culvert_kind object_kind = CULVERT_KIND_EVENT;

    /// Records it.
    explicit Event(Stream& stream);

    [[nodiscard]] std::string describe() const override { return "event"; }
    [[nodiscard]] bool is_done() const;
    void synchronize() const;
    [[nodiscard]] double seconds_since(const Event& start) const;
    void on_completion(Continuation then) const;

    /// Makes a stream's later work wait for it.
    void hold_up(Stream& stream) const;

private:
    Queue& queue_;
    Device& device_;
    uint64_t ticket_ = 0;
    std::shared_ptr<Marker> marker_;
};

void on_completion(Stream& stream, Continuation then);

}  // namespace culvert
