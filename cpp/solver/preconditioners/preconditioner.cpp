#include "solver/preconditioners/preconditioner.hpp"

#include "array/array.hpp"
#include "base/enumeration.hpp"
#include "compute/elementwise.hpp"
#include "solver/preconditioners/diagonal_jobs.hpp"
#include "solver/preconditioners/jacobi.hpp"
#include "solver/sparse_checks.hpp"

namespace culvert::solver {
namespace {

void allow_options_of(culvert_preconditioner_kind kind, const Options& options) {
    require(enumerations::preconditioner_kind.has(kind), "kind is ", kind, ", which names no preconditioner");
    options.allow({CULVERT_OPTION_BLOCK_SIZE, CULVERT_OPTION_COORDINATES, CULVERT_OPTION_NEAR_NULL_SPACE,
                   CULVERT_OPTION_TRIANGULAR_SOLVES, CULVERT_OPTION_SINGLE_PRECISION});
    const auto only = [&](culvert_option key, const char* name, bool suits, const char* kinds) {
        require(suits || !options.has(key), "the ", name, " option is only for ", kinds);
    };
    const bool is_multigrid = kind == CULVERT_PRECONDITIONER_AMG;
    only(CULVERT_OPTION_BLOCK_SIZE, "block size", is_multigrid || kind == CULVERT_PRECONDITIONER_BLOCK_JACOBI,
         "AMG and block Jacobi");
    only(CULVERT_OPTION_COORDINATES, "coordinates", is_multigrid, "AMG");
    only(CULVERT_OPTION_NEAR_NULL_SPACE, "near-null space", is_multigrid, "AMG");
    only(CULVERT_OPTION_TRIANGULAR_SOLVES, "triangular solves",
         kind == CULVERT_PRECONDITIONER_IC0 || kind == CULVERT_PRECONDITIONER_ILU0, "IC(0) and ILU(0)");
    only(CULVERT_OPTION_SINGLE_PRECISION, "single precision", kind == CULVERT_PRECONDITIONER_FACTORIZATION,
         "a factorization");
}

}  // namespace

void GivenInverse::declare(Operation& op, Type type, int64_t rows, const char* name) const {
    if (!approximation) return;
    if (device != nullptr) op.require_device(*device, "preconditioner");
    if (approximation->type != single_of(type))
        require_same_type(type, name, approximation->type, "the preconditioner");
    require_square(shape, "the preconditioner");
    require(rows == shape[0], name, " has ", rows, " rows but the preconditioner has ", shape[0]);
    approximation->declare(op);
}

// No method's steps depend on the preconditioner's size, so long as that stays within range. A balanced one's does.
SharedApproximation GivenInverse::serving(Type type, int exponent) const {
    return approximation ? adapted(approximation, type, approximation->traits.exponent ? 0 : exponent) : nullptr;
}

Preconditioner::Preconditioner(Stream& stream, const sparse::Csr& a, culvert_preconditioner_kind kind,
                               const Options& options)
    : Object(object_kind),
      kind_(kind),
      device_(stream.queue().device),
      type_(a.type()),
      shape_(a.shape),
      entries_(a.entries()),
      pattern_(a.with_values({})) {
    allow_options_of(kind, options);
    block_ = options.within(CULVERT_OPTION_BLOCK_SIZE, "block size", 1, largest_block, 0);
    solves_ = options.choice(CULVERT_OPTION_TRIANGULAR_SOLVES, "triangular solves", enumerations::triangular_solves);
    is_single_ = options.flag(CULVERT_OPTION_SINGLE_PRECISION, "single precision");
    const Block coordinates = array_option(options, CULVERT_OPTION_COORDINATES, "coordinates");
    const Block vectors = array_option(options, CULVERT_OPTION_NEAR_NULL_SPACE, "near-null space");
    Operation op(stream);
    op.require_live("a preconditioner");
    a.read(op, "a");
    require_square(a.shape, "a");
    if (coordinates.owner) op.read(coordinates, "coordinates");
    if (vectors.owner) op.read(vectors, "the near-null space");
    if (kind == CULVERT_PRECONDITIONER_AMG)
        plan_.structure.modes = multigrid::modes_for(op, a, block_, coordinates, vectors);
    compute(op, a);
}

Preconditioner::Preconditioner(Stream& stream, const Factorization& factorization)
    : Object(object_kind),
      kind_(CULVERT_PRECONDITIONER_FACTORIZATION),
      device_(factorization.device()),
      type_(factorization.current()->type),
      shape_(factorization.current()->shape),
      entries_(factorization.integer(CULVERT_FACTORIZATION_ENTRIES)),
      current_(by_factors(*factorization.current())) {
    Operation(stream).require_device(device_, "factorization");
    require_square(shape_, "the factorization's matrix");
}

void Preconditioner::visit_memory(const MemoryVisitor& visit) const {
    const SharedApproximation approximation = current_;
    Operation::visit_declared(device_, [&](Operation& op) { approximation->declare(op); }, visit);
}

void Preconditioner::refresh(Stream& stream, const sparse::Csr& a) {
    tasks::await_users(*this);
    Operation op(stream);
    op.require_live("a preconditioner");
    op.require_device(device_, "preconditioner");
    if (!pattern_)
        fail(CULVERT_INVALID_ARGUMENT,
             "the preconditioner was made from a factorization; refactor that, and make a new one");
    require_same_type(a.type(), "a", type_, "the preconditioner");
    a.read(op, "a");
    pattern_->read_pattern(op, "preconditioner");
    const std::scoped_lock lock(refreshing_);
    if (plan_.schedule.rows.owner) op.read(plan_.schedule.rows, "preconditioner");
    plan_.structure.declare(op);
    require_same_pattern(op, *pattern_, a, "preconditioner");
    compute(op, a);
}

void Preconditioner::compute(Operation& op, const sparse::Csr& a) {
    const Balanced balanced = balance(op, a);
    Plan plan = plan_;
    Made made;
    try {
        made = a.rows() > 0 ? approximate(op, balanced, plan) : jacobi(op, a);
    } catch (...) {
        // Queued work may use lists of a plan that nothing holds.
        quietly([&] { op.queue().synchronize(); });
        throw;
    }
    op.synchronize();
    made->traits.exponent = balanced.exponent;
    plan_ = std::move(plan);
    current_ = std::move(made);
}

Made Preconditioner::approximate(Operation& op, const sparse::Csr& a, Plan& plan) const {
    switch (kind_) {
        case CULVERT_PRECONDITIONER_JACOBI: return jacobi(op, a);
        case CULVERT_PRECONDITIONER_BLOCK_JACOBI: return block_jacobi(op, a, block_ > 0 ? block_ : 4);
        case CULVERT_PRECONDITIONER_AMG: return std::make_shared<multigrid::Hierarchy>(op, a, plan.structure);
        case CULVERT_PRECONDITIONER_FACTORIZATION:
            return by_factors(*factor(op, in_type(op, a, is_single_ ? single_of(type_) : type_), plan.analysis,
                                      CULVERT_METHOD_AUTO, default_refinement_steps, nullptr));
        default: break;
    }
    const bool hermitian = kind_ == CULVERT_PRECONDITIONER_IC0;
    if (hermitian) require_hermitian(op, a, CULVERT_NOT_POSITIVE_DEFINITE, "use ILU(0)");
    const bool approximates = solves_ == CULVERT_TRIANGULAR_SOLVES_AUTO
                                  ? suits_approximation(op, a)
                                  : solves_ == CULVERT_TRIANGULAR_SOLVES_APPROXIMATE;
    const Made made = approximates ? approximate_incomplete(op, a, hermitian) : nullptr;
    return made ? made : exact_incomplete(op, a, hermitian, plan.schedule);
}

void Preconditioner::apply(Stream& stream, const Block& b, Result x) const {
    const GivenInverse inverse = current();
    Operation op(stream);
    require(op.read(b, "b").rank() == 1 || b.rank() == 2, "b has shape ", b.shape, "; it must be a vector or a matrix");
    inverse.declare(op, b.type, b.rows(), "b");
    if (kind_ == CULVERT_PRECONDITIONER_FACTORIZATION) op.require_live("a solve");
    x.declare(op, "x", b.type, b.shape);
    const View& result = x.in(op);
    if (b.size() == 0) return;
    const Block packed = b.is_packed() ? b : clone(op, b);
    const Block unscaled = op.allocate(b.type, as_columns(b).shape);
    adapted(inverse.approximation, b.type)->apply(op, as_columns(packed), unscaled);
    evaluate(op, Expression(unscaled) * std::ldexp(1.0, inverse.approximation->traits.exponent.value_or(0)),
             as_columns(result));
}

int64_t Preconditioner::integer(culvert_preconditioner_key key) const {
    switch (key) {
        case CULVERT_PRECONDITIONER_TYPE: return static_cast<int64_t>(type_);
        case CULVERT_PRECONDITIONER_ROWS: return shape_[0];
        case CULVERT_PRECONDITIONER_KIND: return kind_;
        case CULVERT_PRECONDITIONER_LEVELS: return 1 + std::ssize(current_.load()->coarse_levels());
        default: fail(CULVERT_INVALID_ARGUMENT, "key is ", key, ", which is no property of a preconditioner");
    }
}

std::pair<int64_t, int64_t> Preconditioner::level(int64_t number) const {
    const auto coarse = current_.load()->coarse_levels();
    require(number >= 0 && number <= std::ssize(coarse), "level is ", number, "; it must be from 0 to ", coarse.size());
    return number == 0 ? std::pair(shape_[0], entries_) : coarse[number - 1];
}

double Preconditioner::complexity() const {
    double sum = 1;
    for (const auto& [rows, entries] : current_.load()->coarse_levels())
        sum += static_cast<double>(entries) / static_cast<double>(entries_);
    return sum;
}

}  // namespace culvert::solver
