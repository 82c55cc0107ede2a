#include "solver/elimination/plan.hpp"

#include <numeric>

#include "array/transfer.hpp"
#include "solver/ordering/supernodes.hpp"

namespace culvert::solver {
namespace {

// A front adds its children one after another, which takes time and loses precision.
constexpr Index most_children = 32;

// What planning and checking hold at their peak, as measured. A front's records are on both the host and the device.
constexpr int64_t bytes_per_unknown = 256;
constexpr int64_t bytes_per_front = 320;

Ordered order_pivots(const Pattern& graph, const Pivots& pivots, int32_t ordering, const OrderingCosts& costs,
                     const Watchers& watchers) {
    const auto tree_for = [&](const Indices& order) { return EliminationTree(graph, order); };
    if (!pivots.order.empty()) return {{ordering}, tree_for(pivots.order)};
    if (pivots.leaders.empty()) return choose_order(graph, ordering, costs, watchers, tree_for);
    std::vector<bool> leads(graph.rows);
    for (const Index leader : pivots.leaders) {
        if (leader >= 0) leads[leader] = true;
    }
    Indices lasts;
    for (Index v = 0; v < graph.rows; ++v) {
        if (!leads[v]) lasts.push_back(v);
    }
    const auto unmerged_tree = [&](const Indices& merged) {
        Indices order;
        order.reserve(graph.rows);
        for (const Index v : merged) {
            if (pivots.leaders[lasts[v]] >= 0) order.push_back(pivots.leaders[lasts[v]]);
            order.push_back(lasts[v]);
        }
        return tree_for(order);
    };
    return choose_order(merged_graph(graph, lasts, pivots.leaders), ordering, costs, watchers, unmerged_tree);
}

class Layout {
public:
    explicit Layout(const Supernodes& supernodes) : level_starts_(supernodes.level_starts) {
        fronts.reserve(supernodes.fronts.size());
        for (const Supernode& place : supernodes.fronts) {
            EliminationFront& front = fronts.emplace_back(EliminationFront{place, panel_size, 0});
            if (front.pivots > 0) panel_size = front.in_panels(front.pivots - 1) + front.size;
        }
    }

    // A remainder is needed only until its parent is assembled. So the levels form stages, and the odd and the even
    // ones each reuse an area. A stage may have as much as the largest level, or as is allowed.
    void place_remainders(int64_t allowed) {
        std::vector<int64_t> sizes;
        for (size_t depth = 0; depth + 1 < level_starts_.size(); ++depth) {
            int64_t& size = sizes.emplace_back();
            for (Index f = level_starts_[depth]; f < level_starts_[depth + 1]; ++f) size += triangle(fronts[f].tail());
            allowed = std::max(allowed, size);
        }
        std::array<int64_t, 2> areas{};
        stages = {0};
        int64_t used = 0;
        for (size_t depth = 0; depth < sizes.size(); ++depth) {
            if (used + sizes[depth] > allowed) {
                stages.push_back(level_starts_[depth]);
                used = 0;
            }
            for (Index f = level_starts_[depth]; f < level_starts_[depth + 1]; ++f)
                fronts[f].scratch_at = std::exchange(used, used + triangle(fronts[f].tail()));
            int64_t& area = areas.at(1 - stages.size() % 2);
            area = std::max(area, used);
        }
        stages.push_back(level_starts_.back());
        for (size_t stage = 1; stage + 1 < stages.size(); stage += 2) {
            for (Index f = stages[stage]; f < stages[stage + 1]; ++f) fronts[f].scratch_at += areas[0];
        }
        scratch_size = areas[0] + areas[1];
    }

