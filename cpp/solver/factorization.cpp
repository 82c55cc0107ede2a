// Factoring, the same for dense and sparse: choose a method, scale, factor, and refuse what is singular.
#include "solver/factorization.hpp"

#include <cmath>

#include "core/device_registry.hpp"
#include "solver/condition.hpp"
#include "solver/sparse_checks.hpp"

namespace culvert::solver {
namespace {

// In epsilons of the norm. If adding this to the diagonal lets Cholesky through, the matrix was singular.
constexpr double semidefinite_shift = 64;

Lines balancing(Lines sizes, Type type) {
    parallel_ranges(std::ssize(sizes), 65536, [&](int64_t begin, int64_t end) {
        for (int64_t i = begin; i < end; ++i) sizes[i] = std::ldexp(1.0, balancing_exponent(sizes[i], type));
    });
    return sizes;
}

void require_no_zero_line(const Lines& maxima, const char* line) {
    const int64_t index = std::ranges::find(maxima, 0.0) - maxima.begin();
    if (index < std::ssize(maxima))
        fail_at(index, CULVERT_SINGULAR, "the matrix is singular: ", line, " ", index, " is all zero");
}

class Factoring {
public:
    Factoring(Operation& op, Problem& problem, Factored& result)
        : op_(op), problem_(problem), result_(result), rows_(result.shape[0]), columns_(result.shape[1]) {}

    void run() {
        row_maxima_ = problem_.row_maxima();
        if (rows_ <= columns_) require_no_zero_line(row_maxima_, "row");
        if (result_.method == CULVERT_METHOD_AUTO) {
            factor_automatically();
        } else if (result_.method == CULVERT_METHOD_CHOLESKY) {
            factor_cholesky_or_explain();
        } else {
            factor_general();
        }

        const bool hermitian = result_.method == CULVERT_METHOD_CHOLESKY;
        const double inverse_norm = estimate_inverse_norm(op_, *result_.factors, result_.type, result_.shape);
        result_.reciprocal_condition = std::isfinite(inverse_norm) ? 1 / one_norm_ / inverse_norm : 0;
        if (result_.reciprocal_condition < epsilon(result_.type)) {
            fail(CULVERT_SINGULAR, "the matrix is singular to working precision: after scaling, its reciprocal ",
                 "condition is about ", result_.reciprocal_condition, ", below the epsilon of ", result_.type, ", ",
                 epsilon(result_.type));
        }
        if (result_.refinement_steps == 0) return;
        result_.matrix = scaled_;
        result_.infinity_norm = hermitian ? one_norm_ : norm_of(op_, scaled_, CULVERT_NORM_INFINITY);
    }

private:
    void scale(const Lines& row_factors, const Lines& column_factors) {
        scaled_ = problem_.scale(row_factors, column_factors);
        result_.row_factors = upload_factors(op_, row_factors, result_.type);
        result_.column_factors = upload_factors(op_, column_factors, result_.type);
        one_norm_ = norm_of(op_, scaled_, CULVERT_NORM_ONE);
    }

    // Scaling a tall matrix's rows, or a wide one's columns, would change which solution is least.
    void factor_general() {
        const Lines row_factors = rows_ > columns_ ? Lines(rows_, 1.0) : balancing(row_maxima_, result_.type);
        Lines column_factors(columns_, 1.0);
        if (rows_ >= columns_) {
            Lines maxima = problem_.column_maxima(row_factors);
            require_no_zero_line(maxima, "column");
            column_factors = balancing(std::move(maxima), result_.type);
        }
        scale(row_factors, column_factors);
        result_.factors = problem_.factor(result_.method, 0);
    }

    // Returns why the matrix is no case for Cholesky, where that shows without factoring.
    std::optional<Error> scale_for_cholesky() {
        Lines roots = problem_.diagonal();
        const int64_t bad = std::ranges::find_if(roots, [](double d) { return d <= 0; }) - roots.begin();
        for (double& root : roots) root = std::sqrt(std::fabs(root));
        const Lines factors = balancing(std::move(roots), result_.type);
        scale(factors, factors);
        if (const auto at = problem_.asymmetry(symmetry_tolerance(result_.type))) {
            return Error(CULVERT_NOT_POSITIVE_DEFINITE, describe_asymmetry(result_.type, *at), at->row);
        }
        if (bad == rows_) return std::nullopt;
        return Error(CULVERT_NOT_POSITIVE_DEFINITE,
                     text("the matrix is not positive definite: its diagonal is not positive in row ", bad), bad);
    }

