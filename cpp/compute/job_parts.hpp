// A job is a loop that is written once for every back end: a plain struct of arguments, in a header that the host
// compiler and NVRTC both compile. It has
//
//   header        the name of that header
//   operator()(i) the work of one item, which may run beside any other
//   skipped()     optional: whether to do nothing, decided when the work runs
//   Total         optional: what operator() returns. Total{} adds nothing, and the order of the sum is fixed.
//   finish(total) with a Total: runs once, on one thread, after every item
//
// This file has what jobs share.
#pragma once

#include "base/numeric.hpp"

namespace culvert {

template <class Job>
concept Totalling = requires { typename Job::Total; };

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
