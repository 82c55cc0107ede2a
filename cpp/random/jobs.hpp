// The distributions over Philox, and the jobs that fill arrays with them. A distribution gives the values of four
// neighbouring elements, each of which depends only on the seed and its own offset.
#pragma once

#include "random/philox.hpp"
#include "random/unit_functions.hpp"

namespace culvert::random {

inline constexpr const char* jobs = "random/jobs.hpp";

/// What the imaginary parts add to a plane.
inline constexpr uint32_t imaginary_planes = 2;

/// Two neighbouring normal values share their words. In planes of their own, they stay independent of a uniform value
/// that another fill puts beside one of them.
inline constexpr uint32_t normal_planes = 1U << 31;

template <class R>
struct Uniform {
    using Value = R;
    uint32_t plane;

    template <class Source>
    Four<R> operator()(const Source& source) const {
        return uniform<R>(source, plane);
    }
};

/// By Box and Muller's transform.
template <class R>
struct Normal {
    using Value = R;
    uint32_t plane;
    R mean;
    R deviation;
    bool exponential;

    Four<R> operator()(const Philox& source) const {
        Four<R> values = uniform<R>(source, normal_planes + plane);
        for (int lane = 0; lane < 4; lane += 2) transform(values.at[lane], values.at[lane + 1]);
        if (!exponential) return values;
        for (R& value : values.at) value = exp(value);
        return values;
    }

    /// Makes two normal values of two uniform ones.
    void transform(R& first, R& second) const {
        const R radius = deviation * sqrt(-2 * log_of_share(first));
        const Complex<R> unit = on_circle(second);
        first = mean + radius * unit.im;
        second = mean + radius * unit.re;
    }
};

/// The leading bits. U is unsigned.
template <class U>
struct Bits {
    using Value = U;

    template <class Source>
    Four<U> operator()(const Source& source) const {
        if constexpr (sizeof(U) == 8) {
            return long_words(source, 0);
        } else {
            const Four<uint32_t> words = source.words(0);
            Four<U> values;
            for (int lane = 0; lane < 4; ++lane)
                values.at[lane] = static_cast<U>(words.at[lane] >> (32 - 8 * sizeof(U)));
            return values;
        }
    }
};

/// The high 64 bits of a product.
inline uint64_t high_product(uint64_t a, uint64_t b) {
    constexpr uint64_t half = 0xffffffff;
    const uint64_t middle = (a >> 32) * (b & half) + ((a & half) * (b & half) >> 32);
    const uint64_t other = (a & half) * (b >> 32) + (middle & half);
    return (a >> 32) * (b >> 32) + (middle >> 32) + (other >> 32);
}

/// By Lemire's multiplication, which draws again for the few words that would bias it. The sums wrap, so an unsigned U
/// serves signed types too.
template <class U>
struct Integers {
    using Value = U;
    uint64_t lowest;
    uint64_t count;     // 0 stands for 2⁶⁴.
    uint64_t rejected;  // 2⁶⁴ modulo the count.

    Four<U> operator()(const Philox& source) const {
        Four<U> values;
        if (is_short() && guess(source, values) == 0) return values;
        const Four<uint64_t> words = long_words(source, 0);
        for (int lane = 0; lane < 4; ++lane) {
            uint64_t word = words.at[lane];
            for (uint32_t plane = 2; word * count < rejected; plane += 2) word = long_words(source, plane).at[lane];
            values.at[lane] = static_cast<U>(lowest + (count != 0 ? high_product(word, count) : word));
        }
        return values;
    }

    /// Whether the words' low halves can seldom change the result.
    [[nodiscard]] bool is_short() const { return count != 0 && count >> 26 == 0; }

    /// Draws only the high halves, and gives 0 if they are enough.
    template <class Source>
    uint32_t guess(const Source& source, Four<U>& values) const {
        const Four<uint32_t> high = source.words(0);
        uint32_t doubts = 0;
        for (int lane = 0; lane < 4; ++lane) {
            const uint64_t product = uint64_t{high.at[lane]} * static_cast<uint32_t>(count);
            doubts |= static_cast<uint32_t>(product) - 1 < static_cast<uint32_t>(-count) ? 0 : 1;
            values.at[lane] = static_cast<U>(lowest + (product >> 32));
        }
        return doubts;
    }
};

struct Poisson {
    using Value = int64_t;
    double mean;

    Four<int64_t> operator()(const Philox& source) const {
        const Four<double> first = uniform<double>(source, 0);
        Four<int64_t> counts;
        for (int lane = 0; lane < 4; ++lane)
            counts.at[lane] = mean < 10 ? by_inversion(first.at[lane]) : by_rejection(source, lane);
        return counts;
    }

    [[nodiscard]] int64_t by_inversion(double share) const {
        double term = exp(-mean);
        int64_t k = 0;
        // Rounding can leave the sum just short of 1, so the search also ends when the terms no longer count.
        double sum = term;
        while (sum < share && term > 0x1p-56) sum += term *= mean / static_cast<double>(++k);
        return k;
    }