    std::optional<Error> try_cholesky(double shift) {
        try {
            result_.factors = problem_.factor(CULVERT_METHOD_CHOLESKY, shift);
            return std::nullopt;
        } catch (const Error& error) {
            if (error.status != CULVERT_NOT_POSITIVE_DEFINITE) throw;
            return error;
        }
    }

    void factor_cholesky_or_explain() {
        if (const auto unfit = scale_for_cholesky())
            fail_at(unfit->position, unfit->status, unfit->message, "; use LU");
        const auto failure = try_cholesky(0);
        if (!failure) return;
        std::ignore = scale_for_cholesky();
        if (try_cholesky(semidefinite_shift * epsilon(result_.type) * one_norm_)) throw Error(*failure);
        fail_at(failure->position, CULVERT_SINGULAR, "the matrix is singular to working precision: pivot ",
                failure->position, " is zero, to rounding");
    }

    void factor_automatically() {
        if (rows_ != columns_) {
            choose(CULVERT_METHOD_QR, rows_ > columns_ ? "the matrix is tall" : "the matrix is wide");
        } else if (const auto unfit = scale_for_cholesky()) {
            choose(CULVERT_METHOD_LU, unfit->message);
        } else if (try_cholesky(0)) {
            choose(CULVERT_METHOD_LU, "the matrix is not positive definite");
        } else {
            return choose(CULVERT_METHOD_CHOLESKY,
                          text("the matrix is ", symmetry_name(result_.type), " positive definite"));
        }
        factor_general();
    }

    void choose(culvert_method method, std::string reason) {
        result_.method = method;
        result_.reason = std::move(reason);
    }

    Operation& op_;
    Problem& problem_;
    Factored& result_;
    int64_t rows_;
    int64_t columns_;
    Lines row_maxima_;
    ScaledMatrix scaled_;
    double one_norm_ = 0;
};

// make_problem() is called only for a matrix that is not empty.
template <class F>
std::unique_ptr<Factored> factor_with(Operation& op, Type type, const Shape& shape, culvert_method method,
                                      int64_t refinement_steps, F make_problem) {
    auto result = std::make_unique<Factored>(type, shape, method, refinement_steps);
    result->reason = method == CULVERT_METHOD_AUTO ? "the matrix is empty" : "it was asked for";
    if (shape.product() > 0) {
        const std::unique_ptr<Problem> problem = make_problem();
        Factoring(op, *problem, *result).run();
    } else if (method == CULVERT_METHOD_AUTO) {
        result->method = CULVERT_METHOD_QR;
    }
    return result;
}

const Shape& matrix_shape(const View& a) {
    require_matrix(a, "a");
    require_field(a.type, "a");
    return a.shape;
}

}  // namespace

std::unique_ptr<Factored> factor(Operation& op, const View& a, culvert_method method, int64_t refinement_steps) {
    return factor_with(op, a.type, a.shape, method, refinement_steps,
                       [&] { return dense_problem(op, a, refinement_steps == 0); });
}

Factorization::Factorization(Stream& stream, Type type, const Shape& shape, culvert_method method,
                             const Options& options)
    : Object(object_kind), device_(stream.queue().device), type_(type), shape_(shape), method_(method) {
    require(method >= CULVERT_METHOD_AUTO && method <= CULVERT_METHOD_QR, "method is ", method,
            ", which names no method");
    require(shape[0] == shape[1] || method == CULVERT_METHOD_AUTO || method == CULVERT_METHOD_QR, "a is ", shape,
            ", but Cholesky and LU need a square matrix; use QR");
    options.allow({CULVERT_OPTION_ORDERING, CULVERT_OPTION_REFINEMENT_STEPS});
    analysis_.wanted_ordering =
        static_cast<int32_t>(options.get(CULVERT_OPTION_ORDERING, "ordering", CULVERT_ORDERING_METIS));
    refinement_steps_ = options.get(CULVERT_OPTION_REFINEMENT_STEPS, "refinement steps", 100, 4);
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
    auto made =
        factor_with(op, type_, shape_, method_, refinement_steps_, [&] { return sparse_problem(op, a, analysis_); });
    made->analyses = analysis_.count;
    current_ = std::move(made);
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

Device& Factorization::ran_on() const {
    const std::shared_ptr<const Factored> now = current();
    return now->factors && now->factors->on_host ? devices::host() : device_;
}

}  // namespace culvert::solver
