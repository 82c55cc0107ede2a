// The set-up.
#include "solver/multigrid/hierarchy.hpp"

#include "compute/elementwise.hpp"
#include "oversight/watch.hpp"
#include "solver/multigrid/coarsest.hpp"
#include "solver/multigrid/row_weights.hpp"
#include "solver/multigrid/transfer.hpp"
#include "solver/multigrid/transfer_jobs.hpp"
#include "solver/operators/balance.hpp"
#include "solver/operators/passes.hpp"
#include "solver/sparse_checks.hpp"

namespace culvert::solver::multigrid {
namespace {

constexpr int64_t most_modes = 12;
constexpr size_t most_levels = 24;

void require_finite(Operation& op, const View& x, const char* name) {
    require(std::isfinite(reduce_to_host(op, Reducer::maximum, abs(x), Type::float64)), name, " has NaN or infinity");
}

Block rigid_motions(Operation& op, const View& coordinates) {
    const int64_t axes = coordinates.columns();
    const Block centred = converted(op, coordinates, Type::float64);
    const Block centre = op.allocate(Type::float64, {axes});
    const Block reach = op.allocate(Type::float64, {});
    reduce(op, Reducer::mean, centred, centre);
    reduce(op, Reducer::maximum, abs(Expression(centred) - centre), reach);
    evaluate(op, (Expression(centred) - centre) / maximum(reach, DBL_MIN), centred);
    const Block motions = op.allocate(Type::float64, {centred.size(), axes * (axes + 1) / 2});
    run_job(op, centred.size(), ListMotions{centred.data<double>(), axes, motions.data<double>()});
    return motions;
}

// One constant for each unknown of a node.
Block constants(Operation& op, Type type, int64_t rows, int64_t block) {
    const Block made = op.allocate(type, {rows, block});
    if (block > 1) clear(op, made);
    fill(op, Coefficient::of(type, 1), made.reshape({rows / block, block, block}).diagonal());
    return made;
}

// Two steps take Chebyshev's weights for the upper part of the spectrum, which would not damp complex eigenvalues.
std::vector<double> smoother_for(const Equations& level, bool is_first) {
    if (!level.is_hermitian) return std::vector<double>(is_first ? 1 : 2, 1.4);
    if (is_first && level.modes.is_scalar) return {1.6};
    return {1.18, 3.8};
}

// Each level holds bending a little worse than the one before, which two visits make up for. Deeper levels would have
// too many.
bool is_worth_two_visits(const Equations& level, size_t number, int64_t entries_before) {
    return level.is_hermitian && !level.modes.is_scalar && number <= 2 && 2 * level.a.entries() < entries_before;
}

}  // namespace

Modes modes_for(Operation& op, const sparse::Csr& a, int64_t block, const Block& coordinates, const Block& vectors) {
    require(!coordinates.owner || !vectors.owner, "both coordinates and a near-null space are given; give one");
    const Type type = double_of(a.type());
    if (coordinates.owner) {
        const int64_t axes = coordinates.rank() == 2 ? coordinates.columns() : 0;
        require((axes == 2 || axes == 3) && coordinates.size() == a.rows(), "coordinates has shape ", coordinates.shape,
                " but a has ", a.rows(), " rows; it must have a row for each node, with 2 or 3 coordinates, and one ",
                "for each of the node's unknowns");
        require(block == 0 || block == axes, "the block size is ", block, " but a node has ", axes,
                " coordinates; for other unknowns than displacements, give a near-null space");
        require(!is_complex(coordinates.type), "coordinates is ", coordinates.type, "; it must be real");
        if (a.rows() == 0) return {{}, axes, false};
        require_finite(op, coordinates, "coordinates");
        return {converted(op, rigid_motions(op, coordinates), type), axes, false};
    }
    block = std::max<int64_t>(block, 1);
    require(a.rows() % block == 0, "a has ", a.rows(), " rows, which is no multiple of the block size, ", block);
    if (!vectors.owner) return {{}, block, block == 1};
    const View columns = as_columns(vectors);
    require(
        columns.rank() == 2 && columns.rows() == a.rows() && columns.columns() >= 1 && columns.columns() <= most_modes,
        "the near-null space has shape ", vectors.shape, "; it must have ", a.rows(), " rows, and 1 to ", most_modes,
        " columns");
    require(is_complex(type) || !is_complex(vectors.type), "the near-null space is ", vectors.type, " but a is real");
    const Block made = converted(op, columns, type);
    require_finite(op, made, "the near-null space");
    const Block sizes = op.allocate(Type::float64, {made.columns()});
    reduce(op, Reducer::maximum, abs(made), sizes);
    evaluate(op, Expression(made) / maximum(sizes, DBL_MIN), made);
    const bool is_single = block == 1 && made.columns() == 1 && a.rows() > 0;
    return {made, block, is_single && reduce_to_host(op, Reducer::minimum, abs(made), Type::float64) > 1e-100};
}

void Structure::declare(Operation& op) const {
    if (modes.vectors.owner) op.read(modes.vectors, "preconditioner");
    if (!aggregates) return;
    for (const Aggregates& level : *aggregates) op.read(level.of_node, "preconditioner");
}

Hierarchy::Hierarchy(Operation& op, const sparse::Csr& a, Structure& structure) : Approximation(a.type()) {
    traits.is_multigrid = true;
    const Watchers watchers(op);
    const Type wide = double_of(type);
    // Rounding in a matrix of single precision mostly cancels over a smooth vector.
    const double least_blur = real_type(type) == Type::float32 ? epsilon(type) / 8 : 32 * epsilon(wide);
    Multiplier multiply{op, 1, 0};
    multiply.require_room(static_cast<double>(a.entries() * (2 * size_of(wide) + 16) + a.rows() * 8 * size_of(wide)));
    Equations given{in_type(op, a, wide), structure.modes, op.allocate(Type::float64, {a.rows()}),
                    !find_asymmetry(op, a, type)};
    const bool is_plain = given.modes.is_scalar && !given.modes.vectors.owner;
    const Block weights =
        is_plain && !given.is_hermitian && a.rows() > most_inverted ? row_weights(op, given.a) : Block();
    if (weights.owner) given.a = with_rows_scaled(op, given.a, converted(op, weights, wide));
    if (!given.modes.vectors.owner) given.modes.vectors = constants(op, wide, a.rows(), given.modes.block);
    clear(op, given.blur);

    std::vector<Aggregates> found;
    std::optional<Coarsening> last;
    double kept = 0;
    while (true) {
        watchers.heed();
        const bool is_first = levels_.empty();
        const ScaledLevel level(op, given, least_blur);
        Level& made = levels_.emplace_back(level.a.with_values(level.stored), smoother_for(level, is_first));
        if (last) {
            made.down = stored_form(op, last->down, &level.left, nullptr);
            made.up = stored_form(op, last->up, nullptr, &level.right);
            kept += bytes_of(made.down) + bytes_of(made.up);
        } else if (const int64_t row = level.hollow_row(op, given.a); row >= 0) {
            fail_at(row, CULVERT_NOT_CONVERGED, "multigrid does not suit this matrix, because row ", row,
                    " has zero on its diagonal; use a direct solver, or a preconditioner made from a definite matrix");
        } else {
            if (weights.owner) evaluate(op, Expression(level.left) * weights, level.left);
            left_ = type == wide ? level.left : converted(op, level.left, type);
            right_ = type == wide ? level.right : converted(op, level.right, real_type(type));
        }
        if (!(level.size < 1e12))
            fail(CULVERT_NOT_CONVERGED,
                 "multigrid does not suit this matrix, because its rows differ too much in size");
        is_positive_ = is_positive_ && level.is_positive;
        last.reset();
        given = {};
        kept += bytes_of(made.a);
        multiply.size = level.size;
        multiply.bytes_in_use = kept + static_cast<double>(level.a.values.bytes() + level.modes.vectors.bytes());

        if (level.a.rows() <= most_inverted) {
            inverse_ = invert(op, level, type, is_positive_);
            break;
        }
        if (type == wide && is_worth_two_visits(level, found.size(), is_first ? 0 : levels_.end()[-2].a.entries())) {
            made.exact = level.a.values;
            kept += static_cast<double>(made.exact.bytes());
        }
        if (found.size() == (structure.aggregates ? structure.aggregates->size() : most_levels)) break;
        const Aggregates next =
            structure.aggregates ? structure.aggregates->at(found.size()) : level.aggregate(multiply, is_first);
        const int64_t rows = next.count * level.modes.vectors.columns();
        if (rows == 0 || rows > (is_first ? int64_t{INT32_MAX} : level.a.rows() * 4 / 5)) break;
        found.push_back(next);
        last = coarsen(multiply, level, next, a.entries(), is_first);
        given = last->coarse;
    }
    structure.aggregates = std::move(found);
}

std::vector<std::pair<int64_t, int64_t>> Hierarchy::coarse_levels() const {
    std::vector<std::pair<int64_t, int64_t>> sizes;
    for (const Level& level : levels_ | std::views::drop(1)) sizes.emplace_back(level.a.rows(), level.a.entries());
    return sizes;
}

}  // namespace culvert::solver::multigrid
