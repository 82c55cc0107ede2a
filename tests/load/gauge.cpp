#include "gauge.hpp"

#include <malloc.h>

#include <fstream>
#include <iostream>

namespace {

constexpr int64_t kib = 1024;
constexpr int64_t mib = 1024 * kib;

int64_t allocated_by_malloc() {
#if __GLIBC_PREREQ(2, 33)
    const auto totals = mallinfo2();
#else
    const auto totals = mallinfo();
#endif
    return static_cast<int64_t>(totals.uordblks) + static_cast<int64_t>(totals.hblkhd);
}

void print(const char* name, const std::vector<int64_t>& readings) {
    std::cout << "  " << name << ", KiB:";
    for (const int64_t bytes : readings) std::cout << ' ' << bytes / kib;
    std::cout << '\n';
}

// A leak raises every reading. Noise raises one, so the lower of the last two is what counts.
void expect_level(const char* name, const std::vector<int64_t>& readings, int64_t margin) {
    print(name, readings);
    const int64_t warm = *std::max_element(readings.begin(), readings.begin() + Gauge::rounds / 2);
    EXPECT_LE(std::min(readings.at(Gauge::rounds - 2), readings.at(Gauge::rounds - 1)) - warm, margin) << name;
}

}  // namespace

culvert_device device_under_load() {
    const char* setting = std::getenv("CULVERT_REQUIRE");
    const std::string required = setting != nullptr ? setting : "";
    const std::string first = required.substr(0, required.find(','));
    return first.empty() ? get(culvert_device_current) : get(culvert_device_find, first.c_str());
}

int64_t process_status(const std::string& field) {
    std::ifstream status("/proc/self/status");
    for (std::string line; std::getline(status, line);) {
        if (line.starts_with(field + ":")) return std::stoll(line.substr(field.size() + 1));
    }
    throw std::runtime_error("the process's status has no " + field);
}

void Gauge::read() {
    // This also waits for the frees that are queued behind work.
    ok(culvert_pool_trim(device_));
    malloc_trim(0);
    used_.push_back(get(culvert_device_integer, device_, CULVERT_DEVICE_POOL_USED));
    reserved_.push_back(get(culvert_device_integer, device_, CULVERT_DEVICE_POOL_RESERVED));
    allocated_.push_back(allocated_by_malloc());
    resident_.push_back(process_status("VmRSS") * kib);
}

void Gauge::expect_flat(int64_t margin) const {
    print("pool in use", used_);
    EXPECT_EQ(used_, Readings(rounds, 0));
    // A GPU's pool grows in steps of 32 MiB, and its driver keeps caches of its own on the host.
    const bool on_cpu = get(culvert_device_text, device_, CULVERT_DEVICE_BACKEND) == std::string_view("cpu");
    expect_level("pool reserved", reserved_, 32 * mib);
    expect_level("allocated by malloc", allocated_, on_cpu ? margin : 16 * mib);
    expect_level("resident", resident_, 64 * mib);
}
