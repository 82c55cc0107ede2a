#include "solver/factoring/factorization.hpp"

#include <numeric>

#include "base/enumeration.hpp"
#include "compute/elementwise.hpp"
#include "oversight/watch.hpp"
#include "runtime/device_registry.hpp"
#include "solver/sparse_checks.hpp"
#include "sparse/assembler.hpp"

namespace culvert::solver {
namespace {

const Shape& matrix_shape(const View& a) {
    require_matrix(a, "a");
    require_field(a.type, "a");
    return a.shape;
}

sparse::Csr with_every_entry(Operation& op, const View& a) {
    sparse::require_affordable(op.budget(), a.rows(), a.columns(), a.size(), a.type);
    const auto n = static_cast<Index>(a.rows());
    Indices offsets(n + 1);
    Indices indices(a.size());
    for (Index i = 0; i <= n; ++i) offsets[i] = i * n;
    for (Index i = 0; i < n; ++i) std::iota(indices.begin() + offsets[i], indices.begin() + offsets[i + 1], 0);
    const Block values = clone(op, a);
    return {a.shape, to_device(op, std::move(offsets)), to_device(op, std::move(indices)),
            values.as(values.reshape({a.size()})), n};
}

}  // namespace

void declare(Operation& op, const Factored& f) {
    if (f.factors) {
        f.factors->declare(op);
        op.read(f.exponents.rows, "factorization");
        op.read(f.exponents.columns, "factorization");
        if (f.matched_exponents.owner) op.read(f.matched_exponents, "factorization");
    }
    if (f.matrix) {
        const auto* dense = std::get_if<Block>(&*f.matrix);
        dense != nullptr ? void(op.read(*dense, "factorization"))
                         : std::get<sparse::Csr>(*f.matrix).read(op, "factorization");
    }
}

Factorization::Factorization(Stream& stream, Type type, const Shape& shape, culvert_method method,
                             const Options& options)
    : Object(object_kind), device_(stream.queue().device), type_(type), shape_(shape), method_(method) {
    require(enumerations::method.has(method), "method is ", method, ", which names no method");
    require(shape[0] == shape[1] || method == CULVERT_METHOD_AUTO || method == CULVERT_METHOD_QR, "a is ", shape,
            ", but Cholesky, LDL and LU need a square matrix; use QR");
    options.allow({CULVERT_OPTION_ORDERING, CULVERT_OPTION_REFINEMENT_STEPS});
    analysis_.wanted_ordering = options.choice(CULVERT_OPTION_ORDERING, "ordering", enumerations::ordering);
    refinement_steps_ = options.get(CULVERT_OPTION_REFINEMENT_STEPS, "refinement steps", 100, default_refinement_steps);
}

Factorization::Factorization(Stream& stream, const Block& a, culvert_method method, const Options& options)
    : Factorization(stream, a.type, matrix_shape(a), method, options) {
    refactor(stream, a);
}

Factorization::Factorization(Stream& stream, const sparse::Csr& a, culvert_method method, const Options& options)
    : Factorization(stream, a.type(), a.shape, method, options) {
    pattern_ = a.with_values({});
    refactor(stream, a);
}

void Factorization::require_suits(Operation& op, Type type, const Shape& shape, bool is_sparse) const {
    op.require_live("a factorization");
    op.require_device(device_, "factorization");
    require(is_sparse == pattern_.has_value(), "a is ", is_sparse ? "sparse" : "dense",
            " but the factorization is of a ", is_sparse ? "dense" : "sparse", " matrix");
    require_same_type(type, "a", type_, "the factorization");
    require(shape == shape_, "a is ", shape, " but the factorization is of a ", shape_, " matrix");
}

void Factorization::visit_memory(const MemoryVisitor& visit) const {
    const std::shared_ptr<const Factored> factored = current();
    Operation::visit_declared(device_, [&](Operation& op) { declare(op, *factored); }, visit);
}

void Factorization::refactor(Stream& stream, const Block& a) {
    tasks::await_users(*this);
    Operation op(stream);
    require_suits(op, a.type, op.read(a, "a").shape, false);
    const Watched watched(stream.context());
    if (method_ != CULVERT_METHOD_LDL) {
        current_ = factor(op, a, method_, refinement_steps_);
        return;
    }
    // The vendors' LDLᵀ has no Hermitian form, and the sparse method treats a dense matrix as one front.
    Analysis analysis{.wanted_ordering = CULVERT_ORDERING_NONE};
    current_ = factor(op, with_every_entry(op, a), analysis, method_, refinement_steps_, nullptr);
}

void Factorization::refactor(Stream& stream, const sparse::Csr& a) {
    tasks::await_users(*this);
    Operation op(stream);
    a.read(op, "a");
    require_suits(op, a.type(), a.shape, true);
    const Watched watched(stream.context());
    const std::scoped_lock lock(refactoring_);
    const std::shared_ptr<const Factored> last = current();
    if (last) declare(op, *last);
    if (pattern_) {
        pattern_->read_pattern(op, "factorization");
        require_same_pattern(op, *pattern_, a, "factorization");
    }
    // A plan that was made for a matrix that is then refused must not outlive it.
    Analysis changed = analysis_;
    try {
        current_ = factor(op, a, changed, method_, refinement_steps_, last.get());
    } catch (...) {
        // Queued work may use lists of a plan that no factors hold.
        quietly([&] { op.queue().synchronize(); });
        throw;
    }
    analysis_ = std::move(changed);
}

void Factorization::solve(Stream& stream, sparse::Form form, const Block& b, Result x) {
    std::shared_ptr<const Factored> factored = current();
    std::shared_ptr<const Factored> used = form.transposed ? factored->adjoint : factored;
    Operation op(stream);
    op.require_live("a solve");
    op.require_device(device_, "factorization");
    declare(op, used ? *used : *factored);
    const Shape shape = form.transposed ? Shape{shape_[1], shape_[0]} : shape_;
    x.declare(op, "x", type_, solution_shape(type_, shape, op.read(b, "b")));
    if (!used) used = adjoint_of(op, *factored);
    const auto as_needed = [&](const View& v) { return form.transposed == form.conjugated ? v : v.conjugate(); };
    std::shared_ptr<const Factored> stable = solver::solve(op, *used, as_needed(b), as_needed(x.in(op)));
    if (form.transposed && (stable || !factored->adjoint)) {
        const auto both = std::make_shared<Factored>(*factored);
        both->adjoint = stable ? stable : used;
        stable = both;
    }
    // The solve has waited for new factors, so other streams may use them. A refactoring meanwhile comes first.
    if (stable) current_.compare_exchange_strong(factored, stable);
}

int64_t Factorization::integer(culvert_factorization_key key) const {
    const std::shared_ptr<const Factored> now = current();
    switch (key) {
        case CULVERT_FACTORIZATION_TYPE: return static_cast<int64_t>(type_);
        case CULVERT_FACTORIZATION_ROWS: return shape_[0];
        case CULVERT_FACTORIZATION_COLUMNS: return shape_[1];
        case CULVERT_FACTORIZATION_METHOD: return now->method;
        case CULVERT_FACTORIZATION_ORDERING: return now->factors ? now->factors->ordering : CULVERT_ORDERING_NONE;
        case CULVERT_FACTORIZATION_ENTRIES: return now->factors ? now->factors->entries : 0;
        case CULVERT_FACTORIZATION_ANALYSES: return now->analyses;
        default: fail(CULVERT_INVALID_ARGUMENT, "key is ", key, ", which is no property of a factorization");
    }
}

double Factorization::reciprocal_condition() {
    std::shared_ptr<const Factored> factored = current();
    if (!factored->is_rough) return factored->reciprocal_condition;
    Stream side = side_stream();
    Operation op(side);
    declare(op, *factored);
    const auto measured = std::make_shared<Factored>(*factored);
    measured->reciprocal_condition = solver::reciprocal_condition(op, *factored);
    measured->is_rough = false;
    current_.compare_exchange_strong(factored, measured);
    return measured->reciprocal_condition;
}

Determinant Factorization::determinant() const {
    require(shape_[0] == shape_[1], "the matrix is ", shape_, ", but only a square one has a determinant");
    const std::shared_ptr<const Factored> factored = current();
    Stream side = side_stream();
    Operation op(side);
    declare(op, *factored);
    return determinant_of(op, *factored);
}

std::pair<int64_t, int64_t> Factorization::inertia() const {
    const std::shared_ptr<const Factored> now = current();
    if (shape_ == Shape{0, 0}) return {0, 0};
    const std::optional<int64_t> negatives = now->factors ? now->factors->negative_pivots : std::nullopt;
    if (negatives) return {shape_[0] - *negatives, *negatives};
    fail(CULVERT_INVALID_ARGUMENT,
         "only Cholesky and LDL give the inertia, and only of a real symmetric or a Hermitian ",
         "matrix; this method was used because ", now->reason);
}

Stream Factorization::side_stream() const {
    const auto context = std::static_pointer_cast<Context>(owner());
    if (!context) fail(CULVERT_INVALID_HANDLE, "factorization is closed");
    return Stream::aside(context);
}

Device& Factorization::ran_on() const {
    const std::shared_ptr<const Factored> now = current();
    return now->factors && now->factors->on_host ? devices::host() : device_;
}

}  // namespace culvert::solver
