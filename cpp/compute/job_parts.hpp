// A job is a loop that is written once for every back end: a plain struct of arguments, in a header that the host
// compiler and NVRTC both compile. It has
//
//   header        the name of that header
//   operator()(i) the work of one item, which may run beside any other
//   skipped()     optional: whether to do nothing, decided when the work runs
//   Total         optional: what operator() returns. Total{} adds nothing, and the order of the sum is fixed.
//   finish(total) with a Total: runs once, on one thread, after every item
//   grain         optional: how many items are worth a thread of the CPU, if they are unusually heavy
//
// In a team job, a team of threads does each item together, with shared memory and barriers. It has
//
//   header              as above
//   threads             the largest team on a GPU
//   operator()(team, i) a template over the team, which team.hpp describes
//   Shared              optional: the struct that the team's shared memory holds. Otherwise each run gives a size.
//   resident            optional: how many teams must fit one multiprocessor, which limits their registers
//   needs_warps         optional: it runs only on a GPU, and its caller has another form for the CPU
//
// This file has what jobs share.
#pragma once

#include "base/numeric.hpp"

namespace culvert {

template <class Job>
concept Totalling = requires { typename Job::Total; };

template <class Job>
concept Teamed = requires { Job::threads; };

/// What every GPU lets a team have. CULVERT_DEVICE_MAX_SHARED_BYTES may be more.
inline constexpr int64_t most_shared_bytes = 48 << 10;

/// Has a team call use(i, load(i)) for each i below a count. A member loads several before it uses any, so that enough
/// are in flight to fill the memory's bandwidth.
template <class Team, class Load, class Use>
void share_out(const Team& team, int64_t count, Load load, Use use) {
    const int64_t step = team.members;
    int64_t i = team.member;
    if constexpr (Team::lanes > 1) {
        for (; i + 3 * step < count; i += 4 * step) {
            const auto first = load(i);
            const auto second = load(i + step);
            const auto third = load(i + 2 * step);
            const auto fourth = load(i + 3 * step);
            use(i, first);
            use(i + step, second);
            use(i + 2 * step, third);
            use(i + 3 * step, fourth);
        }
    }
    for (; i < count; i += step) use(i, load(i));
}

template <class Job>
bool is_skipped([[maybe_unused]] const Job& job) {
    if constexpr (requires { job.skipped(); }) {
        return job.skipped();
    } else {
        return false;
    }
}

/// A vector in any layout.
template <class T>
struct Strided {
    T* data;
    int64_t step;
    bool conjugated;

    T operator[](int64_t i) const { return conjugated ? conjugate(data[i * step]) : data[i * step]; }
    void set(int64_t i, T value) const { data[i * step] = conjugated ? conjugate(value) : value; }
};

/// A coefficient, from the host unless it has an address.
template <class T>
struct Number {
    T value;
    Strided<T> on_device;

    T operator*() const { return on_device.data != nullptr ? on_device[0] : value; }
};

/// A Total that finds the lowest item of those that meet a condition.
struct First {
    static constexpr int64_t none = highest_integer<int64_t>;

    static First where(bool condition, int64_t item) { return {condition ? item : none}; }
    [[nodiscard]] bool found() const { return index != none; }
    friend First operator+(First a, First b) { return a.index <= b.index ? a : b; }

    int64_t index = none;
};

/// Gives a job that has no finish() one that stores its total.
template <class Job>
struct Stored : Job {
    typename Job::Total* total;

    void finish(typename Job::Total sum) const { *total = sum; }
};

}  // namespace culvert
