// Factoring, the same for dense and sparse: choose a method, scale, factor, and refuse what is singular.
#include "solver/factorization.hpp"

#include <cmath>

#include "core/device_registry.hpp"
#include "solver/condition.hpp"

namespace culvert::solver {
namespace {

// In epsilons, on a matrix whose diagonal is scaled to about 1. A product such as AᵀA is symmetric only to rounding.
constexpr double symmetry_tolerance = 256;

// In epsilons of the norm. If adding this to the diagonal lets Cholesky through, the matrix was singular.
constexpr double semidefinite_shift = 64;

// The powers of two that bring each size into [1, 2), as far as the type allows. Scaling by them is exact.
Lines balancing(Lines sizes, Type type) {
    const int limit = real_type(type) == Type::float32 ? 126 : 1022;
    parallel_ranges(std::ssize(sizes), 65536, [&](int64_t begin, int64_t end) {
        for (int64_t i = begin; i < end; ++i) {
            sizes[i] = sizes[i] > 0 ? std::ldexp(1.0, -std::clamp(std::ilogb(sizes[i]), -limit, limit)) : 1;
        }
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
    Factoring(Operation& op, Problem& problem, Factorization& result)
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
        const char* symmetric = is_complex(result_.type) ? "Hermitian" : "symmetric";
        if (const auto at = problem_.asymmetry(symmetry_tolerance * epsilon(result_.type))) {
            return Error(CULVERT_NOT_POSITIVE_DEFINITE,
                         text("the matrix is not ", symmetric, ": the entries at (", at->row, ", ", at->column,
                              ") and (", at->column, ", ", at->row, ") do not mirror each other"),
                         at->row);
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
            return choose(
                CULVERT_METHOD_CHOLESKY,
                text("the matrix is ", is_complex(result_.type) ? "Hermitian" : "symmetric", " positive definite"));
        }
        factor_general();
    }

    void choose(culvert_method method, std::string reason) {
        result_.method = method;
        result_.reason = std::move(reason);
    }

    Operation& op_;
    Problem& problem_;
    Factorization& result_;
    int64_t rows_;
    int64_t columns_;
    Lines row_maxima_;
    ScaledMatrix scaled_;
    double one_norm_ = 0;
};

// make_problem(ordering, in_place) is called only for a matrix that is not empty.
template <class F>
std::shared_ptr<Factorization> factor_with(Operation& op, Type type, const Shape& shape, culvert_method method,
                                           const Options& options, F make_problem) {
    op.require_live("a factorization");
    require(method >= CULVERT_METHOD_AUTO && method <= CULVERT_METHOD_QR, "method is ", method,
            ", which names no method");
    require(shape[0] == shape[1] || method == CULVERT_METHOD_AUTO || method == CULVERT_METHOD_QR, "a is ", shape,
            ", but Cholesky and LU need a square matrix; use QR");
    options.allow({CULVERT_OPTION_ORDERING, CULVERT_OPTION_REFINEMENT_STEPS});
    const auto ordering =
        static_cast<int32_t>(options.get(CULVERT_OPTION_ORDERING, "ordering", CULVERT_ORDERING_METIS));

    auto result = std::make_shared<Factorization>(op.device(), type, shape);
    result->refinement_steps = options.get(CULVERT_OPTION_REFINEMENT_STEPS, "refinement steps", 100, 4);
    result->method = method;
    result->reason = method == CULVERT_METHOD_AUTO ? "the matrix is empty" : "it was asked for";
    if (shape.product() > 0) {
        const std::unique_ptr<Problem> problem = make_problem(ordering, result->refinement_steps == 0);
        Factoring(op, *problem, *result).run();
    } else if (method == CULVERT_METHOD_AUTO) {
        result->method = CULVERT_METHOD_QR;
    }
    return result;
}

}  // namespace

int64_t Factorization::integer(culvert_factorization_key key) const {
    switch (key) {
        case CULVERT_FACTORIZATION_TYPE: return static_cast<int64_t>(type);
        case CULVERT_FACTORIZATION_ROWS: return shape[0];
        case CULVERT_FACTORIZATION_COLUMNS: return shape[1];
        case CULVERT_FACTORIZATION_METHOD: return method;
        case CULVERT_FACTORIZATION_ORDERING: return factors ? factors->ordering : CULVERT_ORDERING_NONE;
        case CULVERT_FACTORIZATION_ENTRIES: return factors ? factors->entries : 0;
        default: fail(CULVERT_INVALID_ARGUMENT, "key is ", key, ", which is no property of a factorization");
    }
}

Device& Factorization::ran_on() const { return factors && factors->on_host ? devices::host() : device; }

std::shared_ptr<Factorization> factor(Stream& stream, const Block& a, culvert_method method, const Options& options) {
    Operation op(stream);
    require_matrix(op.read(a, "a"), "a");
    require_field(a.type, "a");
    return factor_with(op, a.type, a.shape, method, options,
                       [&](int32_t /*ordering*/, bool in_place) { return dense_problem(op, a, in_place); });
}

std::shared_ptr<Factorization> factor(Stream& stream, const sparse::Csr& a, culvert_method method,
                                      const Options& options) {
    Operation op(stream);
    a.read(op, "a");
    return factor_with(op, a.type(), a.shape, method, options,
                       [&](int32_t ordering, bool /*in_place*/) { return sparse_problem(op, a, ordering); });
}

}  // namespace culvert::solver
