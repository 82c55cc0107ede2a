#include "solver/iterative/preconditioner.hpp"

#include "base/enumeration.hpp"
#include "compute/job.hpp"
#include "solver/iterative/incomplete_jobs.hpp"
#include "solver/iterative/weighting_jobs.hpp"
#include "solver/sparse_checks.hpp"
#include "sparse/algebra.hpp"

namespace culvert::solver {

using sparse::Index;

Balanced balance(Operation& op, const sparse::Csr& a) {
    const double largest = largest_value(op, a);
    const double lightest =
        dispatch(a.type(), [&]<class T>() { return total_of(op, a.rows(), FindLightestRow<T>{a.as_rows<T>()}).size; });
    const bool is_uneven = largest > 1024 * lightest;
    const int exponent =
        (balancing_exponent(largest, a.type()) + balancing_exponent(is_uneven ? lightest : largest, a.type())) / 2;
    if (std::abs(exponent) <= 16) return {a, 0, is_uneven};
    const Block values = op.allocate(a.type(), a.values.shape);
    evaluate(op, Expression(a.values) * std::ldexp(1.0, exponent), values);
    return {a.with_values(values), exponent, is_uneven};
}

void Approximation::declare(Operation& op) const {
    if (!lower) return void(op.read(inverse_diagonal, "preconditioner"));
    lower->declare(op, "preconditioner");
    upper->declare(op, "preconditioner");
    if (row_weights.owner) op.read(row_weights, "preconditioner");
}

void Approximation::apply(Operation& op, const View& b, const View& x) const {
    if (!lower) return evaluate(op, Expression(inverse_diagonal) * b, x);
    const Block between = op.allocate(b.type, b.shape);
    if (row_weights.owner) evaluate(op, Expression(b) / row_weights, x);
    op.backend<sparse::Routines>().substitute(*lower, row_weights.owner ? x : b, between);
    op.backend<sparse::Routines>().substitute(*upper, between, x);
}

Preconditioner::Preconditioner(Stream& stream, const sparse::Csr& a, culvert_preconditioner_kind kind,
                               const Options& options)
    : Object(object_kind), kind_(kind), type_(a.type()), pattern_(a.with_values({})) {
    Operation op(stream);
    op.require_live("a preconditioner");
    options.allow({});
    require(enumerations::preconditioner_kind.has(kind), "kind is ", kind, ", which names no preconditioner");
    a.read(op, "a");
    require_square(a.shape, "a");
    if (kind != CULVERT_PRECONDITIONER_JACOBI) schedule_rows(op);
    compute(op, a);
}

void Preconditioner::schedule_rows(Operation& op) {
    const sparse::Pattern pattern = sparse::pattern_to_host(op, pattern_);
    sparse::Indices levels(pattern.rows, 0);
    Index deepest = 0;
    for (Index i = 0; i < pattern.rows; ++i) {
        if (pattern.find(i, i) < 0) fail_in_row(i, "the diagonal has no entry");
        for (Index e = pattern.offsets[i]; pattern.indices[e] < i; ++e)
            levels[i] = std::max(levels[i], levels[pattern.indices[e]] + 1);
        deepest = std::max(deepest, levels[i]);
    }
    sparse::Pattern grouped = sparse::group_by_row(deepest + 1, pattern.rows, [&](auto emit) {
        for (Index i = 0; i < pattern.rows; ++i) emit(levels[i], i);
    });
    level_starts_ = std::move(grouped.offsets);
    schedule_ = to_device(op, std::move(grouped.indices));
}

void Preconditioner::refresh(Stream& stream, const sparse::Csr& a) {
    Operation op(stream);
    op.require_live("a preconditioner");
    require_suits(op, a.type(), a.rows(), "a");
    a.read(op, "a");
    pattern_.read_pattern(op, "preconditioner");
    if (schedule_.owner) op.read(schedule_, "preconditioner");
    require_same_pattern(op, pattern_, a, "preconditioner");
    compute(op, a);
}

void Preconditioner::compute(Operation& op, const sparse::Csr& a) {
    const Balanced balanced = balance(op, a);
    auto made = std::make_shared<Approximation>();
    made->exponent = balanced.exponent;
    Block diagonal = op.allocate(type_, {a.rows()});
    sparse::diagonal(op, balanced, diagonal);
    if (kind_ != CULVERT_PRECONDITIONER_JACOBI && a.rows() > 0) {
        factor(op, balanced, diagonal, *made);
    } else {
        const First bad =
            dispatch(type_, [&]<class T>() { return total_of(op, a.rows(), Invert<T>{diagonal.data<T>()}); });
        if (bad.found()) fail_in_row(bad.index, "the diagonal is zero");
        made->inverse_diagonal = std::move(diagonal);
    }
    current_ = std::move(made);
}

void Preconditioner::factor(Operation& op, const sparse::Csr& a, const View& diagonal, Approximation& made) const {
    const bool hermitian = kind_ == CULVERT_PRECONDITIONER_IC0;
    if (hermitian) require_hermitian(op, a, CULVERT_NOT_POSITIVE_DEFINITE, "use ILU(0)");
    const sparse::Csr factors = pattern_.with_values(clone(op, a.values));
    const First bad = dispatch(type_, [&]<class T>() {
        // The rows of the first level have nothing to eliminate.
        for (size_t level = 1; level + 1 < level_starts_.size(); ++level) {
            run_job(op, level_starts_[level + 1] - level_starts_[level],
                    EliminateRows<T>{factors.as_rows<T>(), schedule_.data<Index>() + level_starts_[level], hermitian});
        }
        return total_of(op, a.rows(), FindBreakdown<T>{factors.as_rows<T>(), diagonal.data<T>(), hermitian});
    });
    if (bad.found())
        fail_in_row(bad.index, hermitian ? "the pivot is not positive"
                                         : "the pivot is zero, to rounding, or the factors overflow");
    auto& routines = op.backend<sparse::Routines>();
    made.lower = routines.analyse(op, factors, {blas::Triangle::lower, blas::Diagonal::unit});
    made.upper = routines.analyse(op, factors, {blas::Triangle::upper, blas::Diagonal::stored});
    op.synchronize();
}

void Preconditioner::fail_in_row(int64_t row, const char* cause) const {
    constexpr std::array names{"Jacobi", "IC(0)", "ILU(0)"};
    fail_at(row, kind_ == CULVERT_PRECONDITIONER_IC0 ? CULVERT_NOT_POSITIVE_DEFINITE : CULVERT_SINGULAR,
            names.at(kind_), " breaks down in row ", row, ": ", cause,
            "; use another preconditioner, or a direct solver");
}

void Preconditioner::require_suits(const Operation& op, Type type, int64_t rows, const char* name) const {
    op.require_device(device(), "preconditioner");
    require_same_type(type, name, type_, "the preconditioner");
    require(rows == pattern_.rows(), name, " has ", rows, " rows but the preconditioner has ", pattern_.rows());
}

void Preconditioner::apply(Stream& stream, const Block& b, Result x) const {
    const std::shared_ptr<const Approximation> approximation = current();
    Operation op(stream);
    require_vector(op.read(b, "b"), "b");
    require_suits(op, b.type, b.size(), "b");
    approximation->declare(op);
    x.declare(op, "x", type_, b.shape);
    const PackedInput packed(op, b, b.is_packed());
    const Block unscaled = op.allocate(type_, b.shape);
    approximation->apply(op, *packed, unscaled);
    evaluate(op, Expression(unscaled) * std::ldexp(1.0, approximation->exponent), x.in(op));
}

int64_t Preconditioner::integer(culvert_preconditioner_key key) const {
    switch (key) {
        case CULVERT_PRECONDITIONER_TYPE: return static_cast<int64_t>(type_);
        case CULVERT_PRECONDITIONER_ROWS: return pattern_.rows();
        case CULVERT_PRECONDITIONER_KIND: return kind_;
        default: fail(CULVERT_INVALID_ARGUMENT, "key is ", key, ", which is no property of a preconditioner");
    }
}

}  // namespace culvert::solver
