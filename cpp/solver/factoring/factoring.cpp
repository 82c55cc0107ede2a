// Chooses a method, scales and factors. A matrix is refused as singular only once poor pivots and a poor scaling have
// both been ruled out.
#include "solver/factoring/factoring.hpp"

#include <cmath>

#include "log/log.hpp"
#include "solver/direct/analysis.hpp"
#include "solver/factoring/condition.hpp"
#include "solver/factoring/equilibration.hpp"
#include "solver/factoring/pivoted_qr.hpp"
#include "solver/scaling_jobs.hpp"

namespace culvert::solver {
namespace {

// In epsilons of the norm. If adding this to the diagonal lets Cholesky through, the matrix was singular.
constexpr double semidefinite_shift = 64;

// Past this spread of its rows' exponents, plain QR loses a tall matrix's light rows.
constexpr double stiff_spread = 8;

// Above this reciprocal condition, it loses little even so.
constexpr double stiff_condition = 0x1p-8;

// A sparse residual is exact, so with this much of a bound below the reciprocal condition, refinement makes up for any
// scaling.
double ample_sparse_bound(Type type) { return std::pow(epsilon(type), 2.0 / 3); }

const char* method_name(culvert_method method) {
    if (method == CULVERT_METHOD_CHOLESKY) return "Cholesky";
    if (method == CULVERT_METHOD_LDL) return "LDL";
    return method == CULVERT_METHOD_QR ? "QR" : "LU";
}

void require_no_zero_line(const Lines& maxima, const char* line) {
    const int64_t index = std::ranges::find(maxima, 0.0) - maxima.begin();
    if (index < std::ssize(maxima))
        fail_at(index, CULVERT_SINGULAR, "the matrix is singular: ", line, " ", index, " is all zero");
}

template <class F>
std::optional<Error> refusal_of(std::initializer_list<culvert_status> statuses, F work) {
    try {
        work();
        return std::nullopt;
    } catch (const Error& error) {
        if (std::ranges::count(statuses, error.status) == 0) throw;
        return error;
    }
}

double distance(const Lines& exponents, const Lines& others) {
    Lines differences(exponents.size());
    std::ranges::transform(exponents, others, differences.begin(), std::minus{});
    return spread(differences);
}

Scaling on_both_sides(const Lines& exponents) { return {exponents, exponents}; }

class Factoring {
public:
    Factoring(Operation& op, Problem& problem, Factored& result)
        : op_(op), problem_(problem), result_(result), rows_(result.shape[0]), columns_(result.shape[1]) {}

    void run(const Factored* last) {
        if (last == nullptr || !repeat(*last)) factor_afresh();
        if (result_.refinement_steps == 0) {
            result_.one_norm = one_norm();
            return;
        }
        result_.matrix = scaled_;
        // QR spreads its rounding over all the rows, so each must be measured by its own terms.
        result_.is_even = is_even_ && result_.method != CULVERT_METHOD_QR;
    }

private:
    // Returns whether what served last time has served again.
    bool repeat(const Factored& last) {
        const culvert_method asked = result_.method;
        std::optional<Repeated> made =
            last.delicate ? std::nullopt : problem_.repeat(last.method, asked, last.matched_exponents);
        if (!made) return false;
        scaled_ = std::move(made->matrix);
        result_.exponents = std::move(made->exponents);
        result_.factors = std::move(made->factors);
        result_.method = last.method;
        const Verdict verdict = judge(made->probes, last.least_condition);
        if (verdict != Verdict::sound || result_.reciprocal_condition <= last.least_condition) {
            result_.factors = nullptr;
            result_.method = asked;
            return false;
        }
        result_.reason = last.reason;
        result_.matched_exponents = last.matched_exponents;
        result_.least_condition = last.least_condition;
        return true;
    }

    void factor_afresh() {
        row_maxima_ = problem_.row_maxima();
        if (rows_ <= columns_) require_no_zero_line(row_maxima_, "row");
        if (result_.method == CULVERT_METHOD_AUTO) {
            choose_automatically();
        } else if (result_.method == CULVERT_METHOD_CHOLESKY) {
            factor_cholesky_or_explain();
        } else if (result_.method == CULVERT_METHOD_LDL) {
            require_symmetry();
        }
        if (result_.method == CULVERT_METHOD_CHOLESKY) {
            const Verdict verdict = examine_factors(0);
            if (verdict == Verdict::singular) fail_condition();
            if (verdict == Verdict::unstable) change_to(CULVERT_METHOD_LU, "Cholesky lost accuracy on this matrix");
        }
        if (result_.method != CULVERT_METHOD_CHOLESKY) factor_general();
    }

