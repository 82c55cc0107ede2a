#include "kernel/map.hpp"

#include "kernel/formula.hpp"

namespace culvert::kernel {
namespace {

Type type_option(const Options& options, Type otherwise) {
    const auto value = static_cast<culvert_type>(options.get(CULVERT_OPTION_TYPE, "type", CULVERT_COMPLEX128));
    return value != CULVERT_ANY_TYPE ? static_cast<Type>(value) : otherwise;
}

class Reducing {
public:
    Reducing(Operation& op, culvert_reduction reduction, const Bound& bound, const Options& options)
        : formula_(op, bound.formula, bound.names, bound.arguments),
          shape_(formula_.expression.shape()),
          reducer_(static_cast<Reducer>(int64_t{reduction} + 1)) {
        require(reduction >= CULVERT_REDUCTION_SUM && reduction <= CULVERT_REDUCTION_ARGMAX, "reduction is ", reduction,
                ", which names no reduction");
        std::ignore = View::packed(Type::uint8, shape_);
        axis_ = static_cast<int>(options.get(CULVERT_OPTION_AXIS, "axis", INT32_MAX, -1));
        if (axis_ >= 0) View{.shape = shape_}.require_axis(axis_);
        require(adds(reducer_) || formula_.is_real,
                "complex numbers have no order; take their real(), imag() or abs()");
        require(reducer_ == Reducer::sum || (axis_ >= 0 ? shape_[axis_] : shape_.product()) > 0,
                "the formula has shape ", shape_, ", and only a sum can reduce no elements");
        formula_.expression.fractional |= reducer_ == Reducer::mean;
    }

    [[nodiscard]] Type natural_type() const {
        const Type values = formula_.natural_type();
        if (locates(reducer_)) return Type::int64;
        // Signed, unless the formula computes without a sign: differences of small unsigned numbers may be negative.
        if (adds(reducer_)) return is_integer(values) ? formula_.expression.computing_type(values) : sum_type(values);
        return values;
    }

    [[nodiscard]] Shape shape() const {
        Shape kept = axis_ >= 0 ? shape_ : Shape();
        if (axis_ >= 0) kept.erase(axis_);
        return kept;
    }

    void require_fits(Type type) const { formula_.require_fits(type); }

    void run(Operation& op, const View& result) const {
        reduce(op, reducer_, formula_.expression, axis_ >= 0 ? result.expand(axis_) : result.reshape({}));
    }

private:
    Formula formula_;
    Shape shape_;
    Reducer reducer_;
    int axis_;
};

}  // namespace

Block map(Stream& stream, const Bound& bound, const Options& options) {
    Operation op(stream);
    options.allow({CULVERT_OPTION_TYPE});
    const Formula formula(op, bound.formula, bound.names, bound.arguments);
    const Type type = type_option(options, formula.natural_type());
    formula.require_fits(type);
    Block result = op.allocate(type, formula.expression.shape());
    evaluate(op, formula.expression, result);
    return result;
}

void map(Stream& stream, const Bound& bound, const Options& options, const Block& result) {
    Operation op(stream);
    options.allow({});
    const Formula formula(op, bound.formula, bound.names, bound.arguments);
    formula.require_fits(result.type);
    require(formula.expression.shape(result.shape) == result.shape, "the formula has shape ",
            formula.expression.shape(), " but result has shape ", result.shape);
    evaluate(op, formula.expression, op.write(result, "result"));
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
    const Type natural = reducing.natural_type();
    const Type type = is_integer(natural) && natural != Type::uint64 ? Type::int64 : sum_type(natural);
    reducing.require_fits(type);
    return blas::deliver(op, type, result, [&](const View& target) { reducing.run(op, target); });
}

}  // namespace culvert::kernel
