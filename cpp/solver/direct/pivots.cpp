#include "solver/direct/pivots.hpp"

#include "solver/factors.hpp"
#include "solver/ordering/matching.hpp"

namespace culvert::solver {
namespace {

// An entry is weak below this share of the largest in its row.
constexpr double weak_share = 0.01;

Lines sizes_of(Operation& op, const View& values) {
    return dispatch(values.type, [&]<class T>() {
        const HostVector<T> all = to_host<T>(op, values);
        Lines sizes(all.size());
        parallel_ranges(std::ssize(all), 65536, [&](int64_t begin, int64_t end) {
            std::transform(&all[begin], all.data() + end, &sizes[begin], size_of_parts<T>);
        });
        return sizes;
    });
}

}  // namespace

Levels levels_of(Operation& op, const Pattern& pattern, const View& values) {
    const Lines sizes = sizes_of(op, values);
    Levels levels(pattern.columns);
    levels.entries.reserve(sizes.size());
    for (Index i = 0; i < pattern.rows; ++i) {
        for (Index e = pattern.offsets[i]; e < pattern.offsets[i + 1]; ++e) levels.add(pattern.indices[e], sizes[e]);
        levels.end_row();
    }
    return levels;
}

std::optional<Pivots> paired_pivots(Operation& op, const Pattern& pattern, const View& values, bool is_general,
                                    const Watchers& watchers) {
    const Lines sizes = sizes_of(op, values);
    Lines bounds(pattern.rows);
    const auto usable_size = [&](Index i, Index j) {
        const Index e = pattern.find(i, j);
        return e >= 0 && sizes[e] >= bounds[i] ? sizes[e] : 0;
    };
    HostVector<uint8_t> is_weak(pattern.rows);
    pattern.for_each_row([&](Index i) {
        bounds[i] = weak_share * *std::max_element(&sizes[pattern.offsets[i]], sizes.data() + pattern.offsets[i + 1]);
        is_weak[i] = usable_size(i, i) == 0 ? 1 : 0;
    });
    Indices weak;
    Levels links(pattern.columns);
    for (Index i = 0; i < pattern.rows; ++i) {
        if (is_weak[i] == 0) continue;
        weak.push_back(i);
        for (const Index j : pattern.row(i)) links.add(j, usable_size(i, j) * usable_size(j, i));
        links.end_row();
        if (is_general && links.row(links.rows() - 1).empty()) return std::nullopt;
    }
    if (weak.empty()) return Pivots{};
    Pivots pivots{.leaders = pair_rows(links, weak, watchers)};
    for (const Index i : weak) {
        const Index leader = pivots.leaders[i];
        if (leader < 0) continue;
        if (is_general && is_weak[leader] != 0) {
            while (std::ssize(pivots.rows) < pattern.rows)
                pivots.rows.push_back(static_cast<Index>(pivots.rows.size()));
            std::swap(pivots.rows[i], pivots.rows[leader]);
            pivots.leaders[i] = -1;
        }
        is_weak[i] = is_weak[leader] = 0;
    }
    if (is_general && std::ranges::count(is_weak, 1) > 0) return std::nullopt;
    return pivots;
}

Pivots matched_pivots(Operation& op, const Pattern& pattern, const View& values, const Watchers& watchers) {
    const Levels levels = levels_of(op, pattern, values);
    Scaling scaling{Lines(pattern.rows), Lines(pattern.columns, 0.0)};
    level_maxima(levels, scaling);
    Matched matched = match_rows(levels, scaling, watchers);
    if (matched.impossible >= 0) {
        fail_at(matched.impossible, CULVERT_SINGULAR, "the matrix is singular: its pattern leaves no pivot for row ",
                matched.impossible);
    }
    return {.rows = std::ranges::is_sorted(matched.rows) ? Indices() : std::move(matched.rows)};
}

}  // namespace culvert::solver