    void scale(const Scaling& scaling) {
        result_.factors = nullptr;
        scaled_ = problem_.scale(scaling);
        result_.exponents = Exponents(op_, scaling);
        // The factors may overwrite the matrix.
        one_norm_ =
            result_.refinement_steps == 0 ? std::optional(norm_of(op_, scaled_, CULVERT_NORM_ONE)) : std::nullopt;
        if (std::holds_alternative<Block>(scaled_))
            is_even_ = spread(scaling.rows) + spread(scaling.columns) <= even_spread;
    }

    double one_norm() { return one_norm_ ? *one_norm_ : one_norm_.emplace(norm_of(op_, scaled_, CULVERT_NORM_ONE)); }

    [[nodiscard]] Examined examined(double norm) const {
        return {result_.type, result_.shape, result_.method, norm, result_.refinement_steps};
    }

    // A rough measure of the reciprocal condition will do if it is above some level.
    Verdict examine_factors(double plain) {
        const auto* dense = std::get_if<Block>(&scaled_);
        if (dense != nullptr && result_.refinement_steps > 0 && rows_ >= columns_ && plain < 1)
            return judge(vouch_for(op_, *dense, *result_.factors, result_.method), plain);
        const auto probes = result_.method != CULVERT_METHOD_QR ? problem_.probe(*result_.factors) : std::nullopt;
        if (!probes) return judge(std::nullopt, plain);
        return judge(*probes, plain < 1 ? std::min(plain, ample_sparse_bound(result_.type)) : infinity);
    }

    // Poor factors can still prove a matrix singular.
    Verdict judge(const ProbeSizes& probes, double plain) {
        const Verdict verdict = judge(vouch_for(probes, examined(0)), plain);
        return verdict == Verdict::sound && are_unstable(probes, examined(0)) ? Verdict::unstable : verdict;
    }

    Verdict judge(std::optional<double> bound, double plain) {
        result_.reciprocal_condition = bound.value_or(0);
        result_.is_rough = result_.reciprocal_condition > plain;
        if (result_.is_rough) return Verdict::sound;
        const Examination found = examine(op_, problem_, *result_.factors, examined(one_norm()));
        result_.reciprocal_condition = found.reciprocal_condition;
        return found.verdict;
    }

    [[noreturn]] void fail_condition() const {
        if (result_.factors->zero_pivot >= 0) fail_pivot(result_.method, result_.factors->zero_pivot);
        fail(CULVERT_SINGULAR, "the matrix is singular to working precision: after scaling, its reciprocal ",
             "condition is about ", result_.reciprocal_condition, ", and the epsilon of ", result_.type, " is ",
             epsilon(result_.type));
    }

    // Brings the largest entry of each row to about 1, and then that of each column.
    Scaling plain_scaling(bool of_rows, bool of_columns) {
        Scaling scaling{of_rows ? balancing(row_maxima_) : Lines(rows_, 0.0), Lines(columns_, 0.0)};
        if (!of_columns) return scaling;
        Lines maxima = problem_.column_maxima(powers_of_two(scaling.rows));
        // A maximum may be zero only because it underflows.
        if (rows_ >= columns_ && std::ranges::count(maxima, 0.0) > 0)
            require_no_zero_line(problem_.column_maxima(Lines(rows_, 1.0)), "column");
        scaling.columns = balancing(std::move(maxima));
        return scaling;
    }

    // Scaling a tall matrix's rows, or a wide one's columns, would change which solution is least.
    void factor_general() {
        method_ = result_.method;
        reason_ = result_.reason;
        const Scaling plain = method_ == CULVERT_METHOD_LDL ? on_both_sides(problem_.symmetric_exponents())
                                                            : plain_scaling(rows_ <= columns_, rows_ >= columns_);
        const double enough = plain_condition(plain);
        const std::optional<Error> refusal = attempt(plain, enough);
        const double to_beat = refusal ? 0 : result_.reciprocal_condition;
        if (!(rows_ == columns_ ? factor_matched(plain, to_beat) : factor_stiff(plain, to_beat))) {
            if (refusal) throw Error(*refusal);
            if (const auto again = result_.factors ? std::nullopt : attempt(plain)) throw Error(*again);
        }
        // A rough measure is lower than the estimate, by about the root of the size.
        const double margin = 256 * (result_.is_rough ? 1 : std::sqrt(static_cast<double>(rows_)));
        result_.least_condition = std::min(ample_sparse_bound(result_.type), result_.reciprocal_condition / margin);
    }

