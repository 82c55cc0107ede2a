#include "solver/elimination/rehearsal.hpp"

#include <ranges>

#include "solver/elimination/pivoted_front.hpp"
#include "solver/factors.hpp"
#include "solver/ordering/supernodes.hpp"

namespace culvert::solver {
namespace {

template <class T>
class Rehearsal {
public:
    Rehearsal(Operation& op, const EliminationPlan& plan, const sparse::Csr& matrix, Mirror mirror,
              const Watchers& watchers)
        : plan_(plan),
          mirror_(mirror),
          watchers_(watchers),
          budget_(op.budget()),
          fronts_(plan.front_count),
          relative_(to_host<Index>(op, plan.relative)),
          row_order_(to_host<Index>(op, plan.row_order)),
          column_order_(to_host<Index>(op, plan.column_order)),
          values_(to_host<T>(op, matrix.values)),
          places_(to_host<int64_t>(op, plan.places)),
          outcomes_(plan.front_count) {
        download(op, plan.fronts, {fronts_.data(), plan.fronts.bytes()});
        for (const EliminationFront& front : fronts_) total_work_ += work_of(front);
    }

    Pivots run(Index size) {
        Indices homes(places_.size());
        parallel_ranges(std::ssize(homes), 16384, [&](int64_t begin, int64_t end) {
            for (int64_t e = begin; e < end; ++e) {
                const auto after =
                    std::ranges::upper_bound(fronts_, places_[e] % plan_.panel_size, {}, &EliminationFront::panel_at);
                homes[e] = static_cast<Index>(after - fronts_.begin()) - 1;
            }
        });
        entries_ = sparse::group_by_row(static_cast<Index>(fronts_.size()), 0, [&](auto emit) {
            for (Index e = 0; e < std::ssize(homes); ++e) {
                if (homes[e] >= 0) emit(homes[e], e);
            }
        });
        for_each_front_upwards(fronts_, plan_.level_starts, [&](Index f) { factor(f); });

        Pivots found{Indices(mirror_ == Mirror::none ? size : 0), Indices(mirror_ == Mirror::none ? 0 : size, -1), {}};
        for (const Outcome& outcome : outcomes_ | std::views::reverse) {
            for (const auto [row, column] : std::span(outcome.labels).first(outcome.taken)) {
                if (column >= 0) found.order.push_back(column);
                if (column >= 0 && mirror_ == Mirror::none) found.rows[column] = row;
            }
            for (const int place : outcome.pairs) {
                found.leaders[outcome.labels[place + 1].column] = outcome.labels[place].column;
            }
        }
        return found;
    }

private:
    struct Outcome {
        [[nodiscard]] std::span<const Cell> passed_up() const { return std::span(labels).subspan(taken); }

        std::vector<Cell> labels;  // The matrix's rows and columns.
        int taken = 0;
        std::vector<int> pairs;
        HostVector<T> remainder;
    };

    static double work_of(const Supernode& front) { return (front.pivots + 8.0) * front.size * front.size; }

    void charge(int64_t elements) {
        const int64_t held = held_.fetch_add(elements, std::memory_order_relaxed) + elements;
        if (elements > 0) budget_.require(static_cast<double>(held) * sizeof(T), "the search for stable pivots");
    }

    // A front has its own pivots, then those that its children passed up, and then its tail.
    void factor(Index f) {
        const EliminationFront& place = fronts_[f];
        std::vector<Cell> labels;
        for (Index j = place.first_column; j < place.first_column + place.pivots; ++j)
            labels.push_back({row_order_[j], column_order_[j]});
        for (int n = 0; n < place.children; ++n)
            std::ranges::copy(outcomes_[place.first_child + n].passed_up(), std::back_inserter(labels));
        const int late = static_cast<int>(labels.size()) - place.pivots;
        const int64_t size = place.size + late;
        charge(size * size);
        PivotedFront<T> front(static_cast<int>(size), mirror_, std::move(labels));
        const auto line = [&](int slot) { return slot < place.pivots ? slot : slot + late; };
        add_entries(front, f, line);
        add_children(front, place, line);

        std::optional<Cell> stuck = front.eliminate([&] { watchers_.heed(); });
        if (!stuck && place.parent < 0 && front.taken < size) stuck = front.labels[front.taken];
        if (stuck) fail_pivot(CULVERT_METHOD_LU, std::max(stuck->column, 0));
        charge((size - front.taken) * (size - front.taken));
        HostVector<T> remainder = front.remainder();
        outcomes_[f] = {std::move(front.labels), front.taken, std::move(front.pairs), std::move(remainder)};
        charge(-size * size);
        watchers_.report(CULVERT_STAGE_PIVOTING, std::min((work_done_ += work_of(place)) / total_work_, 1.0));
    }

    template <class F>
    void add_entries(PivotedFront<T>& front, Index f, F line) const {
        const EliminationFront& place = fronts_[f];
        for (const Index e : entries_.row(f)) {
            const int64_t at = places_[e] % plan_.panel_size;
            const auto starts_by = [&](int j) { return place.in_panels(j) + j <= at; };
            const auto pivots = std::views::iota(0, place.pivots);
            const int j = static_cast<int>(std::ranges::partition_point(pivots, starts_by) - pivots.begin()) - 1;
            const int i = line(static_cast<int>(at - place.in_panels(j)));
            if (places_[e] >= plan_.panel_size || mirror_ != Mirror::none)
                front.column(i)[j] = mirrored(mirror_, values_[e]);
            if (places_[e] < plan_.panel_size) front.column(j)[i] = values_[e];
        }
        for (int j = 0; j < place.pivots; ++j) {
            if (front.labels[j].column < 0) front.column(j)[j] = convert<T>(1);
        }
    }

    template <class F>
    void add_children(PivotedFront<T>& front, const EliminationFront& place, F line) {
        int next = place.pivots;
        std::vector<int> lines;
        for (Index c = place.first_child; c < place.first_child + place.children; ++c) {
            lines.resize(outcomes_[c].passed_up().size());
            for (int& own : lines) own = next++;
            for (int i = fronts_[c].pivots; i < fronts_[c].size; ++i)
                lines.push_back(line(relative_[fronts_[c].columns_at + i]));
            const HostVector<T> remainder = std::move(outcomes_[c].remainder);
            for (const T* term = remainder.data(); const int j : lines) {
                for (T* target = front.column(j); const int i : lines) target[i] += *term++;
            }
            charge(-std::ssize(remainder));
        }
    }

    const EliminationPlan& plan_;
    Mirror mirror_;
    const Watchers& watchers_;
    Budget budget_;
    std::vector<EliminationFront> fronts_;
    Indices relative_;
    Indices row_order_;
    Indices column_order_;
    HostVector<T> values_;
    HostVector<int64_t> places_;
    Pattern entries_;  // Of each front.
    std::vector<Outcome> outcomes_;
    std::atomic<int64_t> held_ = 0;  // In elements.
    double total_work_ = 0;
    std::atomic<double> work_done_ = 0;
};

}  // namespace

Pivots rehearse(Operation& op, const EliminationPlan& plan, const sparse::Csr& matrix, Mirror mirror,
                const Watchers& watchers) {
    return dispatch(matrix.type(), [&]<class T>() {
        return Rehearsal<T>(op, plan, matrix, mirror, watchers).run(static_cast<Index>(matrix.rows()));
    });
}

}  // namespace culvert::solver
