// Whether memory stays flat over the rounds of a load.
#pragma once

#include "harness.hpp"

/// The device that CULVERT_REQUIRE names first, or else the default one.
culvert_device device_under_load();

/// A number from /proc/self/status, such as "Threads".
int64_t process_status(const std::string& field);

/// Reads only what is this process's own, so other programs may share the device.
class Gauge {
public:
    static constexpr int rounds = 8;

    explicit Gauge(culvert_device device) : device_(device) {}

    /// Call it after each round, when no object of the round is open.
    void read();

    /// The pool must be empty after every round. The rest may warm up for half of them, and then grow by a margin.
    /// The one given is for what malloc has given out, on the CPU.
    void expect_flat(int64_t margin) const;

private:
    using Readings = std::vector<int64_t>;

    culvert_device device_;
    Readings used_;
    Readings reserved_;
    Readings allocated_;
    Readings resident_;
};
