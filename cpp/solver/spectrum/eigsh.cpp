// The checks of eigsh, and its results.
#include <numeric>

#include "array/array.hpp"
#include "base/enumeration.hpp"
#include "blas/gemm.hpp"
#include "solver/dense_checks.hpp"
#include "solver/operators/columns.hpp"
#include "solver/operators/passes.hpp"
#include "solver/sparse_checks.hpp"
#include "solver/spectrum/spectrum.hpp"
#include "solver/spectrum/strategy.hpp"

namespace culvert::solver::spectrum {
namespace {

void require_suited(const Request& request, culvert_eigen_method method, const Options& options) {
    const auto& [a, mass, count, which, preconditioner] = request;
    require(enumerations::spectrum.has(which), "which is ", which, ", which names no part of the spectrum");
    require_square(a.shape, "a");
    require(count >= 0 && count <= a.rows(), "count is ", count, "; it must be from 0 to a's ", a.rows(), " rows");
    if (mass) {
        require_same_type(a.type, "a", mass->type, "mass");
        require(mass->shape == a.shape, "a is ", a.shape, " but mass is ", mass->shape, "; the shapes must match");
    }
    const bool is_nearest = which == CULVERT_SPECTRUM_NEAREST;
    const bool can_factor_mass = !mass || mass->as_sparse() != nullptr;
    require(is_nearest || !options.has(CULVERT_OPTION_SHIFT),
            "the shift option is only for the values that are nearest to it");
    require(!is_nearest || (a.as_sparse() != nullptr && can_factor_mass),
            "the nearest values need a factorization, and so sparse matrices; for an operator, ask for the values of "
            "largest magnitude of its shifted inverse");
    require(!is_nearest || method != CULVERT_EIGEN_METHOD_LOBPCG,
            "LOBPCG finds only the values at the ends; use Lanczos");
    require(method != CULVERT_EIGEN_METHOD_LANCZOS || can_factor_mass,
            "Lanczos factors the mass matrix, which must be sparse; use LOBPCG");
    require(!preconditioner.approximation || (!is_nearest && method != CULVERT_EIGEN_METHOD_LANCZOS),
            "only LOBPCG takes a preconditioner");
}

// One that is not sparse is tried on noise.
void require_symmetry(Operation& op, const Widened& given, const char* name) {
    if (const sparse::Csr* matrix = given.applied.as_sparse()) {
        const auto at = find_asymmetry(op, *matrix, given.given_type);
        if (at)
            fail_at(at->row, CULVERT_INVALID_ARGUMENT, "for ", name, ", ", describe_asymmetry(matrix->type(), *at),
                    "; use svds, or the dense eig");
        return;
    }
    const Block probes = noise_like(op, double_of(given.given_type), {given.applied.rows(), 4}, 0);
    const Block images = image_of(op, given.map(op), probes);
    const Block products = op.allocate(probes.type, {4, 4});
    blas::gemm(op, probes.adjoint(), images, products);
    const double gap =
        reduce_to_host(op, Reducer::maximum, abs(Expression(products) - products.adjoint()), Type::float64);
    require(gap <= std::sqrt(given.rounding()) * std::ranges::max(column_lengths(op, images)), name, " is not ",
            symmetry_name(probes.type), "; use svds, or the dense eig");
}

Block real_diagonal(Operation& op, const sparse::Csr& a) {
    const Block diagonal = op.allocate(a.type(), {a.rows()});
    sparse::diagonal(op, a, diagonal);
    return converted(op, is_complex(a.type()) ? diagonal.part(false) : View(diagonal), Type::float64);
}

// Fills in the sums of the rows, of which none counts as lighter than the lightest that is not zero. For a sparse
// matrix it returns each diagonal entry less the other magnitudes in its row.
Block measure_rows(Operation& op, const Widened& a, Pencil& pencil) {
    const sparse::Csr* matrix = a.applied.as_sparse();
    if (matrix == nullptr) {
        pencil.row_sums = estimate_row_sums(op, pencil.a, pencil.type, pencil.rows);
        return {};
    }
    pencil.matrix = *matrix;
    const Block& sums = pencil.row_sums = op.allocate(Type::float64, {pencil.rows});
    const Block margins = real_diagonal(op, *matrix);
    dispatch(pencil.type, [&]<class T>() {
        run_pass(op, *matrix, SumRows<T>{matrix->values.data<T>(), false, 0, sums.data<double>()});
    });
    evaluate(op, Expression(margins) + abs(margins) - sums, margins);
    evaluate(op, maximum(sums, a.lightest), sums);
    return margins;
}

// Each unknown gets the same noise by its mass. A row with a wide margin, such as a penalty's, has little part in the
// vectors of the smallest values, and would drown them in its rounding. `margins` is null unless those are wanted.
Block noise_weights(Operation& op, const Pencil& pencil, const Widened* mass, const Block* margins) {
    const sparse::Csr* matrix = mass != nullptr ? mass->applied.as_sparse() : nullptr;
    const Block weights = matrix != nullptr ? real_diagonal(op, *matrix) : op.allocate(Type::float64, {pencil.rows});
    if (matrix == nullptr) fill(op, Coefficient::of(Type::float64, 1), weights);
    if (!(reduce_to_host(op, Reducer::minimum, weights, Type::float64) > 0))
        fail(CULVERT_NOT_POSITIVE_DEFINITE,
             "the mass matrix is not positive definite: its diagonal is not all positive");
    const double least = reduce_to_host(op, Reducer::minimum, Expression(pencil.row_sums) / weights, Type::float64);
    const Expression damping = margins != nullptr ? maximum(Expression(*margins) / weights / least, 1.0) : 1.0;
    evaluate(op, Expression(1.0) / Expression(weights).then(Opcode::sqrt) / damping, weights);
    return weights;
}

std::function<double(double)> key_of(culvert_spectrum which, double shift) {
    if (which == CULVERT_SPECTRUM_NEAREST) return [shift](double value) { return -std::fabs(value - shift); };
    if (which == CULVERT_SPECTRUM_LARGEST_MAGNITUDE) return [](double value) { return std::fabs(value); };
    return [sign = which == CULVERT_SPECTRUM_LARGEST ? 1 : -1](double value) { return sign * value; };
}

Block guesses_of(Operation& op, const View& start, Type type) {
    const Block made = converted(op, as_columns(start), type);
    const Block sizes = op.allocate(Type::float64, {made.columns()});
    reduce(op, Reducer::maximum, abs(made), sizes);
    require(std::isfinite(reduce_to_host(op, Reducer::maximum, sizes, Type::float64)), "start has NaN or infinity");
    evaluate(op, Expression(made) / maximum(sizes, DBL_MIN), made);
    return made;
}

// The residuals are those of the values and the vectors as they are once rounded.
void write_results(Operation& op, const Pencil& pencil, const Found& found, int a_exponent, int mass_exponent,
                   const View& values, const View& vectors, const View& residuals) {
    std::vector<int64_t> order(pencil.count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int64_t j) { return found.standing.values[j]; });
    const Block x = op.allocate(pencil.type, vectors.shape);
    HostVector<double> sorted;
    for (const int64_t j : order) {
        copy(op, found.vectors.index(1, j), x.index(1, std::ssize(sorted)));
        sorted.push_back(found.standing.values[j]);
    }
    const Block rising = to_device(op, std::move(sorted));
    const double value_unit = std::exp2(0.5 * (mass_exponent - a_exponent));
    const double vector_unit = std::exp2(0.5 * mass_exponent);
    evaluate(op, Expression(rising) * value_unit * value_unit, values);
    evaluate(op, Expression(x) * vector_unit, vectors);
    require_no_overflow(op, values, "an eigenvalue");

