#include "solver/factoring/equilibration.hpp"

#include <limits>
#include <numeric>

#include "solver/ordering/matching.hpp"

namespace culvert::solver {
namespace {

constexpr int most_sweeps = 32;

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
    if (match_rows(levels, scaling).impossible >= 0) return std::nullopt;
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
