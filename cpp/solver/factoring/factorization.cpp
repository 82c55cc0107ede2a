#include "solver/factoring/factorization.hpp"

#include "base/enumeration.hpp"
#include "runtime/device_registry.hpp"
#include "solver/sparse_checks.hpp"

namespace culvert::solver {
namespace {

const Shape& matrix_shape(const View& a) {
    require_matrix(a, "a");
    require_field(a.type, "a");
    return a.shape;
}

void declare(Operation& op, const Factored& f) {
    if (f.factors) {
        f.factors->declare(op);
        op.read(f.exponents.rows, "factorization");
        op.read(f.exponents.columns, "factorization");
    }
    if (f.matrix) {
        const auto* dense = std::get_if<Block>(&*f.matrix);
        dense != nullptr ? void(op.read(*dense, "factorization"))
                         : std::get<sparse::Csr>(*f.matrix).read(op, "factorization");
    }
}

}  // namespace

Factorization::Factorization(Stream& stream, Type type, const Shape& shape, culvert_method method,
                             const Options& options)
    : Object(object_kind), device_(stream.queue().device), type_(type), shape_(shape), method_(method) {
    require(enumerations::method.has(method), "method is ", method, ", which names no method");
    require(shape[0] == shape[1] || method == CULVERT_METHOD_AUTO || method == CULVERT_METHOD_QR, "a is ", shape,
            ", but Cholesky and LU need a square matrix; use QR");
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

void Factorization::refactor(Stream& stream, const Block& a) {
    Operation op(stream);
    require_suits(op, a.type, op.read(a, "a").shape, false);
    current_ = factor(op, a, method_, refinement_steps_);
}

void Factorization::refactor(Stream& stream, const sparse::Csr& a) {
    Operation op(stream);
    a.read(op, "a");
    require_suits(op, a.type(), a.shape, true);
    const std::scoped_lock lock(refactoring_);
    if (pattern_) {
        pattern_->read_pattern(op, "factorization");
        require_same_pattern(op, *pattern_, a, "factorization");
    }
    current_ = factor(op, a, analysis_, method_, refinement_steps_);
}

void Factorization::solve(Stream& stream, const Block& b, Result x) {
    std::shared_ptr<const Factored> factored = current();
    Operation op(stream);
    op.require_live("a solve");
    op.require_device(device_, "factorization");
    declare(op, *factored);
    x.declare(op, "x", type_, solution_shape(type_, shape_, op.read(b, "b")));
    // The solve has waited for new factors, so other streams may use them. A refactoring meanwhile comes first.
    if (const std::shared_ptr<const Factored> stable = solver::solve(op, *factored, b, x.in(op)))
        current_.compare_exchange_strong(factored, stable);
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
    const auto context = std::static_pointer_cast<Context>(owner());
    if (!context) fail(CULVERT_INVALID_HANDLE, "factorization is closed");
    Stream side = Stream::aside(context);
    Operation op(side);
    declare(op, *factored);
    const auto measured = std::make_shared<Factored>(*factored);
    measured->reciprocal_condition = solver::reciprocal_condition(op, *factored);
    measured->is_rough = false;
    current_.compare_exchange_strong(factored, measured);
    return measured->reciprocal_condition;
}

Device& Factorization::ran_on() const {
    const std::shared_ptr<const Factored> now = current();
    return now->factors && now->factors->on_host ? devices::host() : device_;
}

}  // namespace culvert::solver