    // The reciprocal condition above which no other scaling is tried.
    [[nodiscard]] double plain_condition(const Scaling& plain) const {
        if (rows_ != columns_) return spread_of_sizes(row_maxima_) <= stiff_spread ? 0 : stiff_condition;
        if (spread(plain.rows) + spread(plain.columns) <= even_spread) return 0;
        return method_ == CULVERT_METHOD_QR ? 1 : std::sqrt(epsilon(result_.type));
    }

    // Returns why the matrix, in this scaling, is singular.
    std::optional<Error> attempt(const Scaling& scaling, double plain = 1) {
        choose(method_, reason_);
        scale(scaling);
        Verdict verdict = Verdict::unstable;
        const auto factor_and_examine = [&] {
            result_.factors = nullptr;
            result_.factors = problem_.factor(result_.method, 0);
            verdict = examine_factors(result_.method == method_ ? plain : 1);
            if (verdict == Verdict::singular) fail_condition();
        };
        std::optional<Error> first = refusal_of({CULVERT_SINGULAR}, factor_and_examine);
        if (method_ == CULVERT_METHOD_QR) return first;
        if (!first) {
            first = refusal_of({CULVERT_SINGULAR}, [&] {
                while (verdict == Verdict::unstable) {
                    result_.factors = nullptr;
                    if (!problem_.pivot_more_safely(method_)) return;
                    logs::debug(method_name(method_), " was unstable on a ", result_.shape,
                                " matrix, so it is tried with safer pivots");
                    factor_and_examine();
                }
            });
        }
        if (verdict != Verdict::unstable) return first;

        // Growth can wipe out a pivot, so a zero one proves no more than a large residual does.
        change_to(CULVERT_METHOD_QR, text(method_name(method_), " was unstable on this matrix, so QR took its place"));
        std::optional<Error> second =
            refusal_of({CULVERT_SINGULAR, CULVERT_OVER_BUDGET, CULVERT_UNSUPPORTED}, factor_and_examine);
        if (second && second->status != CULVERT_SINGULAR)
            second->message.insert(0, text(method_name(method_), " was unstable on this matrix, and "));
        return second && first ? first : second;
    }

    // The two functions below try another scaling where the first gave a poor condition, and return whether it served.
    // If not, they leave the first factors or none.
    bool serves(const Scaling& scaling, double to_beat) {
        if (!attempt(scaling) && result_.reciprocal_condition > to_beat) return true;
        result_.factors = nullptr;
        return false;
    }

    bool factor_matched(const Scaling& plain, double to_beat) {
        const double good = std::sqrt(epsilon(result_.type));
        const double evident = spread(plain.rows) + spread(plain.columns);
        const bool was_refused = to_beat == 0;
        // QR mixes the unknowns, so it needs their true units even where the condition is good.
        const bool needs_units = result_.method == CULVERT_METHOD_QR && evident > -std::log2(good);
        result_.mixes_units = method_ == CULVERT_METHOD_QR && evident > even_spread;
        if (!was_refused && !needs_units && (evident <= even_spread || to_beat > good || result_.is_rough))
            return false;
        if (needs_units) to_beat *= std::min(to_beat, 0x1p-6);

        const auto excess = [&](const Scaling& s) { return std::max(spread(s.rows), spread(s.columns)) - evident; };
        const auto is_delicate = [&](const Scaling& s) { return excess(s) > 2 * even_spread; };
        std::vector<Scaling> candidates = matched_scalings();
        std::ranges::stable_partition(candidates, std::not_fn(is_delicate));
        const Scaling* best = nullptr;
        for (const Scaling& scaling : candidates) {
            // The scaled right-hand sides must fit in the type.
            if (excess(scaling) > (real_type(result_.type) == Type::float32 ? 160 : 1600)) continue;
            if (is_delicate(scaling) && (best != nullptr || !was_refused || result_.refinement_steps == 0)) continue;
            if (distance(scaling.columns, plain.columns) <= 2 || !serves(scaling, to_beat)) continue;
            best = &scaling;
            to_beat = result_.reciprocal_condition;
            if (to_beat > good) break;
        }
        if (best == nullptr || (!result_.factors && !serves(*best, 0))) return false;
        result_.delicate = is_delicate(*best);
        result_.matched_exponents = result_.exponents.columns;
        return true;
    }

