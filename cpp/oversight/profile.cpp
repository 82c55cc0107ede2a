#include "oversight/profile.hpp"

#include <cmath>

#include "log/nvtx.hpp"
#include "runtime/capture.hpp"

namespace culvert {
namespace {

// These keep the memory of a profile that stays open flat.
constexpr size_t most_events = 1 << 18;
constexpr size_t most_names = 4096;
constexpr size_t most_left_pending = 256;

constexpr size_t longest_label = 1024;

int64_t nanoseconds(CallRecord::Clock::duration time) { return std::chrono::nanoseconds(time).count(); }

int64_t nanoseconds_between(const Marker& start, const Marker& end) {
    return std::llround(1e9 * end.seconds_since(start));
}

}  // namespace

Profile::Profile(Device& device) : device_(device) {
    const std::shared_ptr<Queue> idle = device.lease_queue();
    const Entered entered(device);
    origin_ = idle->mark(Timing::timed);
    origin_->synchronize();
    start_ = CallRecord::Clock::now();
}

// Labels that hold a request's number would otherwise make a row each.
Profile::Totals& Profile::totals_for(bool is_label, const std::string& name) {
    Key key{is_label, name};
    if (totals_.size() >= most_names && !totals_.contains(key)) key.second = "(others)";
    Totals& totals = totals_[key];
    if (!totals.shared_name) {
        totals.is_label = is_label;
        totals.name = key.second;
        totals.shared_name = std::make_shared<const std::string>(key.second);
    }
    return totals;
}

void Profile::add(Event event) {
    if (events_.size() == most_events) events_.pop_front();
    events_.push_back(std::move(event));
}

void Profile::hear(const CallRecord& record) {
    const bool is_label = record.kind == CallRecord::Kind::label;
    const bool is_sequel = record.kind == CallRecord::Kind::sequel;
    const std::scoped_lock lock(mutex_);
    Totals& totals = totals_for(is_label, record.name);
    const Event event{
        totals.name == record.name ? totals.shared_name : std::make_shared<const std::string>(record.name),
        is_label,
        Event::Track::thread,
        record.thread,
        nanoseconds(record.start - start_),
        nanoseconds(record.length),
        is_sequel ? 0 : record.bytes_given + record.bytes_made,
        record.waits};
    totals.calls += is_sequel ? 0 : 1;
    totals.host_time += is_sequel ? 0 : event.length;
    totals.bytes += event.bytes;
    totals.waits += record.waits;
    totals.wait_time += nanoseconds(record.waited);
    add(event);
    for (const CallRecord::Stretch& stretch : record.stretches) pending_.push_back({stretch, &totals, event});
    if (pending_.size() > most_left_pending) settle();
}

// The mutex is held. It goes on for as far as the work is done.
void Profile::settle() {
    const Entered entered(device_.alive());
    while (!pending_.empty() && pending_.front().end->is_done()) {
        Pending next = std::move(pending_.front());
        pending_.pop_front();
        next.event.track = Event::Track::stream;
        next.event.number = streams_.try_emplace(next.queue, std::ssize(streams_) + 1).first->second;
        next.event.start = origin_time_ + nanoseconds_between(*origin_, *next.start);
        next.event.length = nanoseconds_between(*next.start, *next.end);
        next.totals->device_time += next.event.length;
        // A GPU gives times in single precision, so a distant origin would blur them.
        if (next.event.start - origin_time_ > 1'000'000'000) {
            origin_ = next.start;
            origin_time_ = next.event.start;
        }
        add(std::move(next.event));
    }
}

// Calls go on meanwhile, so the wait is made with no lock held.
std::unique_lock<std::mutex> Profile::settled() {
    std::unique_lock lock(mutex_);
    std::vector<std::shared_ptr<Marker>> ends;
    ends.reserve(pending_.size());
    for (const Pending& each : pending_) ends.push_back(each.end);
    lock.unlock();
    const Entered entered(device_.alive());
    for (const auto& end : ends) end->synchronize();
    lock.lock();
    settle();
    return lock;
}

std::vector<Profile::Row> Profile::rows() {
    const auto lock = settled();
    std::vector<Row> all;
    all.reserve(totals_.size());
    for (const auto& [key, totals] : totals_) all.push_back(static_cast<const Row&>(totals));
    std::ranges::stable_sort(all, {}, [](const Row& row) { return std::pair(row.is_label, -row.device_time); });
    return all;
}

std::vector<Profile::Event> Profile::events() {
    const auto lock = settled();
    return {events_.begin(), events_.end()};
}

Label::Label(const Stream& stream, std::string name) : Object(object_kind), queue_(stream.queue()) {
    require(name.size() <= longest_label, "name has ", name.size(), " bytes; a label's may have ", longest_label);
    record_.kind = CallRecord::Kind::label;
    record_.name = std::move(name);
    if (ApiCall::is_followed()) record_.join(stream.context());
    if (!record_.listeners.empty() && !queue_.is_recording() && !capture::is_open(queue_)) {
        const Entered entered(queue_.device.alive());
        record_.stretches.push_back({&queue_, queue_.mark(Timing::timed), nullptr});
    }
    if (nvtx::is_wanted()) range_ = nvtx::start(record_.name);
}

Label::~Label() {
    if (nvtx::is_wanted()) nvtx::end(range_);
    if (!record_.stretches.empty())
        queue_.device.clean_up([&] { record_.stretches.back().end = queue_.mark(Timing::timed); });
    record_.finish();
}

}  // namespace culvert
