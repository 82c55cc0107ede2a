#include "solver/factoring/equilibration.hpp"

#include <limits>
#include <numeric>
#include <queue>

namespace culvert::solver {
namespace {

constexpr int most_sweeps = 32;

// Lowers or raises each row, and then each column, until its largest entry is 1.
void level_maxima(const Levels& a, Scaling& scaling) {
    Lines tops(a.columns, -infinity);
    for (int64_t i = 0; i < a.rows(); ++i) {
        double top = -infinity;
        for (const auto [j, level] : a.row(i)) top = std::max(top, level + scaling.columns[j]);
        scaling.rows[i] = a.row(i).empty() ? 0 : -top;
        for (const auto [j, level] : a.row(i)) tops[j] = std::max(tops[j], level - top);
    }
    std::ranges::transform(tops, scaling.columns.begin(), [](double top) { return top > -infinity ? -top : 0; });
}

Scaling rounded(Scaling scaling) {
    for (Lines* lines : {&scaling.rows, &scaling.columns}) {
        for (double& exponent : *lines) exponent = std::round(exponent);
    }
    return scaling;
}

// The exponents of the columns that make each row's entries equal along a spanning forest. They undo the matrix's units
// at once, which sweeps would carry only one column further each.
Lines level_along_forest(const Levels& a) {
    std::vector<int32_t> parents(a.columns);
    std::iota(parents.begin(), parents.end(), 0);
    Lines above_parent(a.columns, 0.0);
    // Gives a column's root and its exponent above that, and halves its path.
    const auto find = [&](int32_t j) {
        double exponent = 0;
        for (; parents[j] != j; j = parents[j]) {
            exponent += above_parent[j] += above_parent[parents[j]];
            parents[j] = parents[parents[j]];
        }
        return std::pair{j, exponent};
    };
    for (int64_t i = 0; i < a.rows(); ++i) {
        if (a.row(i).empty()) continue;
        const auto [root, first] = find(a.row(i).front().column);
        for (const auto [j, level] : a.row(i)) {
            const auto [own_root, exponent] = find(j);
            if (own_root == root) continue;
            parents[own_root] = root;
            above_parent[own_root] = first + a.row(i).front().level - level - exponent;
        }
    }
    Lines exponents(a.columns);
    for (int32_t j = 0; j < a.columns; ++j) exponents[j] = find(j).second;
    return exponents;
}

// The Hungarian method, by shortest augmenting paths. Its dual variables are the scaling: no scaled entry is above 1,
// and each matched one is 1.
class Matching {
public:
    Matching(const Levels& a, Scaling& scaling)
        : a_(a),
          scaling_(scaling),
          row_of_(a.columns, -1),
          column_of_(a.rows(), -1),
          reached_from_(a.columns),
          distances_(a.columns, infinity) {}

    // The worst case is cubic, so it stops after a fair amount of work, with the scaling that it has by then.
    bool run() {
        const int64_t most_work = 128 * std::ssize(a_.entries) + (int64_t{1} << 28);
        for (int32_t i = 0; i < a_.rows() && work_ < most_work; ++i) {
            if (!augment(i)) return false;
        }
        return true;
    }

private:
    bool augment(int32_t start) {
        using Reached = std::pair<double, int32_t>;
        std::priority_queue<Reached, std::vector<Reached>, std::greater<>> frontier;
        Reached free{infinity, -1};
        const auto scan = [&](int32_t i, double distance) {
            work_ += std::ssize(a_.row(i));
            for (const auto [j, level] : a_.row(i)) {
                const double further = distance + std::max(-(level + scaling_.rows[i] + scaling_.columns[j]), 0.0);
                if (further >= distances_[j] || further >= free.first) continue;
                if (distances_[j] == infinity) touched_.push_back(j);
                distances_[j] = further;
                reached_from_[j] = i;
                row_of_[j] < 0 ? void(free = {further, j}) : frontier.emplace(further, j);
            }
        };
        scan(start, 0);
        while (!frontier.empty() && frontier.top().first < free.first) {
            const auto [distance, j] = frontier.top();
            frontier.pop();
            if (distance == distances_[j]) scan(row_of_[j], distance);
        }
        if (free.second < 0) return false;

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

    const Levels& a_;
    Scaling& scaling_;
    std::vector<int32_t> row_of_;
    std::vector<int32_t> column_of_;
    std::vector<int32_t> reached_from_;
    std::vector<int32_t> touched_;
    Lines distances_;
    int64_t work_ = 0;
};

// A matching leaves many other entries at 1 too. Sinkhorn's iteration lowers those, by making every line's sum 1.
void even_out_sums(Levels a, Scaling& scaling) {
    for (int64_t i = 0; i < a.rows(); ++i) {
        for (auto& [j, level] : std::span(a.entries).subspan(a.offsets[i], a.row(i).size()))
            level = static_cast<float>(std::exp2(level + scaling.rows[i] + scaling.columns[j]));
    }
    Lines rows(a.rows(), 1.0);
    Lines columns(a.columns, 1.0);
    bool settled = false;
    for (int sweep = 0; sweep < most_sweeps && !settled; ++sweep) {
        Lines sums(a.columns, 0.0);
        for (int64_t i = 0; i < a.rows(); ++i) {
            double sum = 0;
            for (const auto [j, size] : a.row(i)) sum += size * columns[j];
            if (sum > 0) rows[i] = 1 / sum;
            for (const auto [j, size] : a.row(i)) sums[j] += size * rows[i];
        }
        settled = true;
        for (int64_t j = 0; j < a.columns; ++j) {
            if (sums[j] == 0) continue;
            settled = settled && std::fabs(sums[j] * columns[j] - 1) < 0.02;
            columns[j] = 1 / sums[j];
        }
    }
    for (int64_t i = 0; i < a.rows(); ++i) scaling.rows[i] += std::log2(rows[i]);
    for (int64_t j = 0; j < a.columns; ++j) scaling.columns[j] += std::log2(columns[j]);
}

}  // namespace

std::optional<Scaling> matched_scaling(const Levels& levels, const Lines& start) {
    Scaling scaling{Lines(levels.rows()), start};
    level_maxima(levels, scaling);
    if (!Matching(levels, scaling).run()) return std::nullopt;
    even_out_sums(levels, scaling);
    return rounded(std::move(scaling));
}

Scaling geometric_scaling(const Levels& levels) {
    Scaling scaling{Lines(levels.rows()), level_along_forest(levels)};
    for (int sweep = 0; sweep < most_sweeps; ++sweep) {
        Lines sums(levels.columns, 0.0);
        Lines counts(levels.columns, 0.0);
        for (int64_t i = 0; i < levels.rows(); ++i) {
            double mean = 0;
            for (const auto [j, level] : levels.row(i))
                mean += (level + scaling.columns[j]) / static_cast<double>(levels.row(i).size());
            for (const auto [j, level] : levels.row(i)) {
                sums[j] += level + scaling.columns[j] - mean;
                ++counts[j];
            }
        }
        double moved = 0;
        for (int64_t j = 0; j < levels.columns; ++j) {
            const double mean = sums[j] / std::max(counts[j], 1.0);
            scaling.columns[j] -= mean;
            moved = std::max(moved, std::fabs(mean));
        }
        if (moved < 0.01) break;
    }
    level_maxima(levels, scaling);
    return rounded(std::move(scaling));
}

}  // namespace culvert::solver