    evaluate(op, Expression(vectors).cast(pencil.type) / vector_unit, x);
    evaluate(op, Expression(values).cast(Type::float64) / value_unit / value_unit, rising);
    const Block squares = op.allocate(Type::float64, {pencil.count});
    square_columns(
        op, Expression(image_of(op, pencil.a, x)) - Expression(pencil.mass ? image_of(op, pencil.mass, x) : x) * rising,
        squares);
    evaluate(op, Expression(squares).then(Opcode::sqrt) * vector_unit * std::ldexp(1.0, -a_exponent), residuals);
}

}  // namespace

int64_t eigsh(Stream& stream, const Request& request, const Options& options, Result values, Result vectors,
              Result residuals) {
    options.allow({CULVERT_OPTION_TOLERANCE, CULVERT_OPTION_STEP_LIMIT, CULVERT_OPTION_SHIFT, CULVERT_OPTION_METHOD,
                   CULVERT_OPTION_START});
    const Type type = request.a.type;
    const int64_t rows = request.a.rows();
    const culvert_eigen_method method = options.choice(CULVERT_OPTION_METHOD, "method", enumerations::eigen_method);
    const double shift = options.signed_real(CULVERT_OPTION_SHIFT, "shift", 0);
    const double tolerance = tolerance_of(options, type);
    const int64_t limit = step_limit_of(options);
    const Block start = array_option(options, CULVERT_OPTION_START, "start");
    require_suited(request, method, options);
    Operation op(stream);
    op.require_live("a search for eigenvalues");
    request.a.declare(op, "a");
    if (request.mass) request.mass->declare(op, "mass");
    request.preconditioner.declare(op, type, rows, "a");
    if (start.owner) {
        require_same_type(type, "a", op.read(start, "start").type, "start");
        require(as_columns(start).rank() == 2 && start.rows() == rows, "start has shape ", start.shape,
                "; it must have ", rows, " rows");
    }
    values.declare(op, "values", real_type(type), {request.count});
    vectors.declare(op, "vectors", type, {rows, request.count});
    residuals.declare(op, "residuals", real_type(type), {request.count});
    for (const Result* result : {&values, &vectors, &residuals}) result->in(op);
    if (request.count == 0) return 0;

    const Widened a(op, request.a, "a");
    require_symmetry(op, a, "a");
    std::optional<Widened> mass;
    if (request.mass) require_symmetry(op, mass.emplace(op, *request.mass, "mass"), "mass");
    const int mass_exponent = mass ? mass->exponent : 0;
    const double own_shift = std::ldexp(shift, a.exponent - mass_exponent);
    Pencil pencil{.type = double_of(type),
                  .rows = rows,
                  .a = a.map(op),
                  .mass = mass ? mass->map(op) : Map(),
                  .epsilon = std::max(a.rounding(), mass ? mass->rounding() : 0),
                  .count = request.count,
                  .tolerance = tolerance,
                  .key = key_of(request.which, own_shift)};
    const Widened* own_mass = mass ? &*mass : nullptr;
    const Block margins = measure_rows(op, a, pencil);
    pencil.noise_weights = noise_weights(
        op, pencil, own_mass, margins.owner && request.which == CULVERT_SPECTRUM_SMALLEST ? &margins : nullptr);
    Strategy strategy(op, pencil, a, own_mass, margins,
                      start.owner && start.size() > 0 ? guesses_of(op, start, pencil.type) : Block(), limit);
    const Found found =
        strategy.find(request.which, method, own_shift, request.preconditioner.serving(pencil.type, a.exponent));
    require_converged(found, pencil, strategy.steps(), limit);
    write_results(op, pencil, found, a.exponent, mass_exponent, values.in(op), vectors.in(op), residuals.in(op));
    return strategy.steps();
}

}  // namespace culvert::solver::spectrum