    std::vector<EliminationFront> fronts;
    std::vector<Index> stages;
    int64_t panel_size = 0;
    int64_t scratch_size = 0;

private:
    const std::vector<Index>& level_starts_;
};

// Each entry goes to the front of its row or its column, whichever comes first.
HostVector<int64_t> place_entries(const Pattern& matrix, const Pivots& pivots, bool is_general,
                                  const Supernodes& supernodes, const Layout& layout) {
    Indices front_of(supernodes.order.size());
    parallel_ranges(std::ssize(layout.fronts), 4096, [&](int64_t begin, int64_t end) {
        for (auto f = static_cast<Index>(begin); f < end; ++f)
            std::fill_n(front_of.begin() + layout.fronts[f].first_column, layout.fronts[f].pivots, f);
    });
    HostVector<int64_t> places(matrix.entries());
    matrix.for_each_row([&](Index v) {
        const Index row = pivots.rows.empty() ? v : pivots.rows[v];
        for (Index e = matrix.offsets[row]; e < matrix.offsets[row + 1]; ++e) {
            const Index i = supernodes.positions[v];
            const Index j = supernodes.positions[matrix.indices[e]];
            places[e] = -1;
            if (i < j && !is_general) continue;
            const EliminationFront& front = layout.fronts[front_of[std::min(i, j)]];
            places[e] = (i < j ? layout.panel_size : 0) + front.in_panels(std::min(i, j) - front.first_column) +
                        supernodes.slot(front, std::max(i, j));
        }
    });
    return places;
}

// For each column of each front, the columns of its children's tails that fall on it.
Pattern list_sources(const Supernodes& supernodes) {
    const std::vector<Supernode>& fronts = supernodes.fronts;
    Indices firsts(fronts.size() + 1, 0);
    for (const Supernode& front : fronts) {
        if (front.parent >= 0) firsts[front.parent + 1] += front.tail();
    }
    sparse::accumulate_offsets(firsts);
    Pattern sources{0, 0, Indices(supernodes.total_columns), Indices(firsts.back())};
    parallel_ranges(std::ssize(fronts), 1024, [&](int64_t begin, int64_t end) {
        for (int64_t f = begin; f < end; ++f) {
            const std::span starts = std::span(sources.offsets).subspan(fronts[f].columns_at, fronts[f].size + 1);
            const auto for_each_source = [&](auto visit) {
                for (const Supernode& child : std::span(fronts).subspan(fronts[f].first_child, fronts[f].children)) {
                    for (int64_t at = child.columns_at + child.pivots; at < child.columns_at + child.size; ++at)
                        visit(starts[supernodes.relative[at]], static_cast<Index>(at));
                }
            };
            std::ranges::fill(starts, 0);
            for_each_source([](Index& count, Index /*at*/) { ++count; });
            std::inclusive_scan(starts.begin(), starts.end(), starts.begin(), std::plus{}, firsts[f]);
            for_each_source([&](Index& start, Index at) { sources.indices[--start] = at; });
        }
    });
    return sources;
}

}  // namespace

EliminationPlan::EliminationPlan(Operation& op, const Pattern& matrix, Wanted wanted, Pivots given,
                                 const Watchers& watchers)
    : is_general(wanted.is_general), pivots(std::move(given)), pace(op.device(), wanted.type) {
    watchers.report(CULVERT_STAGE_ORDERING, 0);
    const Budget budget = op.budget();
    const auto pair_bytes = static_cast<double>(halves() * size_of(wanted.type));
    const Pattern graph =
        pivots.rows.empty() ? symmetric_graph(matrix) : symmetric_graph(with_rows(matrix, pivots.rows));
    // The scaled matrix, the pattern and its graph; and each unknown's share of the orders, scalings and probes.
    const auto beside = static_cast<double>((size_of(wanted.type) + sizeof(Index)) * matrix.entries() +
                                            sizeof(Index) * graph.entries() + bytes_per_unknown * matrix.rows);
    // Padding and scratch about double the factors.
    const OrderingCosts costs{pace.multiplications_per_second / halves(), pace.is_host ? 0 : 1e-6,
                              (static_cast<double>(budget.bytes) - beside) / (2 * pair_bytes), pace.is_host};
    const Ordered ordered = order_pivots(graph, pivots, wanted.ordering, costs, watchers);
    choice = ordered.choice;
    const auto require_room = [&](double bytes) {
        budget.require(bytes, "the ", is_general ? "LU " : "", "factors, with ",
                       halves() * static_cast<int64_t>(ordered.tree.entries), " entries in this ordering,");
    };
    require_room(ordered.tree.entries * pair_bytes + beside);

    watchers.report(CULVERT_STAGE_ORDERING, 1);
    Supernodes supernodes(ordered.tree, pivots.leaders, most_children);
    narrow(supernodes.total_columns, "the number of columns in all the fronts");
    supernodes.list_columns(graph);
    Layout layout(supernodes);
    const auto bytes = [&] {
        const int64_t lists = (4 * sizeof(Index) + size_of(wanted.type)) * supernodes.total_columns +
                              sizeof(int64_t) * matrix.entries() + bytes_per_front * layout.fronts.size();
        return static_cast<double>(layout.panel_size + layout.scratch_size) * pair_bytes + static_cast<double>(lists) +
               beside;
    };
    // Fewer stages leave a GPU idle less often.
    layout.place_remainders(std::max<int64_t>(pace.is_host ? 0 : layout.panel_size / 2, 1 << 18));
    if (!budget.allows(bytes())) layout.place_remainders(0);
    require_room(bytes());
    watchers.heed();

    FactorSchedule factoring;
    SweepSchedule sweeping;
    HostVector<int64_t> placed;
    Pattern gathered;
    const std::array<std::function<void()>, 4> parts{
        [&] { factoring = FactorSchedule(layout.fronts, layout.stages, halves(), pace); },
        [&] { sweeping = SweepSchedule(layout.fronts, pace); },
        [&] { placed = place_entries(matrix, pivots, is_general, supernodes, layout); },
        [&] { gathered = list_sources(supernodes); }};
    parallel_ranges(parts.size(), matrix.entries() > 20000 ? 1 : 4, [&](int64_t begin, int64_t end) {
        for (int64_t part = begin; part < end; ++part) parts.at(part)();
    });

    level_starts = supernodes.level_starts;
    front_count = std::ssize(layout.fronts);
    longest_tail = std::ranges::max(layout.fronts, {}, &Supernode::tail).tail();
    panel_size = layout.panel_size;
    scratch_size = layout.scratch_size;
    launches = std::move(factoring.launches);
    sweep_starts = sweeping.starts;
    fronts = to_device(op, layout.fronts);
    columns = to_device(op, std::move(supernodes.columns));
    relative = to_device(op, std::move(supernodes.relative));
    source_starts = to_device(op, std::move(gathered.offsets));
    sources = to_device(op, std::move(gathered.indices));
    row_order = column_order = to_device(op, std::as_const(supernodes.order));
    if (!pivots.rows.empty()) {
        for (Index& v : supernodes.order) v = v >= 0 ? pivots.rows[v] : v;
        row_order = to_device(op, std::move(supernodes.order));
    }
    places = to_device(op, std::move(placed));
    factor_tasks = to_device(op, std::as_const(factoring.tasks));
    task_of_ticket = to_device(op, std::move(factoring.task_of_ticket));
    sweep_tasks = to_device(op, std::as_const(sweeping.tasks));
}

}  // namespace culvert::solver
