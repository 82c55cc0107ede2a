// A team is the threads that run one item of a team job together: a block on a GPU, and one thread on the CPU. Code for
// both is a template over the team's type. The GPU's is `Warps`, and the CPU's is below.
//
// A team has `members` threads, in `groups` groups of `lanes` each. On a GPU a group is a warp. Every member must reach
// each call of sync(), and every lane of a group each call that has `lane` in its name.
#pragma once

#include <atomic>
#include <bit>
#include <cstdint>
#include <thread>

#include "threads/stop.hpp"

namespace culvert {

struct Solo {
    static constexpr int member = 0;
    static constexpr int members = 1;
    static constexpr int group = 0;
    static constexpr int groups = 1;
    static constexpr int lane = 0;
    static constexpr int lanes = 1;

    /// Memory that the members share, and that no other team sees. It starts with any contents.
    template <class T>
    [[nodiscard]] T* shared() const {
        return static_cast<T*>(memory);
    }

    static void sync() {}
    static void sync_lanes() {}

    /// Gives each lane the sum over its group.
    template <class T>
    static T lane_sum(T value) {
        return value;
    }

    /// The same for any way to combine two values, in which their order must not matter.
    template <class T, class F>
    static T lane_combined(T value, F /*combine*/) {
        return value;
    }

    /// A bit for each lane whose condition holds.
    static uint32_t lanes_where(bool condition) { return condition ? 1 : 0; }

    static int count_bits(uint32_t bits) { return std::popcount(bits); }

    // Work that depends on other teams' work. If teams take their work in an order in which nothing needs what comes
    // later, none waits for a team that has not started.

    /// Gives every member the first of so many tickets. It overwrites the shared memory. A team that stops here
    /// holds no ticket, so no other is left waiting.
    static uint32_t take(uint32_t* taken, uint32_t count) {
        stop::heed();
        return std::atomic_ref(*taken).fetch_add(count, std::memory_order_relaxed);
    }

    /// Adds 1 to a count. Whoever awaits that sees all that the team wrote before its last barrier.
    static void announce(uint32_t* count) { std::atomic_ref(*count).fetch_add(1, std::memory_order_release); }

    /// Waits until a count has reached a number, and gives it.
    static uint32_t await(uint32_t* count, uint32_t least) {
        for (int64_t tries = 0;; ++tries) {
            if (const uint32_t seen = std::atomic_ref(*count).load(std::memory_order_acquire); seen >= least)
                return seen;
            if (tries > 1000) std::this_thread::yield();
        }
    }

    // Updates of a word that others may update at once. Their order has no effect on the outcome. The first two are for
    // shared memory, and the rest for an array.

    template <class T>
    static void add_shared(T* word, T term) {
        *word += term;
    }

    static void raise_shared(uint64_t* word, uint64_t least) {
        if (*word < least) *word = least;
    }

    static void add(uint64_t* word, uint64_t term) {
        std::atomic_ref(*word).fetch_add(term, std::memory_order_relaxed);
    }

    static void raise(uint64_t* word, uint64_t least) {
        const std::atomic_ref shared(*word);
        uint64_t seen = shared.load(std::memory_order_relaxed);
        while (seen < least && !shared.compare_exchange_weak(seen, least, std::memory_order_relaxed)) {
        }
    }

    /// What such a word holds at the moment.
    static uint64_t peek(uint64_t* word) { return std::atomic_ref(*word).load(std::memory_order_relaxed); }

    /// Sets a word that is 0, and gives what it then holds.
    static uint64_t claim(uint64_t* word, uint64_t value) {
        uint64_t seen = 0;
        return std::atomic_ref(*word).compare_exchange_strong(seen, value, std::memory_order_relaxed) ? value : seen;
    }

    void* memory = nullptr;
};

}  // namespace culvert
