// A sparse matrix on its way to being factored. Its values go to the host only to choose pivots or a better scaling.
#include "solver/problem.hpp"

#include "solver/direct/analysis.hpp"
#include "solver/direct/entries.hpp"
#include "solver/direct/pivots.hpp"
#include "solver/elimination/eliminate.hpp"
#include "solver/elimination/rehearsal.hpp"
#include "solver/sparse_qr/multifrontal.hpp"
#include "sparse/derive.hpp"

namespace culvert::solver {
namespace {

// How much of the values went into a plan's pivots.
enum class Care : uint8_t { none, paired, matched, rehearsed };

Position position_of(Lowest noted) { return {noted.number() >> 32, noted.number() & INT32_MAX}; }

// For work that can be done without.
template <class F>
void if_room_allows(F work) {
    try {
        work();
    } catch (const Error& error) {
        if (error.status != CULVERT_OVER_BUDGET && error.status != CULVERT_OUT_OF_MEMORY) throw;
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch)
    }
}

class SparseProblem final : public Problem {
public:
    SparseProblem(Operation& op, const sparse::Csr& a, Analysis& analysis)
        : op_(op), a_(a), analysis_(analysis), watchers_(op) {}

    Lines row_maxima() override { return to_host<double>(op_, surveyed().maxima); }
    Lines diagonal() override { return to_host<double>(op_, surveyed().diagonal); }
    Levels levels() override { return levels_of(op_, pattern(), a_.values); }
    Lines symmetric_exponents() override { return to_host<double>(op_, balance_symmetrically(op_, a_, {})); }

    Lines column_maxima(const Lines& row_factors) override {
        Lines exponents = balancing(row_factors);
        for (double& exponent : exponents) exponent = -exponent;
        return to_host<double>(op_, largest_in_columns(op_, a_, to_device(op_, std::move(exponents))));
    }

    ScaledMatrix scale(const Scaling& scaling) override {
        care_ = std::min(care_, Care::matched);
        return scaled_ = scale_entries(op_, a_, Exponents(op_, scaling));
    }

    std::optional<Position> asymmetry() override {
        surveyed();
        return found_.not_hermitian.found() ? std::optional(position_of(found_.not_hermitian)) : std::nullopt;
    }

    bool suits_ldl() override { return !asymmetry() || !found_.not_symmetric.found(); }

    std::unique_ptr<Factors> factor(culvert_method method, double shift) override {
        if (method == CULVERT_METHOD_QR) return factor_by_qr();
        if (method == CULVERT_METHOD_LDL) analysis_.mirror = asymmetry() ? Mirror::symmetric : Mirror::hermitian;
        const Notebook notes(op_);
        std::unique_ptr<Factors> factors = queue_factors(method, shift, notes);
        const PivotReport report = notes.read(op_).pivots;
        if (method == CULVERT_METHOD_CHOLESKY && report.not_positive.found())
            fail_pivot(method, position_of(report.not_positive).column);
        record(report, method, *factors);
        return factors;
    }

    bool pivot_more_safely(culvert_method method) override {
        Analysis::Kept<EliminationPlan>& kept = kept_for(method);
        try {
            while (care_ != Care::rehearsed) {
                const std::optional<Pivots> pivots = next_pivots(method);
                const Pivots& last = kept.plan->pivots;
                if (!pivots || std::tie(pivots->rows, pivots->leaders, pivots->order) ==
                                   std::tie(last.rows, last.leaders, last.order))
                    continue;
                const int32_t ordering = pivots->order.empty() ? analysis_.wanted_ordering : kept.plan->choice.ordering;
                keep(kept, ordering, [&](int32_t way) { return make_plan(method, way, *pivots); });
                return true;
            }
        } catch (const Error& error) {
            if (error.status != CULVERT_OVER_BUDGET) throw;
        }
        return false;
    }

    std::optional<ProbeSizes> probe(const Factors& factors) override {
        const Notebook notes(op_);
        probe_factors(op_, scaled_, factors, notes);
        return notes.read(op_).probes;
    }

