// The checks of an iterative solve, and its right-hand sides.
#include "solver/iterative/iterate.hpp"

#include "array/array.hpp"
#include "base/enumeration.hpp"
#include "compute/elementwise.hpp"
#include "solver/iterative/system.hpp"
#include "solver/sparse_checks.hpp"

namespace culvert::solver {
namespace {

Settings settings_for(culvert_iteration method, const Operator& a, const GivenInverse& inverse, const Options& options,
                      const Progress& progress) {
    require(enumerations::iteration.has(method), "method is ", method, ", which names no iterative method");
    options.allow({CULVERT_OPTION_TOLERANCE, CULVERT_OPTION_STEP_LIMIT, CULVERT_OPTION_WARM_START,
                   CULVERT_OPTION_RESTART, CULVERT_OPTION_PROGRESS_STEPS, CULVERT_OPTION_NULL_SPACE,
                   CULVERT_OPTION_DAMPING});
    const bool is_lsmr = method == CULVERT_ITERATION_LSMR;
    require(is_lsmr || !options.has(CULVERT_OPTION_DAMPING), "the damping option is only for LSMR");
    require(!is_lsmr || !options.has(CULVERT_OPTION_NULL_SPACE), "LSMR needs no null space; leave that option out");
    const bool is_multigrid = inverse.approximation && inverse.approximation->traits.is_multigrid;
    const int64_t most_steps = std::max<int64_t>(is_multigrid ? 0 : 10 * std::max(a.rows(), a.columns()), 1000);
    return {method,
            options.real(CULVERT_OPTION_TOLERANCE, "tolerance", real_type(a.type) == Type::float32 ? 1e-4 : 1e-8),
            options.get(CULVERT_OPTION_STEP_LIMIT, "step limit", INT64_MAX, most_steps),
            options.flag(CULVERT_OPTION_WARM_START, "warm start"),
            options.within(CULVERT_OPTION_RESTART, "restart", 1, 1000, 30),
            options.within(CULVERT_OPTION_PROGRESS_STEPS, "progress steps", 1, INT64_MAX, 1),
            options.real(CULVERT_OPTION_DAMPING, "damping", 0),
            is_multigrid,
            progress};
}

// The largest size of a real or imaginary part in each column.
HostVector<double> largest_finite(Operation& op, const View& x, const char* name) {
    const Block sizes = op.allocate(Type::float64, {x.columns()});
    reduce(op, Reducer::maximum, is_complex(x.type) ? maximum(abs(x.part(false)), abs(x.part(true))) : abs(x), sizes);
    HostVector<double> largest = to_host<double>(op, sizes);
    require(std::ranges::all_of(largest, is_finite<double>), name, " has NaN or infinity");
    return largest;
}

void declare_sides(Operation& op, const Operator& a, const Block& b, const Block& x) {
    require_same_type(a.type, "a", op.read(b, "b").type, "b");
    require_same_type(a.type, "a", op.write(x, "x").type, "x");
    Shape shape = b.rank() == 2 ? Shape{a.rows(), b.columns()} : Shape{a.rows()};
    require_shape(b, "b", shape);
    shape[0] = a.columns();
    require_shape(x, "x", shape);
}

System system_of(Operation& op, const Settings& settings, const Operator& a, const GivenInverse& inverse) {
    System system{a};
    if (const sparse::Csr* matrix = a.as_sparse()) {
        const Balanced balanced = balance(op, *matrix);
        if (needs_symmetry(settings.method)) {
            require_hermitian(
                op, balanced,
                settings.method == CULVERT_ITERATION_CG ? CULVERT_NOT_POSITIVE_DEFINITE : CULVERT_INVALID_ARGUMENT,
                "use BiCGSTAB or GMRES");
        }
        system = {Operator(balanced), balanced.exponent, balanced.is_uneven};
    }
    // LSMR's stands for the inverse of aᴴ a.
    system.preconditioner =
        inverse.serving(a.type, (settings.method == CULVERT_ITERATION_LSMR ? 2 : 1) * system.exponent);
    return system;
}

// The sides share each pass over the matrix, unless each needs weights or a recurrence of its own.
Convergence solve_sides(Stream& stream, const Settings& settings, const System& system, const Sides& all) {
    const bool is_lsmr = settings.method == CULVERT_ITERATION_LSMR;
    const int64_t together = is_lsmr || system.is_uneven ? 1 : all.b.columns();
    Outcome worst;
    for (int64_t first = 0; first < all.b.columns(); first += together) {
        const Sides some{all.b.as(all.b.slice(1, first, first + together)),
                         all.x.as(all.x.slice(1, first, first + together)), all.largest.subspan(first, together)};
        const Outcome outcome = (is_lsmr ? solve_by_lsmr : solve_by_krylov)(stream, settings, system, some);
        const bool is_cancelled = outcome.failure && outcome.failure->status == CULVERT_CANCELLED;
        worst = {{std::max(worst.steps, outcome.steps), larger(worst.residual, outcome.residual)},
                 worst.failure && !is_cancelled ? worst.failure : outcome.failure};
        if (is_cancelled) break;
    }
    if (!worst.failure) return worst;
    worst.failure->position = worst.steps;
    worst.failure->residual = worst.residual;
    throw Error(*worst.failure);
}

}  // namespace

Convergence iterate(Stream& stream, culvert_iteration method, const Operator& a, const Block& b,
                    const GivenInverse& preconditioner, const Options& options, const Progress& progress,
                    const Block& x) {
    const Settings settings = settings_for(method, a, preconditioner, options, progress);
    const Block null_space = array_option(options, CULVERT_OPTION_NULL_SPACE, "null space");
    std::optional<Operation> op(std::in_place, stream);
    op->require_live("an iterative solve");
    a.declare(*op, "a");
    if (method != CULVERT_ITERATION_LSMR) require_square(a.shape, "a");
    declare_sides(*op, a, b, x);
    preconditioner.declare(*op, a.type, a.columns(), method == CULVERT_ITERATION_LSMR ? "x" : "a");
    if (null_space.owner) op->read(null_space, "the null space");

    System system = system_of(*op, settings, a, preconditioner);
    if (b.size() == 0 || x.size() == 0) {
        clear(*op, x);
        return {0, b.size() > 0 && std::ranges::max(largest_finite(*op, as_columns(b), "b")) > 0 ? 1.0 : 0.0};
    }
    if (settings.warm) largest_finite(*op, as_columns(x), "the starting guess in x");
    const HostVector<double> largest = largest_finite(*op, as_columns(b), "b");
    if (null_space.owner) {
        system.null_space = null_basis(*op, system.a, null_space);
        if (needs_symmetry(method))
            require_consistent(*op, system.null_space, as_columns(b), largest, settings.tolerance);
    }
    if (method == CULVERT_ITERATION_LSMR) prepare_lsmr(*op, system, settings.damping);
    const Block sides = b.rank() == 2 && b.overlaps(x) ? clone(*op, b) : b.as(as_columns(b));
    op.reset();
    return solve_sides(stream, settings, system, {sides, x.as(as_columns(x)), largest});
}

}  // namespace culvert::solver
