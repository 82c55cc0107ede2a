#include "solver/dense/survey.hpp"

#include "compute/job.hpp"
#include "solver/dense/survey_jobs.hpp"
#include "solver/dense_checks.hpp"

namespace culvert::solver {

template <class T>
First run_items(const FindUnmirrored<T> job, int64_t begin, int64_t end) {
    for (int64_t i = begin / job.n; i * job.n < end; ++i) {
        for (int64_t j = std::max(i, begin - i * job.n); j < std::min(job.n, end - i * job.n); ++j) {
            if (job.differs(i, j)) return {i * job.n + j};
        }
    }
    return {};
}

Survey::Survey(Operation& op, const View& a, culvert_method method) {
    const int64_t m = a.rows();
    const bool wants_columns = method != CULVERT_METHOD_CHOLESKY;
    const bool wants_symmetry = m == a.columns() && (method == CULVERT_METHOD_AUTO || !wants_columns);
    const bool balances = m <= a.columns();

    // The lists lie one after another.
    enum : uint8_t { of_rows, factors, of_columns, on_diagonal, roots, unmirrored };
    const std::array<int64_t, 6> lengths{m,
                                         balances ? m : 0,
                                         wants_columns ? a.columns() : 0,
                                         wants_symmetry ? m : 0,
                                         wants_symmetry ? m : 0,
                                         wants_symmetry ? 1 : 0};
    std::array<int64_t, 7> starts{};
    std::partial_sum(lengths.begin(), lengths.end(), starts.begin() + 1);
    const Block all = op.allocate(Type::float64, {starts.back()});
    const auto list = [&](size_t i) { return all.slice(0, starts.at(i), starts.at(i + 1)); };
    const auto data = [&](size_t i) { return lengths.at(i) > 0 ? list(i).data<double>() : nullptr; };
    reduce(op, Reducer::maximum, abs(a), list(of_rows).expand(1));
    dispatch(a.type, [&]<class T>() {
        run_job(op, lengths[factors],
                SurveyRows<T>{grid_of<T>(a), data(of_rows), data(factors), data(on_diagonal), data(roots)});
        run_job(op, wants_symmetry ? a.size() : 0,
                FindUnmirrored<T>{grid_of<T>(a), m, data(roots), symmetry_tolerance(a.type),
                                  reinterpret_cast<First*>(data(unmirrored))});
    });
    if (wants_columns)
        reduce(op, Reducer::maximum, balances ? abs(a) * list(factors).expand(1) : abs(a), list(of_columns));

    const Lines found = to_host<double>(op, all);
    const auto part = [&](size_t i) { return Lines(found.begin() + starts.at(i), found.begin() + starts.at(i + 1)); };
    row_maxima = part(of_rows);
    if (wants_columns) row_factors = balances ? part(factors) : Lines(m, 1.0);
    column_maxima = part(of_columns);
    diagonal = part(on_diagonal);
    if (const auto first = same_bits<First>(found.back()); wants_symmetry && first.index >= 0 && first.index < a.size())
        asymmetry = {first.index / m, first.index % m};
    if (std::ranges::all_of(row_maxima, [](double size) { return std::isfinite(size); })) return;
    row_maxima = finite_row_maxima(op, a);
    row_factors.clear();
}

}  // namespace culvert::solver