    std::optional<Repeated> repeat(culvert_method method, culvert_method asked, const Block& start) override {
        if (method == CULVERT_METHOD_QR || !kept_for(method).plan) return std::nullopt;
        const Notebook notes(op_);
        const Surveyed lines = survey_entries(op_, a_, notes);
        Repeated made;
        if (method == CULVERT_METHOD_LU) {
            made.exponents = balance_lines(op_, a_, start);
        } else {
            made.exponents.rows = made.exponents.columns =
                method == CULVERT_METHOD_LDL ? balance_symmetrically(op_, a_, start) : lines.roots;
        }
        made.matrix = scaled_ = scale_entries(op_, a_, made.exponents);
        made.factors = queue_factors(method, 0, notes);
        probe_factors(op_, scaled_, *made.factors, notes);
        const Findings found = notes.read(op_);
        record(found.pivots, method, *made.factors);
        made.probes = found.probes;
        return !found.not_finite.found() && still_suits(method, asked, found) ? std::optional(std::move(made))
                                                                              : std::nullopt;
    }

    void subtract_product(const View& y, const View& r, Rounding /*rounding*/) override {
        subtract_exactly(op_, tall_form(), y, r);
    }

private:
    const Pattern& pattern() { return pattern_ ? *pattern_ : pattern_.emplace(sparse::pattern_to_host(op_, a_)); }
    sparse::Csr tall_form() { return a_.rows() < a_.columns() ? sparse::in_form(op_, scaled_, {true, true}) : scaled_; }

    const Surveyed& surveyed() {
        if (surveyed_) return *surveyed_;
        const Notebook notes(op_);
        Surveyed made = survey_entries(op_, a_, notes);
        found_ = notes.read(op_);
        if (found_.not_finite.found()) fail_not_finite(position_of(found_.not_finite));
        return surveyed_.emplace(std::move(made));
    }

    [[nodiscard]] Mirror mirror_for(culvert_method method) const {
        return method == CULVERT_METHOD_LU    ? Mirror::none
               : method == CULVERT_METHOD_LDL ? analysis_.mirror
                                              : Mirror::hermitian;
    }

    Analysis::Kept<EliminationPlan>& kept_for(culvert_method method) {
        return method == CULVERT_METHOD_LU ? analysis_.general : analysis_.symmetric;
    }

    // Whether the method would be chosen again.
    [[nodiscard]] bool still_suits(culvert_method method, culvert_method asked, const Findings& found) const {
        const bool is_hermitian = !found.not_hermitian.found();
        const bool is_symmetric = !found.not_symmetric.found();
        const bool is_definite = is_hermitian && !found.pivots.not_positive.found();
        if (method == CULVERT_METHOD_LU) return asked == method || (!is_hermitian && !is_symmetric);
        if (method == CULVERT_METHOD_CHOLESKY) return is_definite;
        return analysis_.mirror == Mirror::hermitian ? is_hermitian && (asked == method || !is_definite)
                                                     : is_symmetric && !is_hermitian;
    }

    void record(const PivotReport& report, culvert_method method, Factors& factors) const {
        if (mirror_for(method) == Mirror::hermitian) factors.negative_pivots = static_cast<int64_t>(report.negatives);
        if (report.zero.found()) factors.zero_pivot = position_of(report.zero).column;
    }

    std::optional<Pivots> next_pivots(culvert_method method) {
        const bool is_general = method == CULVERT_METHOD_LU;
        care_ = static_cast<Care>(static_cast<int>(care_) + 1);
        if (care_ == Care::paired) return paired_pivots(op_, pattern(), scaled_.values, is_general, watchers_);
        if (care_ == Care::rehearsed) return rehearsed_pivots(method);
        return is_general ? std::optional(matched_pivots(op_, pattern(), scaled_.values, watchers_)) : std::nullopt;
    }

