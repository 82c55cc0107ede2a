#include "operations/map.hpp"

#include "base/enumeration.hpp"
#include "operations/formula/parser.hpp"

namespace culvert::operations {
namespace {

Type type_option(const Options& options, Type otherwise) {
    const culvert_type value = options.choice(CULVERT_OPTION_TYPE, "type", enumerations::type, CULVERT_ANY_TYPE);
    return value != CULVERT_ANY_TYPE ? static_cast<Type>(value) : otherwise;
}

Expression parse(Operation& op, const Bound& bound) {
    return parse_formula(op, bound.formula, bound.names, bound.arguments);
}

void require_keeps_imaginary(const Expression& formula, Type output) {
    require(!is_complex(formula.type()) || is_complex(output), "the formula is complex but the result is ", output,
            "; take its real(), imag() or abs()");
}

Reducer to_reducer(culvert_reduction reduction) {
    switch (reduction) {
        case CULVERT_REDUCTION_SUM: return Reducer::sum;
        case CULVERT_REDUCTION_MEAN: return Reducer::mean;
        case CULVERT_REDUCTION_PROD: return Reducer::product;
        case CULVERT_REDUCTION_MIN: return Reducer::minimum;
        case CULVERT_REDUCTION_MAX: return Reducer::maximum;
        case CULVERT_REDUCTION_ARGMIN: return Reducer::argmin;
        case CULVERT_REDUCTION_ARGMAX: return Reducer::argmax;
        default: fail(CULVERT_INVALID_ARGUMENT, "reduction is ", reduction, ", which names no reduction");
    }
}

class Reducing {
public:
    Reducing(Operation& op, culvert_reduction reduction, const Bound& bound, const Options& options)
        : formula_(parse(op, bound)), shape_(formula_.shape()), reducer_(to_reducer(reduction)) {
        std::ignore = View::packed(Type::uint8, shape_);
        axis_ = static_cast<int>(options.get(CULVERT_OPTION_AXIS, "axis", INT32_MAX, -1));
        if (axis_ >= 0) View{.shape = shape_}.require_axis(axis_);
        require(accumulates(reducer_) || !is_complex(formula_.type()),
                "complex numbers have no order; take their real(), imag() or abs()");
        require(reducer_ == Reducer::sum || reducer_ == Reducer::product ||
                    (axis_ >= 0 ? shape_[axis_] : shape_.product()) > 0,
                "the formula has shape ", shape_, ", and only a sum or a product can reduce no elements");
    }

    [[nodiscard]] Type natural_type() const {
        const Type values = formula_.type();
        if (locates(reducer_)) return Type::int64;
        if (reducer_ == Reducer::mean && !is_floating(values)) return Type::float64;
        return accumulates(reducer_) ? total_type(values) : values;
    }

    [[nodiscard]] Shape shape() const {
        Shape kept = axis_ >= 0 ? shape_ : Shape();
        if (axis_ >= 0) kept.erase(axis_);
        return kept;
    }

    void require_fits(Type type) const { require_keeps_imaginary(formula_, type); }

    void run(Operation& op, const View& result) const {
        reduce(op, reducer_, formula_, axis_ >= 0 ? result.expand(axis_) : result.reshape({}), Author::user);
    }

private:
    Expression formula_;
    Shape shape_;
    Reducer reducer_;
    int axis_;
};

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
    options.allow({CULVERT_OPTION_TYPE, CULVERT_OPTION_AXIS});
    const Reducing reducing(op, reduction, bound, options);
    const Type type = type_option(options, reducing.natural_type());
    reducing.require_fits(type);
    Block result = op.allocate(type, reducing.shape());
    reducing.run(op, result);
    return result;
}

void reduce(Stream& stream, culvert_reduction reduction, const Bound& bound, const Options& options,
            const Block& result) {
    Operation op(stream);
    options.allow({CULVERT_OPTION_AXIS});
    const Reducing reducing(op, reduction, bound, options);
    reducing.require_fits(result.type);
    if (reducing.shape().rank() > 0 || result.size() != 1) require_shape(result, "result", reducing.shape());
    reducing.run(op, op.write(result, "result").reshape(reducing.shape()));
}

culvert_scalar total(Stream& stream, culvert_reduction reduction, const Bound& bound, const blas::Destination& result) {
    Operation op(stream);
    const Reducing reducing(op, reduction, bound, {});
    // A number on the host has room for whatever was computed.
    const Type type = total_type(reducing.natural_type());
    reducing.require_fits(type);
    return blas::deliver(op, type, result, [&](const View& target) { reducing.run(op, target); });
}

}  // namespace culvert::operations
