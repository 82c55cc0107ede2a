#include "oversight/reports.hpp"

#include <charconv>
#include <nlohmann/json.hpp>
#include <set>

#include "os/files/destination.hpp"
#include "os/process.hpp"

namespace culvert {
namespace {

using Track = Profile::Event::Track;

std::string fixed_point(int64_t nanoseconds, double unit) {
    std::array<char, 32> digits{};
    const double value = static_cast<double>(nanoseconds) / unit;
    return {digits.data(),
            std::to_chars(digits.data(), digits.data() + digits.size(), value, std::chars_format::fixed, 3).ptr};
}

// A name may be a user's, and must neither break its line nor drive a terminal.
std::string on_one_line(std::string name) {
    std::ranges::replace_if(name, [](char c) { return (c >= 0 && c < ' ') || c == 0x7f; }, ' ');
    return name;
}

std::string json_of(const std::string& content) {
    return nlohmann::json(content).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

// The host's threads are one process of the trace, and the device's streams another.
int64_t process_of(Track track) { return process_id() + (track == Track::stream ? 1 : 0); }

std::string naming(const char* what, Track track, int64_t number, const std::string& name) {
    return text(R"({"ph":"M","name":")", what, R"(","pid":)", process_of(track), R"(,"tid":)", number,
                R"(,"args":{"name":)", json_of(name), "}}");
}

// Labels need not nest, so each is a pair of events with a number of its own.
std::string entry_of(const Profile::Event& event, int64_t serial) {
    const auto head = [&](const char* phase, int64_t time) {
        return text(R"({"ph":")", phase, R"(","name":)", json_of(*event.name), R"(,"pid":)", process_of(event.track),
                    R"(,"tid":)", event.number, R"(,"ts":)", fixed_point(std::max<int64_t>(time, 0), 1e3));
    };
    if (event.is_label) {
        const std::string tail = text(R"(,"cat":"label","id2":{"local":")", serial, R"("}})");
        return text(head("b", event.start), tail, ",\n", head("e", event.start + event.length), tail);
    }
    return text(head("X", event.start), R"(,"cat":"operation","dur":)", fixed_point(event.length, 1e3),
                R"(,"args":{"bytes":)", event.bytes, R"(,"waits":)", event.waits, "}}");
}

}  // namespace

std::string table_of(Profile& profile) {
    std::vector<std::array<std::string, 7>> lines{
        {"calls", "device ms", "host ms", "bytes", "waits", "waited ms", "operation"}};
    for (const Profile::Row& row : profile.rows()) {
        lines.push_back({text(row.calls), fixed_point(row.device_time, 1e6), fixed_point(row.host_time, 1e6),
                         text(Bytes{static_cast<double>(row.bytes)}), text(row.waits), fixed_point(row.wait_time, 1e6),
                         text(row.is_label ? "label " : "", on_one_line(row.name))});
        if (row.is_label) std::fill_n(lines.back().begin() + 3, 3, "");
    }
    std::array<size_t, 6> widths{};
    for (const auto& line : lines) {
        for (size_t k = 0; k < widths.size(); ++k) widths[k] = std::max(widths[k], line[k].size());
    }
    std::string table;
    for (const auto& line : lines) {
        for (size_t k = 0; k < widths.size(); ++k) table.append(widths[k] - line[k].size(), ' ') += line[k] + "  ";
        table += line.back() + "\n";
    }
    return table;
}

std::string rows_of(Profile& profile) {
    std::string lines;
    for (const Profile::Row& row : profile.rows()) {
        lines += text(row.is_label ? 1 : 0, " ", row.calls, " ", row.device_time, " ", row.host_time, " ", row.bytes,
                      " ", row.waits, " ", row.wait_time, " ", on_one_line(row.name), "\n");
    }
    return lines;
}

void write_trace(Profile& profile, const std::string& path) {
    std::vector<Profile::Event> events = profile.events();
    std::ranges::stable_sort(events, {}, &Profile::Event::start);
    FileDestination file(path);
    std::string piece = text("{\"traceEvents\":[\n", naming("process_name", Track::thread, 0, "host"), ",\n",
                             naming("process_name", Track::stream, 0, profile.device().id()));
    std::set<int64_t> streams;
    std::map<int64_t, int64_t> ends;
    for (int64_t serial = 0; Profile::Event& event : events) {
        if (event.track == Track::stream && streams.insert(event.number).second)
            piece += ",\n" + naming("thread_name", event.track, event.number, text("stream ", event.number));
        // Rounding may make neighbours on a stream overlap, and Perfetto drops such an event.
        if (event.track == Track::stream && !event.is_label) {
            event.start = std::max(event.start, ends[event.number]);
            ends[event.number] = event.start + event.length;
        }
        piece += ",\n" + entry_of(event, ++serial);
        if (piece.size() > 1 << 20) file.write(std::exchange(piece, {}));
    }
    file.write(piece + "\n]}\n");
    file.commit();
}

}  // namespace culvert