    // Pivots that are put off pile up along a tall tree, and dissection's is low. No later plan could move to it
    // either.
    Pivots rehearsed_pivots(culvert_method method) {
        std::shared_ptr<const EliminationPlan>& plan = kept_for(method).plan;
        const bool is_first = plan->pivots.order.empty() && plan->choice.ordering == CULVERT_ORDERING_AMD;
        if (is_first && analysis_.wanted_ordering == CULVERT_ORDERING_AUTO) {
            if_room_allows([&] {
                const auto dissected = make_plan(method, CULVERT_ORDERING_DISSECTION, plan->pivots);
                if (dissected->panel_size < 3 * plan->panel_size) plan = dissected;
            });
        }
        return rehearse(op_, *plan, scaled_, mirror_for(method), watchers_);
    }

    std::shared_ptr<const EliminationPlan> make_plan(culvert_method method, int32_t ordering, const Pivots& pivots) {
        const EliminationPlan::Wanted wanted{a_.type(), method == CULVERT_METHOD_LU, ordering};
        return std::make_shared<EliminationPlan>(op_, pattern(), wanted, pivots, watchers_);
    }

    std::unique_ptr<Factors> queue_factors(culvert_method method, double shift, const Notebook& notes) {
        Analysis::Kept<EliminationPlan>& kept = kept_for(method);
        std::optional<Pivots> first;
        if (!kept.plan) care_ = Care::none;
        while (!kept.plan && !first) first = method == CULVERT_METHOD_CHOLESKY ? Pivots() : next_pivots(method);
        return with_plan(
            kept, [&](int32_t ordering) { return make_plan(method, ordering, first ? *first : kept.plan->pivots); },
            [&](const std::shared_ptr<const EliminationPlan>& plan) {
                return eliminate(op_, plan, scaled_.values, mirror_for(method), shift, &notes.findings()->pivots,
                                 watchers_);
            });
    }

    std::unique_ptr<Factors> factor_by_qr() {
        const bool is_wide = a_.rows() < a_.columns();
        const sparse::Csr tall = tall_form();
        const auto make = [&](int32_t ordering) {
            return std::make_shared<const FrontPlan>(op_, sparse::pattern_to_host(op_, tall), a_.type(), ordering,
                                                     watchers_);
        };
        return with_plan(analysis_.qr, make, [&](const std::shared_ptr<const FrontPlan>& plan) {
            return factor_by_fronts(op_, *plan, tall, is_wide, watchers_);
        });
    }

    // make(ordering) gives a plan. Its fronts may need more than the ordering allowed for, and a better one is then
    // worth any time.
    template <class Plan, class Make>
    void keep(Analysis::Kept<Plan>& kept, int32_t ordering, Make make) {
        try {
            kept.plan = make(ordering);
        } catch (const Error& error) {
            if (error.status != CULVERT_OVER_BUDGET || ordering != CULVERT_ORDERING_AUTO) throw;
            kept.plan = make(CULVERT_ORDERING_DISSECTION);
        }
        kept.uses_until_second_look = kept.plan->choice.reconsider_after;
        ++analysis_.count;
    }

    // A plan that is due for a second look gives way only to one that has made factors.
    template <class Plan, class Make, class Use>
    std::unique_ptr<Factors> with_plan(Analysis::Kept<Plan>& kept, Make make, Use use) {
        if (!kept.plan) keep(kept, analysis_.wanted_ordering, make);
        if (--kept.uses_until_second_look > 0) return use(kept.plan);
        kept.uses_until_second_look = INFINITY;
        std::unique_ptr<Factors> factors;
        if_room_allows([&] {
            const std::shared_ptr<const Plan> second = make(CULVERT_ORDERING_DISSECTION);
            ++analysis_.count;
            if (second->choice.seconds >= kept.plan->choice.seconds) return;
            factors = use(second);
            kept.plan = second;
        });
        return factors ? std::move(factors) : use(kept.plan);
    }

    Operation& op_;
    sparse::Csr a_;
    Analysis& analysis_;
    Watchers watchers_;
    std::optional<Pattern> pattern_;
    std::optional<Surveyed> surveyed_;
    Findings found_{};  // By that survey.
    sparse::Csr scaled_;
    Care care_ = Care::none;  // The most that these values have had.
};

}  // namespace

std::unique_ptr<Problem> sparse_problem(Operation& op, const sparse::Csr& a, Analysis& analysis) {
    return std::make_unique<SparseProblem>(op, a, analysis);
}

}  // namespace culvert::solver
