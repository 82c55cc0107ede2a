#include "operations/algebra/norms.hpp"

#include "operations/algebra/matrix_functions.hpp"
#include "operations/reduce.hpp"

namespace culvert::operations {
namespace {

Type norm_type(Type type) { return real_type(field_type(type)); }

// The result has an extent of 1 along each reduced axis.
void write_norm(Operation& op, const Expression& x, double order, const View& result) {
    if (x.shape().product() == 0) return fill(op, Coefficient::of(result.type, order < 0 ? INFINITY : 0), result);
    const auto reduced = [&](Reducer reducer, const Expression& terms) {
        Block totals = op.allocate(Type::float64, result.shape);
        reduce(op, reducer, terms, totals);
        return totals;
    };
    const Expression wide = x.cast(double_of(x.type()));
    const Expression size = abs(wide);
    const Reducer extreme = order > 0 ? Reducer::maximum : Reducer::minimum;
    if (std::isinf(order)) return reduce(op, extreme, size, result);
    if (order == 0) return reduce(op, Reducer::sum, x.cast(Type::boolean), result);
    if (order == 1) return reduce(op, Reducer::sum, size, result);
    const auto squares = [](const Expression& v) { return (v * v.then(Opcode::conjugate)).then(Opcode::real); };
    if (order == 2 && real_type(x.type()) != Type::float64)
        return evaluate(op, Expression(reduced(Reducer::sum, squares(wide))).then(Opcode::sqrt), result);

    // As shares of the element that counts most, no power overflows.
    const Block unit = reduced(extreme, size);
    const Expression share = size / unit;
    const Block sum = reduced(Reducer::sum, order == 2 ? squares(share) : share.then(Opcode::pow, order));
    const Expression root =
        order == 2 ? Expression(sum).then(Opcode::sqrt) : Expression(sum).then(Opcode::pow, 1 / order);
    const Expression is_ordinary = Expression(unit).then(Opcode::is_finite).then(Opcode::both, unit);
    evaluate(op, select(is_ordinary, root * unit, unit), result);
}

}  // namespace

void vector_norm(Stream& stream, const Operand& x, double order, const Shape& axes, const Options& options, Result y) {
    Operation op(stream);
    options.allow({CULVERT_OPTION_KEEP_DIMS});
    require(!std::isnan(order), "order is NaN");
    x.declare(op, "x");
    const AxisSet reduced(x.shape(), axes);
    y.declare(op, "y", norm_type(x.type()), reduced.rest(options.flag(CULVERT_OPTION_KEEP_DIMS, "keep dims")));
    x.start(op);
    write_norm(op, x.expression(), order, y.in(op).reshape(reduced.rest(true)));
}

void matrix_norm(Stream& stream, const Block& a, culvert_matrix_norm kind, const Options& options, Result y) {
    options.allow({CULVERT_OPTION_KEEP_DIMS});
    require(enumerations::matrix_norm.has(kind), "kind is ", kind, "; it must be ", enumerations::matrix_norm);
    require_matrices(a, "a");
    const AxisSet reduced(a.shape, {-2, -1});
    const bool of_rows = kind == CULVERT_MATRIX_NORM_INFINITY || kind == CULVERT_MATRIX_NORM_MINUS_INFINITY;
    const bool of_columns = kind == CULVERT_MATRIX_NORM_ONE || kind == CULVERT_MATRIX_NORM_MINUS_ONE;
    const bool of_spectrum = !of_rows && !of_columns && kind != CULVERT_MATRIX_NORM_FROBENIUS;
    const bool takes_least = kind == CULVERT_MATRIX_NORM_MINUS_ONE || kind == CULVERT_MATRIX_NORM_MINUS_TWO ||
                             kind == CULVERT_MATRIX_NORM_MINUS_INFINITY;
    const Shape shape = reduced.rest(options.flag(CULVERT_OPTION_KEEP_DIMS, "keep dims"));
    Block sizes = of_spectrum ? singular_values(stream, a) : a;

    Operation op(stream);
    op.read(sizes, "a");
    y.declare(op, "y", norm_type(a.type), shape);
    const View result = y.in(op).reshape(reduced.rest(true));
    if (kind == CULVERT_MATRIX_NORM_FROBENIUS) return write_norm(op, a, 2, result);
    if (of_spectrum) {
        sizes = sizes.as(sizes.expand(sizes.rank()));
    } else {
        sizes = op.allocate(Type::float64, AxisSet(a.shape, {of_rows ? -1 : -2}).rest(true));
        write_norm(op, a, 1, sizes);
    }
    write_norm(op, sizes, kind == CULVERT_MATRIX_NORM_NUCLEAR ? 1 : takes_least ? -INFINITY : INFINITY, result);
}

}  // namespace culvert::operations
