#pragma once

#include <cstdint>
#include <thread>

namespace culvert {

/// Who is making a call. That is the system's thread, unless a language runs threads of its own on those.
struct Caller {
    /// Gives the language's number for the thread that is calling, or 0 if it is none of that language's.
    using Identify = uint64_t (*)();

    static void identify_with(Identify identify);
    static Caller current();

    friend bool operator==(const Caller&, const Caller&) = default;

    uint64_t number = 0;
    std::thread::id thread;  // Set only where there is no number.
};

}  // namespace culvert
