#include "operations/algebra/matrix_functions.hpp"

#include "operations/arrays/products.hpp"
#include "operations/packing.hpp"
#include "solver/dense/decompositions.hpp"
#include "solver/dense/tall_svd.hpp"

namespace culvert::operations {
namespace {

double tolerance_for(const View& a, const Options& options) {
    options.allow({CULVERT_OPTION_RANK_TOLERANCE});
    require_matrices(a, "a");
    return options.real(CULVERT_OPTION_RANK_TOLERANCE, "rank tolerance",
                        solver::rank_tolerance(a.type, std::min(a.shape[a.rank() - 2], a.shape[a.rank() - 1])));
}

Expression counts(const View& values, double tolerance) {
    const int last = values.rank() - 1;
    return (Expression(values.slice(last, 0, std::min<int64_t>(values.shape[last], 1))) * tolerance)
        .then(Opcode::less, values);
}

Block in_field(Stream& stream, const Block& a) {
    Operation op(stream);
    op.read(a, "a");
    return a.type == field_type(a.type) ? a : converted(op, a, field_type(a.type));
}

}  // namespace

Block singular_values(Stream& stream, const Block& a) {
    Block values;
    solver::svd_values(stream, in_field(stream, a), Result(&values));
    return values;
}

void pinv(Stream& stream, const Block& a, const Options& options, Result y) {
    const double tolerance = tolerance_for(View::packed(field_type(a.type), a.shape), options);
    Block u;
    Block values;
    Block vh;
    solver::svd(stream, in_field(stream, a), {}, Result(&u), Result(&values), Result(&vh));
    Operation op(stream);
    for (const Block* part : {&u, &values, &vh}) op.read(*part, "a");
    y.declare(op, "y", u.type, a.matrix_transpose().shape);
    const View column = values.expand(values.rank());
    const Block kept = op.allocate(Type::boolean, values.shape);
    evaluate(op, counts(values, tolerance), kept);
    const Block weighted = op.allocate(vh.type, vh.shape);
    evaluate(op, where(kept.expand(kept.rank()), Expression(vh.conjugate()) / column), weighted);
    multiply(op, weighted.as(weighted.matrix_transpose()), u.as(u.matrix_transpose().conjugate()),
             a.shape.part(0, a.rank() - 2), y.in(op));
}

void matrix_rank(Stream& stream, const Block& a, const Options& options, Result y) {
    const double tolerance = tolerance_for(View::packed(field_type(a.type), a.shape), options);
    const Block values = singular_values(stream, a);
    Operation op(stream);
    op.read(values, "a");
    y.declare(op, "y", Type::int64, a.shape.part(0, a.rank() - 2));
    reduce(op, Reducer::sum, counts(values, tolerance), y.in(op).expand(a.rank() - 2));
}

void matrix_power(Stream& stream, Block a, int64_t exponent, const Options& options, Result y) {
    options.allow({});
    require_matrices(a, "a");
    require_square(a.shape.part(a.rank() - 2, a.rank()), "a");
    if (exponent < 0) {
        const Block given = in_field(stream, a);
        solver::inverse(stream, given, Result(&a));
    }
    Operation op(stream);
    y.declare(op, "y", op.read(a, "a").type, a.shape);
    if (exponent == 0) {
        clear(op, y.in(op));
        return fill(op, Coefficient::of(a.type, 1), y.in(op).diagonal());
    }
    // Only the result is rounded or saturated.
    const Block base = packed_as(op, a, total_type(a.type));
    const auto times = [&](const Block& left, const Block& right) {
        Block product = op.allocate(base.type, a.shape);
        multiply(op, left, right, a.shape.part(0, a.rank() - 2), product);
        return product;
    };
    const uint64_t size = exponent < 0 ? -static_cast<uint64_t>(exponent) : exponent;
    Block power = base;
    for (int bit = static_cast<int>(std::bit_width(size)) - 2; bit >= 0; --bit) {
        power = times(power, power);
        if ((size >> bit & 1) != 0) power = times(power, base);
    }
    copy(op, power, y.in(op));
}

}  // namespace culvert::operations
