#include "solver/direct/entries.hpp"

#include "compute/elementwise.hpp"
#include "solver/heavy_job.hpp"
#include "solver/residual.hpp"
#include "solver/symmetry.hpp"

namespace culvert::solver {
namespace {

// Each halves the logarithm of how far a line is from its balance.
constexpr int symmetric_sweeps = 6;

Block zeros(Operation& op, int64_t count) {
    Block made = op.allocate(Type::float64, {count});
    clear(op, made);
    return made;
}

Block balance_rows(Operation& op, const sparse::Csr& a, const View& columns, bool is_symmetric) {
    Block rows = op.allocate(Type::float64, {a.rows()});
    dispatch(a.type(), [&]<class T>() {
        run_over_rows(op, a, BalanceRows<T>{a.as_rows<T>(), columns.data<double>(), rows.data<double>(), is_symmetric});
    });
    return rows;
}

}  // namespace

Notebook::Notebook(Operation& op) : memory_(zeros(op, sizeof(Findings) / sizeof(double))) {}

Findings Notebook::read(Operation& op) const {
    Findings found{};
    download(op, memory_, {&found, sizeof found});
    return found;
}

Surveyed survey_entries(Operation& op, const sparse::Csr& a, const Notebook& notes) {
    const bool is_square = a.rows() == a.columns();
    const auto lines = [&](bool wanted) { return op.allocate(Type::float64, {wanted ? a.rows() : 0}); };
    Surveyed made{lines(true), lines(is_square), lines(is_square)};
    dispatch(a.type(), [&]<class T>() {
        run_over_rows(op, a,
                      SurveyEntries<T>{a.as_rows<T>(), symmetry_tolerance(a.type()), made.maxima.data<double>(),
                                       is_square ? made.diagonal.data<double>() : nullptr, made.roots.data<double>(),
                                       notes.findings()});
    });
    return made;
}

Block largest_in_columns(Operation& op, const sparse::Csr& a, const View& row_exponents) {
    Block maxima = zeros(op, a.columns());
    dispatch(a.type(), [&]<class T>() {
        run_over_rows(op, a, RaiseColumns<T>{a.as_rows<T>(), row_exponents.data<double>(), maxima.data<uint64_t>()});
    });
    return maxima;
}

Exponents balance_lines(Operation& op, const sparse::Csr& a, const Block& start) {
    Exponents made;
    made.rows = balance_rows(op, a, start.owner ? start : zeros(op, a.columns()), false);
    made.columns = largest_in_columns(op, a, made.rows);
    run_job(op, a.columns(), BalanceSizes{made.columns.data<double>()});
    return made;
}

Block balance_symmetrically(Operation& op, const sparse::Csr& a, const Block& start) {
    Block exponents = start.owner ? start : zeros(op, a.rows());
    for (int sweep = 0; sweep < symmetric_sweeps; ++sweep) exponents = balance_rows(op, a, exponents, true);
    return exponents;
}

sparse::Csr scale_entries(Operation& op, const sparse::Csr& a, const Exponents& exponents) {
    sparse::Csr scaled = a.with_values(op.allocate(a.type(), {a.entries()}));
    dispatch(a.type(), [&]<class T>() {
        run_over_rows(op, a,
                      ScaleEntries<T>{a.as_rows<T>(), exponents.rows.data<double>(), exponents.columns.data<double>(),
                                      scaled.values.data<T>()});
    });
    return scaled;
}

void probe_factors(Operation& op, const sparse::Csr& a, const Factors& factors, const Notebook& notes) {
    const Block all = op.allocate(a.type(), {a.rows(), probe_count, 3}, Layout::column_major);
    const Block terms = op.allocate(real_type(a.type()), {a.rows(), probe_count}, Layout::column_major);
    const View z = all.index(2, 0);
    const View r = all.index(2, 1);
    const View y = all.index(2, 2);
    dispatch(a.type(), [&]<class T>() {
        run_job(op, z.size(), MakeProbes<T>{a.values.data<T>(), a.entries(), z.data<T>(), r.data<T>()});
        factors.solve(op, z, y, false);
        residual(op, a, r, y, r, &terms);
        run_job(op, y.size(),
                MeasureSparseProbes<T>{y.data<T>(), r.data<T>(), terms.data<Real<T>>(), &notes.findings()->probes});
    });
}

}  // namespace culvert::solver
