// Softmax and layer normalisation on a GPU, each as one kernel over packed lines. A line is read again for each of a
// few passes, which the cache serves, so memory sees it once.
#pragma once

#include "compute/job_parts.hpp"
#include "compute/unroll.hpp"

namespace culvert::dnn {

/// How a team shares out lines. Up to a group's lanes, several lines go side by side. Past that, a team has one.
struct LineJob {
    static constexpr const char* header = "dnn/line_jobs.hpp";
    static constexpr bool needs_warps = true;
    static constexpr int threads = 1024;

    struct Shared {
        double totals[32 * 5];  // NOLINT(modernize-avoid-c-arrays): NVRTC has no std::array.
    };

    int64_t count;
    int length;
    int sharer_bits;
};

// NOLINTBEGIN(modernize-avoid-c-arrays)
/// A few sums that one pass finds together.
template <class S, int Count>
struct Sums {
    friend Sums operator+(Sums a, const Sums& b) {
        for (int i = 0; i < Count; ++i) a.at[i] += b.at[i];
        return a;
    }

    S at[Count];
};

/// One member's share of a line of T. One that lies past the last line has no elements.
template <class T, class Team>
struct Line {
    Line(const LineJob& job, const Team& team, int64_t item)
        : team(team),
          sharers(1 << job.sharer_bits),
          place(team.member & (sharers - 1)),
          number((item * team.members + team.member) >> job.sharer_bits),
          length(number < job.count ? job.length : 0) {}

    /// The start of this line in an array.
    template <class E>
    E* in(E* array) const {
        return array + number * length;
    }

    /// Calls use(i, load(i)) for each of its elements, with several loads in flight.
    template <class Load, class Use>
    void for_each(Load load, Use use) const {
        constexpr int batch = sizeof(T) < 4 ? 8 : 4;
        for (int first = place; first < length; first += batch * sharers) {
            decltype(load(0)) loaded[batch];
            CULVERT_UNROLL
            for (int turn = 0; turn < batch; ++turn)
                loaded[turn] = load(first + turn * sharers < length ? first + turn * sharers : first);
            CULVERT_UNROLL
            for (int turn = 0; turn < batch; ++turn) {
                if (first + turn * sharers < length) use(first + turn * sharers, loaded[turn]);
            }
        }
    }

    /// Gives each sharer term(i) combined over the whole line.
    template <class V, class Term, class Combine>
    V combined(V neutral, Term term, Combine combine) const {
        V own = neutral;
        for_each(term, [&](int /*i*/, const V& value) { own = combine(own, value); });
        own = team.lane_combined(own, combine, sharers < Team::lanes ? sharers : Team::lanes);
        if (sharers <= Team::lanes) return own;
        V* totals = team.template shared<V>();
        team.sync();
        if (team.lane == 0) totals[team.group] = own;
        team.sync();
        return team.lane_combined(team.lane < team.groups ? totals[team.lane] : neutral, combine);
    }

    template <class Term>
    auto sum(Term term) const {
        using V = decltype(term(0));
        return combined(V{}, term, [](const V& a, const V& b) { return a + b; });
    }

    const Team& team;
    int sharers;
    int place;
    int64_t number;
    int length;
};
// NOLINTEND(modernize-avoid-c-arrays)

template <class T>
struct Softmax : LineJob {
    using S = SumOf<T>;
    bool logarithm;
    const T* x;
    T* y;

    template <class Team>
    void operator()(const Team& team, int64_t item) const {
        const Line<T, Team> line(*this, team, item);
        const auto at = [from = line.in(x)](int i) { return convert<S>(from[i]); };
        // A NaN may drop out here, since it spoils the sum.
        const S largest = line.combined(line.length > 0 ? at(0) : 0, at, [](S a, S b) { return fmax(a, b); });
        const S sum = line.sum([&](int i) { return exp(at(i) - largest); });
        T* to = line.in(y);
        if (logarithm)
            return line.for_each(
                at, [&, level = log(sum)](int i, S value) { to[i] = convert<T>(value - largest - level); });
        line.for_each(at, [&, share = 1 / sum](int i, S value) { to[i] = convert<T>(exp(value - largest) * share); });
    }
};

template <class T>
struct SoftmaxBackward : LineJob {
    using S = SumOf<T>;
    bool logarithm;
    const T* y;
    const T* dy;
    T* dx;

