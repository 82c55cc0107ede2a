#include "compute/elementwise.hpp"
#include "compute/job.hpp"
#include "solver/preconditioners/incomplete.hpp"
#include "solver/preconditioners/incomplete_jobs.hpp"
#include "solver/preconditioners/jacobi.hpp"
#include "sparse/algebra.hpp"
#include "sparse/backend.hpp"

namespace culvert::solver {
namespace {

class BySubstitution final : public Approximation {
public:
    BySubstitution(Operation& op, const sparse::Csr& factors)
        : Approximation(factors.type()),
          lower_(op.backend<sparse::Routines>().analyse(op, factors, {blas::Triangle::lower, blas::Diagonal::unit})),
          upper_(op.backend<sparse::Routines>().analyse(op, factors, {blas::Triangle::upper, blas::Diagonal::stored})) {
        traits.is_slow = true;
    }

    void declare(Operation& op) const override {
        lower_->declare(op, "preconditioner");
        upper_->declare(op, "preconditioner");
    }

    void apply(Operation& op, const View& b, const View& x) const override {
        const Block between = op.allocate(type, {b.rows()});
        const Block columns = b.columns() > 1 ? clone(op, b, Layout::column_major) : Block();
        const View& from = columns.owner ? columns : b;
        const View& to = columns.owner ? columns : x;
        for (int64_t j = 0; j < b.columns(); ++j) {
            op.backend<sparse::Routines>().substitute(*lower_, from.index(1, j), between);
            op.backend<sparse::Routines>().substitute(*upper_, between, to.index(1, j));
        }
        if (columns.owner) copy(op, columns, x);
    }

private:
    std::unique_ptr<const sparse::Substitution> lower_;
    std::unique_ptr<const sparse::Substitution> upper_;
};

[[noreturn]] void fail_incomplete(bool hermitian, int64_t row, const char* cause) {
    fail_in_row(hermitian ? "IC(0)" : "ILU(0)", hermitian ? CULVERT_NOT_POSITIVE_DEFINITE : CULVERT_SINGULAR, row,
                cause);
}

RowSchedule schedule_rows(Operation& op, const sparse::Csr& a, bool hermitian) {
    using sparse::Index;
    const sparse::Pattern pattern = sparse::pattern_to_host(op, a);
    sparse::Indices levels(pattern.rows, 0);
    Index deepest = 0;
    for (Index i = 0; i < pattern.rows; ++i) {
        if (pattern.find(i, i) < 0) fail_incomplete(hermitian, i, "the diagonal has no entry");
        for (Index e = pattern.offsets[i]; pattern.indices[e] < i; ++e)
            levels[i] = std::max(levels[i], levels[pattern.indices[e]] + 1);
        deepest = std::max(deepest, levels[i]);
    }
    sparse::Pattern grouped = sparse::group_by_row(deepest + 1, pattern.rows, [&](auto emit) {
        for (Index i = 0; i < pattern.rows; ++i) emit(levels[i], i);
    });
    return {to_device(op, std::move(grouped.indices)), std::move(grouped.offsets)};
}

}  // namespace

Made exact_incomplete(Operation& op, const sparse::Csr& a, bool hermitian, RowSchedule& schedule) {
    if (!schedule.rows.owner) schedule = schedule_rows(op, a, hermitian);
    const Block diagonal = op.allocate(a.type(), {a.rows()});
    sparse::diagonal(op, a, diagonal);
    const sparse::Csr factors = a.with_values(clone(op, a.values));
    const sparse::Indices& starts = schedule.level_starts;
    const First bad = dispatch(a.type(), [&]<class T>() {
        // The rows of the first level have nothing to eliminate.
        for (size_t level = 1; level + 1 < starts.size(); ++level) {
            run_job(
                op, starts[level + 1] - starts[level],
                EliminateRows<T>{factors.as_rows<T>(), schedule.rows.data<sparse::Index>() + starts[level], hermitian});
        }
        return total_of(op, a.rows(), FindBreakdown<T>{factors.as_rows<T>(), diagonal.data<T>(), hermitian});
    });
    if (bad.found()) {
        fail_incomplete(
            hermitian, bad.index,
            hermitian ? "the pivot is not positive" : "the pivot is zero, to rounding, or the factors overflow");
    }
    return std::make_shared<BySubstitution>(op, factors);
}

}  // namespace culvert::solver
