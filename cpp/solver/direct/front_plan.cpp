#include "solver/direct/front_plan.hpp"

#include <ranges>

#include "solver/direct/front_kernels.hpp"
#include "solver/direct/supernodes.hpp"
#include "solver/factors.hpp"

namespace culvert::solver {
namespace {

constexpr double elements_per_task = 16384;

// The front kernels add along a column in order, so the dense routines take a taller front however narrow it is.
constexpr int32_t tallest_small_front = 2047;

double factor_area(const Front& front, bool qr) {
    return static_cast<double>(qr ? front.height : front.size) * front.size;
}

// Calls visit(front) for a run of fronts, on several threads.
template <class F>
void for_each_front(std::span<const Front> fronts, F visit) {
    const auto count = std::ssize(fronts);
    parallel_ranges(count, std::max<int64_t>(count / 64, 32), [&](int64_t begin, int64_t end) {
        std::ranges::for_each(fronts.subspan(begin, end - begin), visit);
    });
}

}  // namespace

FrontPlan::FrontPlan(const Pattern& matrix, bool qr, int32_t wanted_ordering, Type type, const FrontTuning& tuning,
                     const Budget& budget, double factorizations)
    : qr(qr), factorizations(factorizations) {
    const auto element = static_cast<double>(size_of(type));
    // With no ordering, QR needs no graph of its columns.
    const bool ordered_by_columns = qr && wanted_ordering != CULVERT_ORDERING_NONE;
    Pattern graph{matrix.columns, matrix.columns, {}, {}};
    if (ordered_by_columns || !qr) graph = qr ? column_graph(matrix, budget) : symmetric_graph(matrix);
    // Padding and scratch about double the factor.
    const OrderingCosts costs{tuning, static_cast<double>(budget.bytes) / (2 * element), factorizations};
    const Ordered ordered = choose_order(graph, wanted_ordering, costs, [&](const Indices& candidate) {
        return qr ? EliminationTree(star_graph(matrix, candidate), candidate) : EliminationTree(graph, candidate);
    });
    ordering = ordered.ordering;
    reconsider_after = ordered.reconsider_after;
    const auto require_room = [&](double elements) {
        budget.require(elements * element, "the ", qr ? "QR" : "Cholesky", " factors, with ",
                       static_cast<int64_t>(ordered.tree.entries), " entries in this ordering,");
    };
    require_room(ordered.tree.entries);

    Supernodes supernodes(ordered.tree);
    fronts = std::move(supernodes.fronts);
    order = std::move(supernodes.order);
    const Indices positions = sparse::invert(order);
    assign_rows(matrix, positions);
    if (qr) measure_qr_fronts();
    lay_out(supernodes.level_starts, tuning);
    const auto elements = static_cast<double>(panel_size + scratch_size + basis_size + 2 * total_columns + total_rows);
    // They may more than double it. A better order is then worth any time.
    if (!budget.allows(elements * element) && std::isfinite(reconsider_after)) {
        *this = FrontPlan(matrix, qr, wanted_ordering, type, tuning, budget, INFINITY);
        return;
    }
    require_room(elements);
    if (qr) graph = star_graph(matrix, order);
    map_columns(matrix, graph, positions);
}

// For Cholesky a row goes with its pivot. For QR it enters at its leading column.
void FrontPlan::assign_rows(const Pattern& matrix, const Indices& positions) {
    Pattern rows_by_column;
    if (qr) {
        rows_by_column = sparse::group_by_row(matrix.columns, matrix.rows, [&](auto emit) {
            for (Index i = 0; i < matrix.rows; ++i) {
                if (!matrix.row(i).empty()) emit(positions[leading_column(matrix.row(i), positions)], i);
            }
        });
    }
    const auto first_row = [&](Index column) { return qr ? rows_by_column.offsets[column] : column; };
    for (Front& front : fronts) {
        front.first_row = first_row(front.first_column);
        front.own_rows = first_row(front.first_column + front.pivots) - front.first_row;
    }
    row_order = qr ? std::move(rows_by_column.indices) : order;
}

void FrontPlan::measure_qr_fronts() {
    for (Front& front : fronts | std::views::reverse) {
        front.height = front.own_rows;
        for (Front& child : std::span(fronts).subspan(front.first_child, front.children)) {
            child.row_in_parent = std::exchange(front.height, front.height + child.passed);
        }
        if (front.height < front.pivots) fail_pivot(CULVERT_METHOD_QR, order[front.first_column + front.height]);
        // Reflecting the tail too costs work and storage, and pays only if it drops a good share of the rows.
        const int64_t tail = front.size - front.pivots;
        const bool reduce = 2 * int64_t{front.height - front.pivots} > 3 * tail;
        front.reflectors = reduce ? front.size : front.pivots;
        front.passed = (reduce ? front.size : front.height) - front.pivots;
    }
}

void FrontPlan::lay_out(const std::vector<Index>& level_starts, const FrontTuning& tuning) {
    // A remainder is needed only until the level above is assembled, so odd and even levels each reuse one area.
    std::array<int64_t, 2> areas{};
    for (size_t depth = 0; depth + 1 < level_starts.size(); ++depth) {
        Level level{};
        level.first_front = level_starts[depth];
        level.fronts = level_starts[depth + 1] - level.first_front;
        int64_t scratch = 0;
        for (Index f = level.first_front; f < level.first_front + level.fronts; ++f) {
            Front& front = fronts[f];
            const int64_t tail = front.size - front.pivots;
            const int64_t panel = int64_t{front.size} * front.pivots;
            const int64_t basis = int64_t{front.height} * front.reflectors;
            const int64_t carries = is_crowded(front) ? front.size : 0;
            front.columns_at = std::exchange(total_columns, total_columns + front.size + carries);
            front.rows_at = std::exchange(total_rows, total_rows + front.height);
            front.panel_at = std::exchange(panel_size, panel_size + panel);
            front.basis_at = std::exchange(basis_size, basis_size + basis);
            front.scratch_at = std::exchange(
                scratch, scratch + (qr ? int64_t{front.height} * front.size : tail * tail + carries * carries));
            const double work = factor_area(front, qr) * (qr ? 2.0 * front.reflectors : 0.5 * front.pivots);
            const bool tall = front.height > tallest_small_front;
            front.factor_is_large = tall || work > tuning.most_small_factor_work;
            front.solve_is_large = tall || static_cast<double>(std::max(panel, basis)) > tuning.most_small_solve_work;
            if (front.solve_is_large) level.large_solves.push_back(f);
            level.widest = std::max({level.widest, front.size, front.height});
            level.factor_elements += factor_area(front, qr);
            level.solve_elements += front.solve_is_large ? front.size : static_cast<double>(panel + basis);
        }
        areas[depth % 2] = std::max(areas[depth % 2], scratch);
        add_tasks(level);
        levels.push_back(std::move(level));
    }
    for (size_t depth = 1; depth < levels.size(); depth += 2) {
        for (Front& front : std::span(fronts).subspan(levels[depth].first_front, levels[depth].fronts)) {
            front.scratch_at += areas[0];
        }
    }
    scratch_size = areas[0] + areas[1];
}

void FrontPlan::add_tasks(Level& level) {
    level.first_task = static_cast<Index>(tasks.size());
    for (const bool large : {true, false}) {
        for (Index f = level.first_front; f < level.first_front + level.fronts; ++f) {
            if (fronts[f].factor_is_large != large) continue;
            const double most_parts = large ? std::clamp(fronts[f].size / 16, 1, 256) : 1;
            const auto parts =
                static_cast<Index>(std::clamp(factor_area(fronts[f], qr) / elements_per_task, 1.0, most_parts));
            for (Index part = 0; part < parts; ++part) tasks.push_back({f, part, parts});
        }
        (large ? level.large_tasks : level.tasks) = narrow(std::ssize(tasks), "the number of tasks") - level.first_task;
    }
}

// Lists each front's columns, from the leaves up, and finds there its children's tails and its rows' entries.
void FrontPlan::map_columns(const Pattern& matrix, const Pattern& graph, const Indices& positions) {
    Indices columns(total_columns);
    relative.resize(total_columns);
    slots.resize(matrix.entries());
    const auto tail_of = [&](const Front& front) {
        return std::span(columns).subspan(front.columns_at + front.pivots, front.size - front.pivots);
    };
    const auto map_front = [&, tail = std::vector<Index>()](const Front& front) mutable {
        const Index end = front.first_column + front.pivots;
        const std::span children = std::span(fronts).subspan(front.first_child, front.children);
        tail.clear();
        for (Index j = front.first_column; j < end; ++j) {
            for (const Index vertex : graph.row(order[j])) {
                if (positions[vertex] >= end) tail.push_back(positions[vertex]);
            }
        }
        for (const Front& child : children) {
            tail.insert(tail.end(), std::ranges::lower_bound(tail_of(child), end), tail_of(child).end());
        }
        std::ranges::stable_sort(tail);
        tail.erase(std::unique(tail.begin(), tail.end()), tail.end());
        if (tail.size() != tail_of(front).size()) fail(CULVERT_INTERNAL_ERROR, "a front's size was mispredicted");
        std::ranges::copy(tail, tail_of(front).begin());

        const auto slot = [&](Index column) {
            if (column < end) return column - front.first_column;
            return front.pivots + static_cast<Index>(std::ranges::lower_bound(tail, column) - tail.begin());
        };
        for (const Front& child : children) {
            std::ranges::transform(tail_of(child), relative.begin() + child.columns_at + child.pivots, slot);
        }
        for (Index i = 0; i < front.own_rows; ++i) {
            const Index row = row_order[front.first_row + i];
            // Cholesky takes each pair of mirrored entries from the row that is eliminated first.
            const Index earliest = front.first_column + (qr ? 0 : i);
            for (Index e = matrix.offsets[row]; e < matrix.offsets[row + 1]; ++e) {
                const Index column = positions[matrix.indices[e]];
                slots[e] = column >= earliest ? slot(column) : -1;
            }
        }
    };
    for (const Level& level : levels | std::views::reverse) {
        for_each_front(std::span(fronts).subspan(level.first_front, level.fronts), map_front);
    }
}

}  // namespace culvert::solver
