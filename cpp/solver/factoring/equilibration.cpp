#include "solver/factoring/equilibration.hpp"

#include <atomic>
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

// Sets a factor for each row that makes its sum 1, and returns whether the last ones nearly did.
bool normalise_rows(const Levels& sizes, const Lines& columns, Lines& rows) {
    std::atomic<bool> has_moved = false;
    sizes.for_each_row([&](int64_t i) {
        double sum = 0;
        for (const auto [j, size] : sizes.row(i)) sum += size * columns[j];
        if (sum == 0) return;
        if (!has_moved.load(std::memory_order_relaxed) && !(std::fabs(sum * rows[i] - 1) < 0.02)) has_moved = true;
        rows[i] = 1 / sum;
    });
    return !has_moved;
}

// A matching leaves many other entries at 1 too. Sinkhorn's iteration lowers those, by making every line's sum 1.
void even_out_sums(Levels a, Scaling& scaling) {
    a.for_each_row([&](int64_t i) {
        for (auto& [j, level] : std::span(a.entries).subspan(a.offsets[i], a.row(i).size()))
            level = static_cast<float>(std::exp2(level + scaling.rows[i] + scaling.columns[j]));
    });
    const Levels mirror = a.transposed();
    Lines rows(a.rows(), 1.0);
    Lines columns(a.columns, 1.0);
    for (int sweep = 0; sweep < most_sweeps; ++sweep) {
        normalise_rows(a, columns, rows);
        if (normalise_rows(mirror, rows, columns)) break;
    }
    a.for_each_row([&](int64_t i) { scaling.rows[i] += std::log2(rows[i]); });
    mirror.for_each_row([&](int64_t j) { scaling.columns[j] += std::log2(columns[j]); });
}

// Sets an exponent for each row that makes the mean of its levels 0, and returns whether the last ones nearly did.
bool centre_rows(const Levels& a, const Lines& columns, Lines& rows) {
    std::atomic<bool> has_moved = false;
    a.for_each_row([&](int64_t i) {
        if (a.row(i).empty()) return;
        double sum = 0;
        for (const auto [j, level] : a.row(i)) sum += level + columns[j];
        const double exponent = -sum / static_cast<double>(a.row(i).size());
        if (!has_moved.load(std::memory_order_relaxed) && std::fabs(exponent - rows[i]) >= 0.01) has_moved = true;
        rows[i] = exponent;
    });
    return !has_moved;
}

}  // namespace

std::optional<Scaling> matched_scaling(const Levels& levels, const Lines& start, const Watchers& watchers) {
    Scaling scaling{Lines(levels.rows()), start};
    level_maxima(levels, scaling);
    if (match_rows(levels, scaling, watchers).impossible >= 0) return std::nullopt;
    even_out_sums(levels, scaling);
    return rounded(std::move(scaling));
}

Scaling geometric_scaling(const Levels& levels) {
    Scaling scaling{Lines(levels.rows(), 0.0), level_along_forest(levels)};
    const Levels mirror = levels.transposed();
    for (int sweep = 0; sweep < most_sweeps; ++sweep) {
        centre_rows(levels, scaling.columns, scaling.rows);
        if (centre_rows(mirror, scaling.rows, scaling.columns)) break;
    }
    level_maxima(levels, scaling);
    return rounded(std::move(scaling));
}

}  // namespace culvert::solver
