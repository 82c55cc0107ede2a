#pragma once

#include <deque>
#include <map>

#include "runtime/context.hpp"
#include "runtime/queue.hpp"

namespace culvert {

/// The calls on a context, as totals for each name and as the latest events.
class Profile final : public Listener {
public:
    /// Times are in nanoseconds.
    struct Row {
        bool is_label = false;
        std::string name;
        int64_t calls = 0;
        int64_t device_time = 0;
        int64_t host_time = 0;
        int64_t bytes = 0;
        int64_t waits = 0;
        int64_t wait_time = 0;
    };

    struct Event {
        enum class Track : uint8_t { thread, stream };

        std::shared_ptr<const std::string> name;
        bool is_label;
        Track track;
        int64_t number;  // Of the thread or the stream.
        int64_t start;   // From the profile's own.
        int64_t length;
        int64_t bytes;
        int64_t waits;
    };

    explicit Profile(Device& device);

    [[nodiscard]] std::string describe() const override { return "profile"; }
    [[nodiscard]] Device& device() const { return device_; }

    void hear(const CallRecord& record) override;

    // These two wait for the work of the calls so far.
    [[nodiscard]] std::vector<Row> rows();
    [[nodiscard]] std::vector<Event> events();

private:
    using Key = std::pair<bool, std::string>;

    struct Totals : Row {
        std::shared_ptr<const std::string> shared_name;
    };

    // Work whose time is not yet known.
    struct Pending : CallRecord::Stretch {
        Totals* totals;
        Event event;
    };

    Totals& totals_for(bool is_label, const std::string& name);
    void add(Event event);
    void settle();
    std::unique_lock<std::mutex> settled();

    Device& device_;
    CallRecord::Clock::time_point start_;

    std::mutex mutex_;
    std::map<Key, Totals> totals_;
    std::deque<Event> events_;
    std::deque<Pending> pending_;
    std::map<const Queue*, int64_t> streams_;

    // A point on the device's clock, and its time.
    std::shared_ptr<Marker> origin_;
    int64_t origin_time_ = 0;
};

/// A name for a stretch of a stream's work.
class Label final : public Object {
public:
    static constexpr culvert_kind object_kind = CULVERT_KIND_LABEL;

    Label(const Stream& stream, std::string name);
    Label(const Label&) = delete;
    Label& operator=(const Label&) = delete;
    ~Label() override;

    [[nodiscard]] std::string describe() const override { return text("label ", Quoted{record_.name}); }

private:
    Queue& queue_;
    CallRecord record_;
    uint64_t range_ = 0;
};

}  // namespace culvert
