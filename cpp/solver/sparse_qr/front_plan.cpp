#include "solver/sparse_qr/front_plan.hpp"

#include <ranges>

#include "solver/factors.hpp"

namespace culvert::solver {
namespace {

constexpr double elements_per_task = 16384;

// The front kernels add along a column in order, so the dense routines take a taller front however narrow it is.
constexpr int32_t tallest_small_front = 2047;

double factor_area(const Front& front) { return static_cast<double>(front.height) * front.size; }

}  // namespace

FrontPlan::FrontPlan(Operation& op, const Pattern& matrix, Type type, int32_t ordering, const Watchers& watchers) {
    const FrontTuning tuning = op.backend<Routines>().front_tuning();
    const Budget budget = op.budget();
    const auto element = static_cast<double>(size_of(type));
    // With no ordering, QR needs no graph of its columns.
    Pattern graph{matrix.columns, matrix.columns, {}, {}};
    if (ordering != CULVERT_ORDERING_NONE) graph = column_graph(matrix, budget);
    // Padding and scratch about double the factor.
    const OrderingCosts costs{tuning.multiplications_per_second, tuning.seconds_per_dependent_column,
                              static_cast<double>(budget.bytes) / (2 * element), op.device().is_host()};
    const Ordered ordered = choose_order(graph, ordering, costs, watchers, [&](const Indices& candidate) {
        return EliminationTree(star_graph(matrix, candidate), candidate);
    });
    choice = ordered.choice;
    const auto require_room = [&](double elements) {
        budget.require(elements * element, "the QR factors, with ", static_cast<int64_t>(ordered.tree.entries),
                       " entries in this ordering,");
    };
    require_room(ordered.tree.entries);

    Supernodes supernodes(ordered.tree);
    for (const Supernode& place : supernodes.fronts) fronts.push_back({place});
    order = supernodes.order;
    total_columns = supernodes.total_columns;
    assign_rows(matrix, supernodes.positions);
    measure_fronts();
    lay_out(supernodes.level_starts, tuning);
    require_room(static_cast<double>(panel_size + scratch_size + basis_size + 2 * total_columns + total_rows));
    supernodes.list_columns(star_graph(matrix, order));
    find_slots(matrix, supernodes);
    relative = std::move(supernodes.relative);
}

// A row enters at its leading column.
void FrontPlan::assign_rows(const Pattern& matrix, const Indices& positions) {
    Pattern rows_by_column = sparse::group_by_row(matrix.columns, matrix.rows, [&](auto emit) {
        for (Index i = 0; i < matrix.rows; ++i) {
            if (!matrix.row(i).empty()) emit(positions[leading_column(matrix.row(i), positions)], i);
        }
    });
    for (Front& front : fronts) {
        front.first_row = rows_by_column.offsets[front.first_column];
        front.own_rows = rows_by_column.offsets[front.first_column + front.pivots] - front.first_row;
    }
    row_order = std::move(rows_by_column.indices);
}

void FrontPlan::measure_fronts() {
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
            const int64_t panel = int64_t{front.size} * front.pivots;
            const int64_t basis = int64_t{front.height} * front.reflectors;
            front.rows_at = std::exchange(total_rows, total_rows + front.height);
            front.panel_at = std::exchange(panel_size, panel_size + panel);
            front.basis_at = std::exchange(basis_size, basis_size + basis);
            front.scratch_at = std::exchange(scratch, scratch + int64_t{front.height} * front.size);
            const double work = factor_area(front) * 2 * front.reflectors;
            const bool tall = front.height > tallest_small_front;
            front.factor_is_large = tall || work > tuning.most_small_factor_work;
            front.solve_is_large = tall || static_cast<double>(std::max(panel, basis)) > tuning.most_small_solve_work;
            if (front.solve_is_large) level.large_solves.push_back(f);
            level.widest = std::max({level.widest, front.size, front.height});
            level.factor_elements += factor_area(front);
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
                static_cast<Index>(std::clamp(factor_area(fronts[f]) / elements_per_task, 1.0, most_parts));
            for (Index part = 0; part < parts; ++part) tasks.push_back({f, part, parts});
        }
        (large ? level.large_tasks : level.tasks) = narrow(std::ssize(tasks), "the number of tasks") - level.first_task;
    }
}

void FrontPlan::find_slots(const Pattern& matrix, const Supernodes& supernodes) {
    slots.resize(matrix.entries());
    for_each_front_upwards(fronts, supernodes.level_starts, [&](Index f) {
        for (const Index row : std::span(row_order).subspan(fronts[f].first_row, fronts[f].own_rows)) {
            std::ranges::transform(matrix.row(row), slots.begin() + matrix.offsets[row],
                                   [&](Index j) { return supernodes.slot(fronts[f], supernodes.positions[j]); });
        }
    });
}

}  // namespace culvert::solver