    template <class Team>
    void operator()(const Team& team, int64_t item) const {
        const Line<T, Team> line(*this, team, item);
        const auto output = [from = line.in(y)](int i) { return convert<S>(from[i]); };
        const auto above = [from = line.in(dy)](int i) { return convert<S>(from[i]); };
        const auto write = [&, to = line.in(dx)](auto value) {
            line.for_each(value, [&](int i, S own) { to[i] = convert<T>(own); });
        };
        if (logarithm) return write([&, sum = line.sum(above)](int i) { return above(i) - exp(output(i)) * sum; });
        const S sum = line.sum([&](int i) { return above(i) * output(i); });
        write([&](int i) { return (above(i) - sum) * output(i); });
    }
};

/// The mean has a second part, for what the first one's rounding has left.
template <class S>
struct Normaliser {
    /// No gap's square overflows once it is this much smaller.
    static constexpr S shrink = static_cast<S>(sizeof(S) == 4 ? 0x1p-74 : 0x1p-522);

    /// The mean, to rounding. It is taken from the first element, and scaled so that no sum overflows.
    template <class Line, class At>
    static S rough_mean(const Line& line, At at, int length) {
        constexpr S share = 0x1p-18;
        const S first = line.length > 0 ? at(0) * share : 0;
        return (first + line.sum([&](int i) { return at(i) * share - first; }) / length) / share;
    }

    /// One element's terms: its gap from the rough mean, the square of that, its square when shrunk, and any others.
    template <class... Others>
    static Sums<S, 3 + sizeof...(Others)> terms(S gap, Others... others) {
        return {{gap, gap * gap, (gap * shrink) * (gap * shrink), others...}};
    }

    template <int Count>
    Normaliser(S rough, const Sums<S, Count>& sums, int length, S epsilon) : high(rough), low(sums.at[0] / length) {
        const bool fits = is_finite(sums.at[1]);
        const S unit = fits ? 1 : shrink;
        const S variance = (fits ? sums.at[1] : sums.at[2]) / length - (low * unit) * (low * unit);
        inverse = unit / sqrt((variance < 0 ? 0 : variance) + (fits ? epsilon : 0));
    }

    S operator()(S x) const { return (x - high - low) * inverse; }

    S high;
    S low;
    S inverse;
};

template <class T>
struct LayerNorm : LineJob {
    using S = SumOf<T>;
    const T* x;
    const T* scale;
    const T* shift;
    S epsilon;
    T* y;

    template <class Team>
    void operator()(const Team& team, int64_t item) const {
        const Line<T, Team> line(*this, team, item);
        const auto at = [from = line.in(x)](int i) { return convert<S>(from[i]); };
        const S rough = Normaliser<S>::rough_mean(line, at, length);
        const auto sums = line.sum([&](int i) { return Normaliser<S>::terms(at(i) - rough); });
        const Normaliser<S> normal(rough, sums, length, epsilon);
        line.for_each([&](int i) { return normal(at(i)) * convert<S>(scale[i]) + convert<S>(shift[i]); },
                      [to = line.in(y)](int i, S value) { to[i] = convert<T>(value); });
    }
};

/// It also leaves each line's Normaliser, for the gradient of the scale.
template <class T>
struct LayerNormBackward : LineJob {
    using S = SumOf<T>;
    const T* x;
    const T* scale;
    const T* dy;
    S epsilon;
    T* dx;
    Normaliser<S>* normalisers;

    template <class Team>
    void operator()(const Team& team, int64_t item) const {
        const Line<T, Team> line(*this, team, item);
        const auto at = [from = line.in(x)](int i) { return convert<S>(from[i]); };
        const auto pull = [&, from = line.in(dy)](int i) { return convert<S>(from[i]) * convert<S>(scale[i]); };
        const S rough = Normaliser<S>::rough_mean(line, at, length);
        const auto sums = line.sum([&](int i) {
            const S gap = at(i) - rough;
            return Normaliser<S>::terms(gap, pull(i), pull(i) * gap);
        });
        const Normaliser<S> normal(rough, sums, length, epsilon);
        if (line.place == 0 && line.length > 0) normalisers[line.number] = normal;
        const S level = sums.at[3] / length;
        const S slope = (sums.at[4] - normal.low * sums.at[3]) * normal.inverse / length;
        line.for_each([&](int i) { return (pull(i) - level - normal(at(i)) * slope) * normal.inverse; },
                      [to = line.in(dx)](int i, S value) { to[i] = convert<T>(value); });
    }
};

}  // namespace culvert::dnn
