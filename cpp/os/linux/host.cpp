#include "os/host.hpp"

#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <optional>

#include "os/files/paths.hpp"
#include "os/threads.hpp"

namespace culvert::host {
namespace {

// The rest of the first line that starts with a key.
std::string after(const std::string& path, std::string_view key = "") {
    std::ifstream file(path);
    // Otherwise a failed allocation would pass for the end of the file, and a limit would be missed for good.
    file.exceptions(std::ios::badbit);
    try {
        for (std::string line; std::getline(file, line);) {
            if (!line.starts_with(key)) continue;
            const size_t start = line.find_first_not_of(" \t:", key.size());
            return start == std::string::npos ? "" : line.substr(start);
        }
    } catch (const std::ios::failure&) {  // NOLINT(bugprone-empty-catch): an unreadable file is as good as none.
    }
    return "";
}

std::optional<int64_t> positive(std::string_view digits) {
    int64_t value = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return value > 0 ? std::optional(value) : std::nullopt;
}

// Visits the process's version 2 control group and each one above it. Any of them may set a limit.
template <class F>
void for_each_group(F visit) {
    const std::string root = "/sys/fs/cgroup";
    std::string group = after("/proc/self/cgroup", "0::");
    for (; group.starts_with('/'); group.resize(group.rfind('/'))) visit(root + group);
    visit(root);
}

}  // namespace

int count_cores() {
    const std::optional<Affinity> allowed = Affinity::of_this_thread();
    int64_t count = allowed ? allowed->count() : sysconf(_SC_NPROCESSORS_ONLN);
    const auto limit = [&](std::optional<int64_t> quota, std::optional<int64_t> period) {
        if (quota && period) count = std::min(count, (*quota + *period - 1) / *period);
    };
    for_each_group([&](const std::string& group) {
        const std::string both = after(group + "/cpu.max");
        limit(positive(both), positive(both.substr(both.find(' ') + 1)));
    });
    limit(positive(after("/sys/fs/cgroup/cpu/cpu.cfs_quota_us")),
          positive(after("/sys/fs/cgroup/cpu/cpu.cfs_period_us")));
    return static_cast<int>(std::max<int64_t>(count, 1));
}

int64_t count_memory() {
    int64_t bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    const auto limit = [&](const std::string& path) { bytes = std::min(bytes, positive(after(path)).value_or(bytes)); };
    for_each_group([&](const std::string& group) { limit(group + "/memory.max"); });
    limit("/sys/fs/cgroup/memory/memory.limit_in_bytes");
    return bytes;
}

int64_t free_memory() {
    const auto kibibytes = positive(after("/proc/meminfo", "MemAvailable"));
    int64_t bytes = kibibytes ? std::min(*kibibytes * 1024, total_memory()) : total_memory();
    for_each_group([&](const std::string& group) {
        const auto limit = positive(after(group + "/memory.max"));
        const auto used = positive(after(group + "/memory.stat", "anon "));
        if (limit && used) bytes = std::min(bytes, std::max<int64_t>(*limit - *used, 0));
    });
    return bytes;
}

// Under WSL and some sandboxes no card is on a bus, and only the driver's files show one.
bool has_nvidia_card() {
    const auto is_one = [](const std::string& device) {
        return after(device + "/vendor") == "0x10de" && after(device + "/class").starts_with("0x03");
    };
    return access("/dev/nvidiactl", F_OK) == 0 || access("/usr/lib/wsl/lib/libcuda.so.1", F_OK) == 0 ||
           std::ranges::any_of(paths_in("/sys/bus/pci/devices", ""), is_one);
}

Processor processor() {
    const std::string facts = "/proc/cpuinfo";
    return {after(facts, "model name"), after(facts, "vendor_id"), positive(after(facts, "cpu MHz")).value_or(0)};
}

}  // namespace culvert::host