    // The first is blind to the caller's units, and the second stays near them.
    std::vector<Scaling> matched_scalings() {
        const Levels levels = problem_.levels();
        const Watchers watchers(op_);
        std::array<std::optional<Scaling>, 2> found;
        parallel_ranges(2, levels.entries.size() > 32768 ? 1 : 2, [&](int64_t begin, int64_t end) {
            if (begin == 0) found[0] = matched_scaling(levels, geometric_scaling(levels).columns, watchers);
            if (end == 2) found[1] = matched_scaling(levels, Lines(columns_, 0.0), watchers);
        });
        std::vector<Scaling> made;
        for (std::optional<Scaling>& scaling : found) {
            if (!scaling) break;
            if (method_ == CULVERT_METHOD_LDL) {
                std::ranges::transform(scaling->rows, scaling->columns, scaling->rows.begin(),
                                       [](double row, double column) { return std::floor((row + column) / 2); });
                scaling->columns = scaling->rows;
            }
            if (made.empty() || distance(scaling->columns, made[0].columns) > 2) made.push_back(std::move(*scaling));
        }
        return made;
    }

    // The rank is judged with both sides scaled, and the matrix is then factored with the weights that it came with.
    bool factor_stiff(const Scaling& plain, double to_beat) {
        const bool tall = rows_ > columns_;
        if (to_beat > stiff_condition || !affords_pivoted_qr(op_.budget(), result_.shape)) return false;
        if (spread_of_sizes(tall ? row_maxima_ : problem_.column_maxima(powers_of_two(plain.rows))) <= stiff_spread)
            return false;
        Scaling scaling = plain_scaling(true, true);
        if (!serves(scaling, to_beat) || result_.reciprocal_condition < std::sqrt(epsilon(result_.type))) {
            const double so_far = result_.factors ? result_.reciprocal_condition : to_beat;
            Scaling geometric = geometric_scaling(problem_.levels());
            if (serves(geometric, so_far)) {
                scaling = std::move(geometric);
            } else if (so_far == to_beat) {
                return false;
            } else {
                result_.reciprocal_condition = so_far;
            }
        }
        if (result_.reciprocal_condition < 16 * to_beat) {
            result_.factors = nullptr;
            return false;
        }
        Lines& weights = tall ? scaling.rows : scaling.columns;
        const auto [least, most] = std::ranges::minmax(weights);
        std::ranges::fill(weights, std::min(most, least + (real_type(result_.type) == Type::float32 ? 100 : 900)));
        scale(scaling);
        logs::debug("The lines of a ", result_.shape, " matrix differ so much in size that QR pivots, on the CPU");
        result_.factors = factor_pivoted_qr(op_, scaled_, result_.type, result_.shape);
        result_.reason += text(", and its ", tall ? "rows" : "columns", " differ so much in size that QR had to pivot");
        is_even_ = false;
        return true;
    }

    // Returns why the matrix is no case for Cholesky, where that shows without factoring.
    std::optional<Error> scale_for_cholesky() {
        Lines diagonal = problem_.diagonal();
        const int64_t bad = std::ranges::find_if(diagonal, [](double d) { return d <= 0; }) - diagonal.begin();
        if (const auto at = problem_.asymmetry()) {
            return Error(CULVERT_NOT_POSITIVE_DEFINITE, describe_asymmetry(result_.type, *at), at->row);
        }
        if (bad < rows_) {
            return Error(CULVERT_NOT_POSITIVE_DEFINITE,
                         text("the matrix is not positive definite: its diagonal is not positive in row ", bad), bad);
        }
        scale(on_both_sides(balancing_roots(std::move(diagonal))));
        return std::nullopt;
    }

    void require_symmetry() {
        if (const auto at = problem_.asymmetry(); at && !problem_.suits_ldl()) {
            fail_at(at->row, CULVERT_INVALID_ARGUMENT, describe_asymmetry(result_.type, *at),
                    is_complex(result_.type) ? ", nor is it symmetric" : "", "; use LU");
        }
    }

    std::optional<Error> try_cholesky(double shift) {
        return refusal_of({CULVERT_NOT_POSITIVE_DEFINITE},
                          [&] { result_.factors = problem_.factor(CULVERT_METHOD_CHOLESKY, shift); });
    }

    void factor_cholesky_or_explain() {
        if (const auto unfit = scale_for_cholesky())
            fail_at(unfit->position, unfit->status, unfit->message,
                    problem_.asymmetry() ? "; use LU" : "; use LDL or LU");
        const auto failure = try_cholesky(0);
        if (!failure) return;
        if (try_cholesky(semidefinite_shift * epsilon(result_.type) * one_norm())) throw Error(*failure);
        fail_at(failure->position, CULVERT_SINGULAR, "the matrix is singular to working precision: pivot ",
                failure->position, " is zero, to rounding");
    }