    /// Hörmann's transformed rejection (1993), with the constants of that paper.
    [[nodiscard]] int64_t by_rejection(const Philox& source, int lane) const {
        const double b = 0.931 + 2.53 * sqrt(mean);
        const double a = 0.02483 * b - 0.059;
        for (uint32_t plane = 0;; plane += 4) {
            const double u = uniform<double>(source, plane).at[lane] - 0.5;
            const double v = uniform<double>(source, plane + 2).at[lane];
            const double edge = 0.5 - fabs(u);
            const double k = floor((2 * a / edge + b) * u + mean + 0.43);
            if (edge >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2)) return static_cast<int64_t>(k);
            if (k < 0 || (edge < 0.013 && v > edge)) continue;
            const double hat = v * (1.1239 + 1.1328 / (b - 3.4)) / (a / (edge * edge) + b);
            if (log(hat) <= log_probability(k)) return static_cast<int64_t>(k);
        }
    }

    /// Stirling's series, arranged so that the huge terms of a large mean cancel before they are rounded.
    [[nodiscard]] double log_probability(double k) const {
        if (k < 16) {
            double power = 1;
            for (int i = 1; i <= k; ++i) power *= mean / i;
            return log(power) - mean;
        }
        const double tail = (1.0 / 12 - (1.0 / 360 - 1 / (1260 * k * k)) / (k * k)) / k;
        return k * log1p((mean - k) / k) + (k - mean) - 0.5 * log(6.283185307179586 * k) - tail;
    }
};

/// The generator's offset is read on the device, so that a replay goes on from it.
template <class Distribution>
struct Filling {
    static constexpr const char* header = jobs;
    using T = typename Distribution::Value;
    Distribution distribution;
    uint64_t seed;
    uint64_t* offset;
    T* target;
    int64_t step;
    int64_t count;

    /// They are enough at any offset.
    [[nodiscard]] int64_t groups() const { return divide_up(count + 3, 4); }

    /// Where a group's values begin. The first group may begin before the target.
    [[nodiscard]] int64_t start_of(int64_t group) const { return 4 * group - static_cast<int64_t>(*offset & 3); }

    [[nodiscard]] Philox source(int64_t group) const { return {seed, (*offset + 4 * group) >> 2}; }

    void set(int64_t i, T value) const {
        if (i >= 0 && i < count) target[i * step] = value;
    }
};

/// An item is a group. It moves the offset too, which spares a short fill a second launch.
template <class Distribution>
struct Fill : Filling<Distribution> {
    static constexpr int64_t grain = 4096;
    using Total = int;  // There is nothing to add up, but the offset moves only after every item.
    uint64_t advance;

    void finish(Total /*total*/) const { *this->offset += advance; }

    Total operator()(int64_t group) const {
        const int64_t first = this->start_of(group);
        const auto four = this->distribution(this->source(group));
        for (int lane = 0; lane < 4; ++lane) this->set(first + lane, four.at[lane]);
        return 0;
    }
};

/// A long fill on a GPU. An item is a tile of groups. Unless one instruction can store a lane's four values, a warp
/// passes its values through shared memory, so that each of its stores is to neighbours.
template <class Distribution>
struct FillTiles : Filling<Distribution> {
    static constexpr bool needs_warps = true;
    static constexpr int threads = 256;
    static constexpr int turns = 8;
    static constexpr int64_t tile = int64_t{threads} * turns;
    using T = typename Distribution::Value;

    struct Shared {
        Four<T> values[threads];  // NOLINT(modernize-avoid-c-arrays): NVRTC has no std::array.
    };

    template <class Team>
    void operator()(const Team& team, int64_t item) const {
        const int64_t start = this->start_of(item * tile);
        const Philox first = this->source(item * tile);
        const auto values = [&](int turn) {
            const uint64_t group = first.group + turn * threads + team.member;
            return this->distribution(Philox{first.seed, group << 2 >> 2});
        };
        T* to = this->target + start;
        const bool is_whole = this->step == 1 && start >= 0 && start + 4 * tile <= this->count;
        if (is_whole && sizeof(T) <= 4 && reinterpret_cast<uint64_t>(to) % alignof(Four<T>) == 0) {
            for (int turn = 0; turn < turns; ++turn)
                reinterpret_cast<Four<T>*>(to)[turn * threads + team.member] = values(turn);
            return;
        }
        Four<T>* own = team.template shared<Shared>()->values + team.group * Team::lanes;
        for (int turn = 0; turn < turns; ++turn) {
            own[team.lane] = values(turn);
            team.sync_lanes();
            for (int part = 0; part < 4; ++part) {
                const int within = part * Team::lanes + team.lane;
                const int i = 4 * (turn * threads + team.group * Team::lanes) + within;
                const T value = reinterpret_cast<const T*>(own)[within];
                is_whole ? void(to[i] = value) : this->set(start + i, value);
            }
            team.sync_lanes();
        }
    }
};

/// It has one item.
struct Move {
    static constexpr const char* header = jobs;
    uint64_t* offset;
    uint64_t amount;
    bool from_start;

    void operator()(int64_t /*item*/) const { *offset = (from_start ? 0 : *offset) + amount; }
};

}  // namespace culvert::random
