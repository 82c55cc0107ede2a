// The factors come from a few sweeps, and each is replaced by an inverse that is exact on its pattern. So applying them
// is two products. More sweeps save no steps.
#include "solver/preconditioners/incomplete.hpp"
#include "solver/preconditioners/incomplete_jobs.hpp"
#include "sparse/derive.hpp"
#include "sparse/new_matrix.hpp"

namespace culvert::solver {
namespace {

constexpr int factor_sweeps = 2;
constexpr int inverse_sweeps = 3;
constexpr int64_t most_substituted_rows = 4096;

template <class T>
Made sweep(Operation& op, const sparse::Csr& a, bool hermitian) {
    const Block diagonal = op.allocate(a.type(), {a.rows()});
    sparse::diagonal(op, a, diagonal);
    Block pivots = diagonal;
    const auto are_weak = [&] {
        return total_of(op, a.rows(), FindWeakPivot<T>{pivots.data<T>(), diagonal.data<T>(), hermitian}).found();
    };
    if (are_weak()) return nullptr;

    op.budget().require(static_cast<double>(5 * a.values.bytes() + 2 * a.indices.bytes()), "incomplete factors");
    const Block rows = sparse::rows_of_entries(op, a);
    const EntryJob<T> job{a.as_rows<T>(), rows.data<sparse::Index>()};
    const Block unit = op.allocate(a.type(), a.values.shape);
    Block values = a.values;
    const auto divide = [&] {
        run_job(op, a.entries(), DivideByPivots<T>{job, values.data<T>(), pivots.data<T>(), unit.data<T>()});
    };
    for (int turn = 0; turn < factor_sweeps; ++turn) {
        divide();
        const Block next = op.allocate(a.type(), a.values.shape);
        run_job(op, a.entries(), SweepFactors<T>{job, unit.data<T>(), values.data<T>(), next.data<T>()});
        values = next;
        pivots = op.allocate(a.type(), {a.rows()});
        sparse::diagonal(op, a.with_values(values), pivots);
    }
    // Near a breakdown, the matrix's own triangles are the better factors.
    if (are_weak()) std::tie(values, pivots) = std::pair(a.values, diagonal);
    divide();

    for (int turn = 0; turn <= inverse_sweeps; ++turn) {
        const Block next = op.allocate(a.type(), a.values.shape);
        run_job(
            op, a.entries(),
            SweepInverses<T>{job, unit.data<T>(), turn > 0 ? values.data<T>() : nullptr, hermitian, next.data<T>()});
        values = next;
    }
    if (total_of(op, a.entries(), sparse::FindNotFinite<T>{values.data<T>()}).found()) return nullptr;
    const auto triangle = [&](bool is_lower, const T* divisors) {
        return sparse::build<T>(op, a.shape,
                                TakeTriangle<T>{{}, a.with_values(values).as_rows<T>(), divisors, is_lower});
    };
    return by_products(
        {triangle(true, pivots.data<T>()),
         hermitian ? sparse::in_form(op, triangle(true, nullptr), {true, true}) : triangle(false, nullptr)});
}

}  // namespace

// A band that is nearly full has nearly no fill, so its exact factors solve the system in a step or two.
bool suits_approximation(Operation& op, const sparse::Csr& a) {
    if (op.device().is_host() || a.rows() <= most_substituted_rows) return false;
    const auto [below, above] =
        total_of(op, a.rows(), MeasureBand{a.offsets.data<sparse::Index>(), a.indices.data<sparse::Index>()});
    return (below + above + 1) * a.rows() > 2 * a.entries();
}

Made approximate_incomplete(Operation& op, const sparse::Csr& a, bool hermitian) {
    return dispatch(a.type(), [&]<class T>() { return sweep<T>(op, a, hermitian); });
}

}  // namespace culvert::solver
