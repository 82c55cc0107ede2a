#pragma once

#include <deque>

#include "outcome.hpp"

/// Repeats a run until each host allocation and each vendor call in it has failed once.
class Sweep : public OnDevice {
protected:
    // Finding the device is part of the run.
    void SetUp() override {}

    /// The run gets a new context, throws at its first failure, and returns what it computed.
    void sweep(const std::function<Numbers()>& run);

    /// User data for a callback, which lasts until the run's context is closed and Culvert has released it.
    Outcome* outcome() { return &outcomes_.emplace_back(); }

    /// The same for host memory.
    double* host_memory() { return host_memory_.emplace_back().data(); }

    /// Waits for a callback, and throws if it got a failure.
    static void await(const Outcome* outcome);

    /// An array of float64, unguarded so that a run stays short.
    culvert_array upload(const Extents& shape, const std::vector<double>& values);

private:
    struct Ending;
    struct Tally;

    Ending attempt(const std::function<Numbers()>& run);
    std::vector<std::string> one_round(const std::function<Numbers()>& run, bool settled, Tally& tally);

    std::deque<Outcome> outcomes_;
    std::deque<std::array<double, 4>> host_memory_;
};
