#include "solver/ordering/matching.hpp"

#include <queue>

namespace culvert::solver {
namespace {

// Levels are floats.
constexpr double level_rounding = 1e-4;

// The Hungarian method, by shortest augmenting paths. Its dual variables are the scaling: no scaled entry is above 1,
// and each matched one is 1.
class Matching {
public:
    Matching(const Levels& a, Scaling& scaling, const Watchers& watchers)
        : watchers_(watchers),
          a_(a),
          scaling_(scaling),
          row_of_(a.columns, -1),
          column_of_(a.rows(), -1),
          reached_from_(a.columns),
          distances_(a.columns, infinity) {}

    Matched run() {
        for (int32_t i = 0; i < a_.rows(); ++i) {
            const auto own = std::ranges::lower_bound(a_.row(i), i, {}, &Levels::Entry::column);
            if (own != a_.row(i).end() && own->column == i && slack(i, *own) < level_rounding)
                row_of_[i] = column_of_[i] = i;
        }
        for (int32_t i = 0; i < a_.rows() && has_time(); ++i) {
            if (column_of_[i] < 0 && !augment(i)) return {{}, i};
        }
        auto free = row_of_.begin();
        for (int32_t i = 0; i < a_.rows(); ++i) {
            if (column_of_[i] < 0) *(free = std::find(free, row_of_.end(), -1)) = i;
        }
        return {std::move(row_of_)};
    }

    // Gives the column of each row, or -1.
    Indices run_as_far_as_possible() {
        for (int32_t i = 0; i < a_.rows() && has_time(); ++i) augment(i);
        return std::move(column_of_);
    }

private:
    // The worst case is cubic, so it stops after a fair amount of work, with the scaling that it has by then.
    [[nodiscard]] bool has_time() const { return work_ < 128 * std::ssize(a_.entries) + (int64_t{1} << 28); }

    [[nodiscard]] double slack(int32_t i, Levels::Entry entry) const {
        return std::max(-(entry.level + scaling_.rows[i] + scaling_.columns[entry.column]), 0.0);
    }

    bool augment(int32_t start) {
        watchers_.report(CULVERT_STAGE_PIVOTING, start / static_cast<double>(a_.rows()));
        using Reached = std::pair<double, int32_t>;
        std::priority_queue<Reached, std::vector<Reached>, std::greater<>> frontier;
        Reached free{infinity, -1};
        const auto scan = [&](int32_t i, double distance) {
            work_ += std::ssize(a_.row(i));
            for (const auto [j, level] : a_.row(i)) {
                const double further = distance + slack(i, {j, level});
                if (further >= distances_[j] || further >= free.first) continue;
                if (distances_[j] == infinity) touched_.push_back(j);
                distances_[j] = further;
                reached_from_[j] = i;
                row_of_[j] < 0 ? void(free = {further, j}) : frontier.emplace(further, j);
            }
        };
        scan(start, 0);
        for (int64_t turn = 0; !frontier.empty() && frontier.top().first < free.first; ++turn) {
            stop::heed_at(turn);
            const auto [distance, j] = frontier.top();
            frontier.pop();
            if (distance == distances_[j]) scan(row_of_[j], distance);
        }
        if (free.second < 0) {
            for (const int32_t j : std::exchange(touched_, {})) distances_[j] = infinity;
            return false;
        }

        scaling_.rows[start] += free.first;
        for (const int32_t j : touched_) {
            const double gain = free.first - std::exchange(distances_[j], infinity);
            if (gain <= 0) continue;
            scaling_.rows[row_of_[j]] += gain;
            scaling_.columns[j] -= gain;
        }
        touched_.clear();
        for (int32_t j = free.second; j >= 0;) {
            row_of_[j] = reached_from_[j];
            j = std::exchange(column_of_[reached_from_[j]], j);
        }
        return true;
    }

    const Watchers& watchers_;
    const Levels& a_;
    Scaling& scaling_;
    Indices row_of_;
    Indices column_of_;
    std::vector<int32_t> reached_from_;
    std::vector<int32_t> touched_;
    Lines distances_;
    int64_t work_ = 0;
};

void level_rows(const Levels& a, Scaling& scaling) {
    for (int64_t i = 0; i < a.rows(); ++i) {
        double top = -infinity;
        for (const auto [j, level] : a.row(i)) top = std::max(top, level + scaling.columns[j]);
        scaling.rows[i] = a.row(i).empty() ? 0 : -top;
    }
}

}  // namespace

void level_maxima(const Levels& a, Scaling& scaling) {
    level_rows(a, scaling);
    Lines tops(a.columns, -infinity);
    for (int64_t i = 0; i < a.rows(); ++i) {
        for (const auto [j, level] : a.row(i)) tops[j] = std::max(tops[j], level + scaling.rows[i]);
    }
    std::ranges::transform(tops, scaling.columns.begin(), [](double top) { return top > -infinity ? -top : 0; });
}

Matched match_rows(const Levels& a, Scaling& scaling, const Watchers& watchers) {
    return Matching(a, scaling, watchers).run();
}

// Each weak row is matched to a column. Those links form paths, which end in a strong row, and cycles.
Indices pair_rows(const Levels& links, const Indices& weak, const Watchers& watchers) {
    Scaling scaling{Lines(links.rows()), Lines(links.columns, 0.0)};
    level_rows(links, scaling);
    const Indices columns = Matching(links, scaling, watchers).run_as_far_as_possible();
    Indices next(links.columns, -1);
    std::vector<bool> is_followed(links.columns);
    for (size_t i = 0; i < weak.size(); ++i) {
        next[weak[i]] = columns[i];
        if (columns[i] >= 0) is_followed[columns[i]] = true;
    }
    Indices leaders(links.columns, -1);
    std::vector<bool> is_paired(links.columns);
    for (const bool in_cycles : {false, true}) {
        for (Index v : weak) {
            if (is_followed[v] && !in_cycles) continue;
            for (; v >= 0 && !is_paired[v] && next[v] >= 0 && !is_paired[next[v]]; v = next[next[v]]) {
                leaders[v] = next[v];
                is_paired[v] = is_paired[next[v]] = true;
            }
        }
    }
    return leaders;
}

}  // namespace culvert::solver
