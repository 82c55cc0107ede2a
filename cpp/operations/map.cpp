#include "operations/map.hpp"

#include "operations/formula/parser.hpp"
#include "operations/reduce.hpp"

namespace culvert::operations {
namespace {

Expression parse(Operation& op, const Bound& bound) {
    return parse_formula(op, bound.formula, bound.names, bound.arguments);
}

Reducing reducing_of(Operation& op, culvert_reduction reduction, const Bound& bound, const Options& options) {
    Shape axes;
    if (options.has(CULVERT_OPTION_AXIS)) axes = {options.within(CULVERT_OPTION_AXIS, "axis", INT32_MIN, INT32_MAX, 0)};
    return {reduction, parse(op, bound), axes, options};
}

}  // namespace

Block map(Stream& stream, const Bound& bound, const Options& options) {
    Operation op(stream);
    options.allow({CULVERT_OPTION_TYPE});
    const Expression formula = parse(op, bound);
    const Type type = type_option(options, formula.type());
    require_keeps_imaginary(formula, type);
    Block result = op.allocate(type, formula.shape());
    evaluate(op, formula, result, Author::user);
    return result;
}

void map(Stream& stream, const Bound& bound, const Options& options, const Block& result) {
    Operation op(stream);
    options.allow({});
    const Expression formula = parse(op, bound);
    require_keeps_imaginary(formula, result.type);
    require(broadcast(formula.shape(), result.shape) == result.shape, "the formula has shape ", formula.shape(),
            " but result has shape ", result.shape);
    evaluate(op, formula, op.write(result, "result"), Author::user);
}

Block reduce(Stream& stream, culvert_reduction reduction, const Bound& bound, const Options& options) {
    Operation op(stream);
    options.allow({CULVERT_OPTION_TYPE, CULVERT_OPTION_AXIS, CULVERT_OPTION_KEEP_DIMS, CULVERT_OPTION_CORRECTION});
    const Reducing reducing = reducing_of(op, reduction, bound, options);
    Block result = op.allocate(reducing.type(), reducing.shape());
    reducing.run(op, result);
    return result;
}

void reduce(Stream& stream, culvert_reduction reduction, const Bound& bound, const Options& options,
            const Block& result) {
    Operation op(stream);
    options.allow({CULVERT_OPTION_AXIS, CULVERT_OPTION_KEEP_DIMS, CULVERT_OPTION_CORRECTION});
    const Reducing reducing = reducing_of(op, reduction, bound, options);
    reducing.require_fits(result.type);
    if (reducing.shape().rank() > 0 || result.size() != 1) require_shape(result, "result", reducing.shape());
    reducing.run(op, op.write(result, "result").reshape(reducing.shape()));
}

culvert_scalar total(Stream& stream, culvert_reduction reduction, const Bound& bound, const blas::Destination& result) {
    Operation op(stream);
    const Reducing reducing = reducing_of(op, reduction, bound, {});
    // A number on the host has room for whatever was computed.
    const Type type = total_type(reducing.type());
    return blas::deliver(op, type, result, [&](const View& target) { reducing.run(op, target.reshape({})); });
}

}  // namespace culvert::operations