    // If the choice is Cholesky, it has made the factors.
    void choose_automatically() {
        if (rows_ != columns_) {
            choose(CULVERT_METHOD_QR, rows_ > columns_ ? "the matrix is tall" : "the matrix is wide");
            return;
        }
        const culvert_method otherwise = problem_.suits_ldl() ? CULVERT_METHOD_LDL : CULVERT_METHOD_LU;
        if (otherwise == CULVERT_METHOD_LDL && problem_.asymmetry()) {
            choose(otherwise, "the matrix is complex symmetric");
        } else if (const auto unfit = scale_for_cholesky()) {
            choose(otherwise, unfit->message);
        } else if (try_cholesky(0)) {
            change_to(otherwise, "the matrix is not positive definite");
        } else {
            choose(CULVERT_METHOD_CHOLESKY, text("the matrix is ", symmetry_name(result_.type), " positive definite"));
        }
    }

    void choose(culvert_method method, std::string reason) {
        result_.method = method;
        result_.reason = std::move(reason);
    }

    void change_to(culvert_method method, std::string reason) {
        logs::debug("The method for a ", result_.shape, " matrix changes to ", method_name(method), ": ", reason);
        choose(method, std::move(reason));
    }

    Operation& op_;
    Problem& problem_;
    Factored& result_;
    int64_t rows_;
    int64_t columns_;
    Lines row_maxima_;

    // What each attempt starts with.
    culvert_method method_ = CULVERT_METHOD_AUTO;
    std::string reason_;

    ScaledMatrix scaled_;
    std::optional<double> one_norm_;
    bool is_even_ = false;  // Whether it is dense, and its lines were of like sizes.
};

// make_problem() is called only for a matrix that is not empty.
template <class F>
std::unique_ptr<Factored> factor_with(Operation& op, Type type, const Shape& shape, culvert_method method,
                                      int64_t refinement_steps, const Factored* last, F make_problem) {
    auto result = std::make_unique<Factored>(type, shape, method, refinement_steps);
    result->reason = method == CULVERT_METHOD_AUTO ? "the matrix is empty" : "it was asked for";
    if (shape.product() > 0) {
        const std::unique_ptr<Problem> problem = make_problem();
        Factoring(op, *problem, *result).run(last);
    } else if (method == CULVERT_METHOD_AUTO) {
        result->method = CULVERT_METHOD_QR;
    }
    return result;
}

}  // namespace

std::unique_ptr<Factored> factor(Operation& op, const View& a, culvert_method method, int64_t refinement_steps) {
    return factor_with(op, a.type, a.shape, method, refinement_steps, nullptr,
                       [&] { return dense_problem(op, a, method, refinement_steps == 0); });
}

std::unique_ptr<Factored> factor(Operation& op, const sparse::Csr& a, Analysis& analysis, culvert_method method,
                                 int64_t refinement_steps, const Factored* last) {
    auto result = factor_with(op, a.type(), a.shape, method, refinement_steps, last,
                              [&] { return sparse_problem(op, a, analysis); });
    result->analyses = analysis.count;
    return result;
}

double reciprocal_condition(Operation& op, const Factored& f) {
    if (!f.is_rough) return f.reciprocal_condition;
    const double norm = f.matrix ? norm_of(op, *f.matrix, CULVERT_NORM_ONE) : f.one_norm;
    return estimate_reciprocal_condition(op, *f.factors, {f.type, f.shape, f.method, norm, f.refinement_steps});
}

std::unique_ptr<Factored> refactor_by(Operation& op, const Factored& old, culvert_method method) {
    Analysis analysis;
    const ScaledMatrix& matrix = old.matrix.value();  // NOLINT(bugprone-unchecked-optional-access)
    const auto* dense = std::get_if<Block>(&matrix);
    const std::unique_ptr<Problem> problem = dense != nullptr
                                                 ? dense_problem(op, *dense, method, true)
                                                 : sparse_problem(op, std::get<sparse::Csr>(matrix), analysis);
    problem->scale({Lines(old.shape[0], 0.0), Lines(old.shape[1], 0.0)});
    auto made = std::make_unique<Factored>(old);
    made->factors = problem->factor(method, 0);
    made->method = method;
    made->adjoint = nullptr;
    made->reason = text(method_name(old.method), " was unstable for a right-hand side, so ", method_name(method),
                        " took its place");
    logs::debug("The method for a ", old.shape, " matrix changes to ", method_name(method), ": ", made->reason);
    made->analyses += analysis.count;
    return made;
}

}  // namespace culvert::solver
