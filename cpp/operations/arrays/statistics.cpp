#include "operations/arrays/statistics.hpp"

#include "operations/arrays/creation.hpp"
#include "operations/arrays/products.hpp"
#include "operations/arrays/searching.hpp"
#include "operations/packing.hpp"
#include "operations/reduce.hpp"
#include "operations/sorting.hpp"

namespace culvert::operations {
namespace {

// Adds each weight, or 1, to the bin that a packed int32 or int64 array names.
void count_into(Operation& op, const View& places, const Block* weights, const View& bins) {
    const Block terms = weights != nullptr ? packed_as(op, *weights, bins.type) : op.allocate(bins.type, {});
    if (weights == nullptr) fill(op, Coefficient::of(bins.type, 1), terms);
    clear(op, bins);
    scatter(op, primitives::Combine::add, terms, places.size(), primitives::pointing_at(places, bins.size()), bins);
}

}  // namespace

void quantile(Stream& stream, const Block& x, double q, const Shape& axes, const Options& options, Result y) {
    Operation op(stream);
    options.allow({CULVERT_OPTION_KEEP_DIMS});
    require_ordered(op.read(x, "x").type, "x");
    require(q >= 0 && q <= 1, "q is ", q, "; it must be from 0 to 1");
    const AxisSet reduced(x.shape, axes);
    const Type type = is_floating(x.type) ? x.type : Type::float64;
    y.declare(op, "y", type, reduced.rest(options.flag(CULVERT_OPTION_KEEP_DIMS, "keep dims")));
    const int64_t terms = reduced.terms();
    if (y.in(op).size() == 0 || terms == 0) return fill(op, Coefficient::of(type, NAN), y.in(op));

    Block lines = x;
    for (int axis = x.rank() - 1; axis >= 0; --axis) {
        if (reduced.has(axis)) lines = {lines.move_axis(axis, x.rank() - 1), x.owner};
    }
    lines = packed(op, lines);
    const Block sorted = op.allocate(x.type, {x.size() / terms, terms});
    sort(op, primitives::Direction::rising, {lines.reshape(sorted.shape), lines.owner}, 1, &sorted, nullptr);

    const double place = q * static_cast<double>(terms - 1);
    const auto below = static_cast<int64_t>(place);
    const double share = place - static_cast<double>(below);
    const auto at = [&](int64_t column) { return Expression(sorted.index(1, column)).cast(Type::float64); };
    Expression value = at(below);
    if (share > 0) {
        const Expression above = at(below + 1);
        value = select(value.then(Opcode::equal, above), value, value * (1 - share) + above * share);
    }
    evaluate(op, select(at(terms - 1).then(Opcode::is_nan), at(terms - 1), value), y.in(op).reshape({-1}));
}

void cov(Stream& stream, const Block& x, const Options& options, Result y) {
    Operation op(stream);
    options.allow({CULVERT_OPTION_CORRECTION});
    const int last = op.read(x, "x").axis(-1);
    const double freedom =
        static_cast<double>(x.shape[last]) - options.real(CULVERT_OPTION_CORRECTION, "correction", 1);
    const Type type = field_type(x.type);
    const View rows = last == 0 ? x.expand(0) : View(x);
    const Shape variables = rows.shape.part(0, rows.rank() - 1);
    y.declare(op, "y", type, last == 0 ? Shape{} : variables.followed_by({x.shape[last - 1]}));
    if (freedom <= 0) return fill(op, Coefficient::of(type, NAN), y.in(op));
    const Expression wide = Expression(rows).cast(promoted(type, Type::float64));
    const Block means = op.allocate(wide.type(), variables.followed_by({1}));
    reduce(op, Reducer::mean, wide, means);
    // They lie as the observations do, so that a transposed table is not turned over.
    const bool is_turned = rows.matrix_transpose().is_packed();
    Block deviations = op.allocate(type, is_turned ? rows.matrix_transpose().shape : rows.shape);
    if (is_turned) deviations = deviations.as(deviations.matrix_transpose());
    evaluate(op, wide - means, deviations);
    multiply(op, deviations, deviations.as(deviations.matrix_transpose().conjugate()),
             rows.shape.part(0, rows.rank() - 2), y.in(op));
    evaluate(op, Expression(y.in(op)) / freedom, y.in(op));
}

void bincount(Stream& stream, const Block& x, const Block* weights, int64_t least_bins, const Options& options,
              Result y) {
    Operation op(stream);
    options.allow({});
    op.require_live("a count, whose size depends on the data");
    require(!is_floating(op.read(x, "x").type), "x is ", x.type, "; it must be of an integer type");
    if (weights != nullptr) require_shape(op.read(*weights, "weights"), "weights", x.shape);
    require(least_bins >= 0, "the least number of bins is ", least_bins, "; it cannot be negative");
    const Block places = packed_as(op, x, x.type == Type::int32 ? x.type : Type::int64);
    if (x.size() > 0) {
        // As an unsigned number, a negative index is larger than any other.
        reduce(op, Reducer::maximum, places.reinterpret(bits_type(places.type)), op.mailbox(bits_type(places.type)));
        const int64_t largest = to_scalar(op.collect(), places.type).integer;
        require(largest >= 0, "x has the element ", largest, "; none may be negative");
        op.budget().require(8 * static_cast<double>(largest), "counting up to ", largest);
        least_bins = std::max(least_bins, std::min(largest, INT64_MAX - 1) + 1);
    }
    y.declare(op, "y", weights != nullptr ? total_type(weights->type) : Type::int64, {least_bins});
    count_into(op, places, weights, y.in(op));
}

void histogram(Stream& stream, const Block& x, int64_t bins, double low, double high, const Options& options,
               Result y) {
    Operation op(stream);
    options.allow({});
    require_ordered(op.read(x, "x").type, "x");
    require(bins > 0, "bins is ", bins, "; it must be positive");
    require(low < high && std::isfinite(low) && std::isfinite(high), "the range is from ", low, " to ", high,
            "; it must be finite, and rise");
    y.declare(op, "y", Type::int64, {bins});
    op.budget().require(32 * static_cast<double>(bins), bins, " bins");
    const Block edges = op.allocate(Type::float64, {bins + 1});
    space_evenly(op, low, high, edges);
    if (is_floating(x.type)) {
        // As in a formula, a number takes the type of the array that it meets.
        const Expression rounded = Expression(edges).cast(x.type).cast(Type::float64);
        evaluate(op, select(rounded.then(Opcode::is_finite), rounded, edges), edges);
    }
    // The last bin includes its upper edge, and two more take what lies outside.
    const View last = edges.index(0, bins);
    evaluate(op, Expression(last).then(Opcode::nextafter, static_cast<double>(INFINITY)), last);
    const Block places = op.allocate(Type::int64, x.shape);
    const Block counts = op.allocate(Type::int64, {bins + 2});
    bisect(op, edges, x, true, places);
    count_into(op, places, nullptr, counts);
    copy(op, counts.slice(0, 1, bins + 1), y.in(op));
}

}  // namespace culvert::operations
