#pragma once

#include "base/numeric.hpp"

namespace culvert::cuda {

/// Moves a value a word at a time, so that it may be a struct.
template <class T, class F>
T by_words(const T& value, F move) {
    struct Words {
        uint32_t at[sizeof(T) / 4];
    } words = same_bits<Words>(value);
#pragma unroll
    for (uint32_t& word : words.at) word = move(word);
    return same_bits<T>(words);
}

extern __shared__ __align__(16) char team_memory[];

/// A block of warps, as the team that compute/team.hpp describes.
struct Warps {
    static constexpr int lanes = 32;
    const int member = threadIdx.x;
    const int members = blockDim.x;
    const int lane = threadIdx.x % lanes;
    const int group = threadIdx.x / lanes;
    const int groups = blockDim.x / lanes;

    template <class T>
    static T* shared() {
        return reinterpret_cast<T*>(team_memory);
    }

    static void sync() { __syncthreads(); }
    static void sync_lanes() { __syncwarp(); }

    template <class T>
    static T lane_sum(T value) {
        if constexpr (is_complex_v<T>) {
            return {lane_sum(value.re), lane_sum(value.im)};
        } else {
            for (int distance = lanes / 2; distance > 0; distance /= 2) value += __shfl_xor_sync(~0U, value, distance);
            return value;
        }
    }

    /// With a width, each run of so many lanes is combined by itself.
    template <class T, class F>
    static T lane_combined(T value, F combine, int width = lanes) {
        for (int distance = width / 2; distance > 0; distance /= 2)
            value =
                combine(value, by_words(value, [&](uint32_t word) { return __shfl_xor_sync(~0U, word, distance); }));
        return value;
    }

    static uint32_t lanes_where(bool condition) { return __ballot_sync(~0U, condition); }
    static int count_bits(uint32_t bits) { return __popc(bits); }

    uint32_t take(uint32_t* taken, uint32_t count) const {
        sync();
        if (member == 0) *shared<uint32_t>() = atomicAdd(taken, count);
        sync();
        const uint32_t first = *shared<uint32_t>();
        sync();
        return first;
    }

    static void announce(uint32_t* count) {
        asm volatile("red.release.gpu.global.add.u32 [%0], 1;" ::"l"(count) : "memory");
    }

    // Those who have long to wait leave the count's line of the cache to the others.
    static uint32_t await(uint32_t* count, uint32_t least) {
        for (uint32_t seen = 0;; __nanosleep(min(least - seen - 1, 4U) * 250 + 20)) {
            asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(seen) : "l"(count) : "memory");
            if (seen >= least) return seen;
        }
    }

    static void add_shared(uint32_t* word, uint32_t term) { atomicAdd(word, term); }

    // Shared memory adds 64 bits only by retrying, which crawls where many threads meet.
    static void add_shared(uint64_t* word, uint64_t term) {
        auto* halves = reinterpret_cast<uint32_t*>(word);
        const auto low = static_cast<uint32_t>(term);
        const uint32_t high = static_cast<uint32_t>(term >> 32) + (atomicAdd(halves, low) > ~low ? 1 : 0);
        if (high != 0) atomicAdd(halves + 1, high);
    }

    static void raise_shared(uint64_t* word, uint64_t least) { raise(word, least); }
    static void add(uint64_t* word, uint64_t term) { atomicAdd(as_atomic(word), term); }

    static uint64_t peek(uint64_t* word) { return *static_cast<volatile uint64_t*>(word); }

    static void raise(uint64_t* word, uint64_t least) {
        if (peek(word) < least) atomicMax(as_atomic(word), least);
    }

    static uint64_t claim(uint64_t* word, uint64_t value) {
        const uint64_t seen = atomicCAS(as_atomic(word), 0, value);
        return seen != 0 ? seen : value;
    }

    // The rest is for jobs that run on a GPU alone.

    template <class T>
    static T of_lane(const T& value, int lane) {
        return by_words(value, [&](uint32_t word) { return __shfl_sync(~0U, word, lane); });
    }

    /// The first lanes get their own values.
    template <class T>
    static T of_earlier_lane(const T& value, int distance) {
        return by_words(value, [&](uint32_t word) { return __shfl_up_sync(~0U, word, distance); });
    }

    /// Gives each lane the sum of the values up to its own, with the earlier ones on the left.
    template <class T>
    T lane_running_sum(T value) const {
#pragma unroll
        for (int distance = 1; distance < lanes; distance *= 2) {
            const T earlier = of_earlier_lane(value, distance);
            if (lane >= distance) value = earlier + value;
        }
        return value;
    }

    /// A barrier that tells every member whether the condition holds for any.
    static bool any(bool condition) { return __syncthreads_or(condition) != 0; }

    /// Adds to a count in shared memory, and gives what it held.
    static int32_t count_shared(int32_t* count) { return atomicAdd(count, 1); }

    /// Sets a word of shared memory that is -1, and gives what it held.
    static int32_t claim_shared(int32_t* word, int32_t value) { return atomicCAS(word, -1, value); }

    static int count_bits(uint64_t bits) { return __popcll(bits); }

private:
    static unsigned long long* as_atomic(uint64_t* word) { return reinterpret_cast<unsigned long long*>(word); }
};

}  // namespace culvert::cuda
