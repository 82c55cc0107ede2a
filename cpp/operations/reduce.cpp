#include "operations/reduce.hpp"

namespace culvert::operations {
namespace {

struct ReductionFacts {
    culvert_reduction reduction;
    Reducer reducer;  // That of its main pass.
    bool skips_nan = false;
};

constexpr auto reduction_facts = std::to_array<ReductionFacts>({
    {CULVERT_REDUCTION_SUM, Reducer::sum},
    {CULVERT_REDUCTION_MEAN, Reducer::mean},
    {CULVERT_REDUCTION_MIN, Reducer::minimum},
    {CULVERT_REDUCTION_MAX, Reducer::maximum},
    {CULVERT_REDUCTION_ARGMIN, Reducer::argmin},
    {CULVERT_REDUCTION_ARGMAX, Reducer::argmax},
    {CULVERT_REDUCTION_PROD, Reducer::product},
    {CULVERT_REDUCTION_VAR, Reducer::mean},
    {CULVERT_REDUCTION_STD, Reducer::mean},
    {CULVERT_REDUCTION_ALL, Reducer::product},
    {CULVERT_REDUCTION_ANY, Reducer::sum},
    {CULVERT_REDUCTION_COUNT_NONZERO, Reducer::sum},
    {CULVERT_REDUCTION_NANSUM, Reducer::sum, true},
    {CULVERT_REDUCTION_NANMEAN, Reducer::mean, true},
    {CULVERT_REDUCTION_NANMIN, Reducer::minimum, true},
    {CULVERT_REDUCTION_NANMAX, Reducer::maximum, true},
});

const ReductionFacts& facts_of(culvert_reduction reduction) {
    const auto* found = std::ranges::find(reduction_facts, reduction, &ReductionFacts::reduction);
    require(found != reduction_facts.end(), "reduction is ", reduction, ", which names no reduction");
    return *found;
}

bool measures_spread(culvert_reduction reduction) {
    return reduction == CULVERT_REDUCTION_VAR || reduction == CULVERT_REDUCTION_STD;
}

bool takes_truths(culvert_reduction reduction) {
    return reduction == CULVERT_REDUCTION_ALL || reduction == CULVERT_REDUCTION_ANY ||
           reduction == CULVERT_REDUCTION_COUNT_NONZERO;
}

}  // namespace

AxisSet::AxisSet(const Shape& shape, const Shape& axes) : shape_(shape), bits_(axes.rank() == 0 ? ~0U : 0) {
    for (const int64_t given : axes) {
        const int axis = View{.shape = shape}.axis(given);
        require(!has(axis), "axis ", axis, " is given twice");
        bits_ |= 1U << axis;
    }
}

int64_t AxisSet::terms() const {
    int64_t count = 1;
    for (int axis = 0; axis < shape_.rank(); ++axis) count *= has(axis) ? shape_[axis] : 1;
    return count;
}

Shape AxisSet::rest(bool keeps_dimensions) const {
    Shape rest;
    for (int axis = 0; axis < shape_.rank(); ++axis) {
        if (!has(axis) || keeps_dimensions) rest.insert(rest.rank(), has(axis) ? 1 : shape_[axis]);
    }
    return rest;
}

Type type_option(const Options& options, Type otherwise) {
    const culvert_type value = options.choice(CULVERT_OPTION_TYPE, "type", enumerations::type, CULVERT_ANY_TYPE);
    return value != CULVERT_ANY_TYPE ? static_cast<Type>(value) : otherwise;
}

Reducing::Reducing(culvert_reduction reduction, Expression values, const Shape& axes, const Options& options)
    : reduction_(reduction),
      values_(takes_truths(reduction) ? values.cast(Type::boolean) : std::move(values)),
      axes_(View::packed(Type::uint8, values_.shape()).shape, axes),
      keeps_dimensions_(options.flag(CULVERT_OPTION_KEEP_DIMS, "keep dims")),
      correction_(options.real(CULVERT_OPTION_CORRECTION, "correction", 0)),
      type_(type_option(options, natural_type())) {
    require(measures_spread(reduction) || !options.has(CULVERT_OPTION_CORRECTION),
            "only a variance and a standard deviation take a correction");
    require_fits(type_);
    if (accumulates(facts_of(reduction).reducer)) return;
    require(!is_complex(values_.type()), "complex numbers have no order; take their real(), imag() or abs()");
    require(axes_.terms() > 0, "the values have shape ", values_.shape(),
            ", and there is no least or greatest of no elements");
}

Type Reducing::natural_type() const {
    const Reducer reducer = facts_of(reduction_).reducer;
    const Type values = values_.type();
    if (reduction_ == CULVERT_REDUCTION_ALL || reduction_ == CULVERT_REDUCTION_ANY) return Type::boolean;
    if (locates(reducer)) return Type::int64;
    if (reducer == Reducer::mean && !is_floating(values)) return Type::float64;
    if (measures_spread(reduction_)) return real_type(total_type(values));
    return accumulates(reducer) ? total_type(values) : values;
}

void Reducing::require_fits(Type type) const {
    if (!measures_spread(reduction_)) require_keeps_imaginary(values_, type);
}

Block Reducing::partial(Operation& op, Reducer reducer, const Expression& terms, Type type) const {
    Block totals = op.allocate(type, axes_.rest(true));
    reduce(op, reducer, terms, totals, Author::user);
    return totals;
}

void Reducing::run(Operation& op, View result) const {
    for (int axis = 0; axis < values_.shape().rank() && !keeps_dimensions_; ++axis) {
        if (axes_.has(axis)) result = result.expand(axis);
    }
    const ReductionFacts& facts = facts_of(reduction_);
    if (facts.reducer == Reducer::mean && axes_.terms() == 0)
        return fill(op, Coefficient::of(result.type, NAN), result);
    if (measures_spread(reduction_)) return run_variance(op, result);
    if (facts.skips_nan && is_floating(values_.type())) return run_skipping_nan(op, result);
    const bool is_any = reduction_ == CULVERT_REDUCTION_ANY && axes_.terms() > 0;
    reduce(op, is_any ? Reducer::maximum : facts.reducer, values_, result, Author::user);
}

// It is taken about the mean, in double precision.
void Reducing::run_variance(Operation& op, const View& result) const {
    if (op.device().runs_jobs() && !is_complex(values_.type()) && !is_complex(result.type) &&
        result.type != Type::boolean) {
        const Reducer reducer = reduction_ == CULVERT_REDUCTION_STD ? Reducer::deviation : Reducer::variance;
        return reduce_spread(op, reducer, values_.cast(Type::float64), correction_, result);
    }
    const Expression wide = values_.cast(double_of(values_.type()));
    const Block mean = partial(op, Reducer::mean, wide, wide.type());
    const Expression deviation = wide - mean;
    const Block squares =
        partial(op, Reducer::sum, (deviation * deviation.then(Opcode::conjugate)).then(Opcode::real), Type::float64);
    const double freedom = static_cast<double>(axes_.terms()) - correction_;
    const Expression variance = Expression(squares) / (freedom > 0 ? freedom : NAN);
    evaluate(op, reduction_ == CULVERT_REDUCTION_STD ? variance.then(Opcode::sqrt) : variance, result);
}

void Reducing::run_skipping_nan(Operation& op, const View& result) const {
    const Reducer reducer = facts_of(reduction_).reducer;
    const Expression is_nan = values_.then(Opcode::is_nan);
    const double neutral = adds(reducer) ? 0 : reducer == Reducer::minimum ? INFINITY : -INFINITY;
    const Expression terms = select(is_nan, neutral, values_);
    if (reducer == Reducer::sum) return reduce(op, reducer, terms, result, Author::user);
    const Block counts = partial(op, Reducer::sum, is_nan.then(Opcode::logical_not), Type::int64);
    if (reducer == Reducer::mean) {
        const Expression wide = terms.cast(double_of(terms.type()));
        const Block sums = partial(op, Reducer::sum, wide, wide.type());
        return evaluate(op, Expression(sums) / counts, result);
    }
    const Block extremes = partial(op, reducer, terms, terms.type());
    evaluate(op, select(Expression(counts), extremes, static_cast<double>(NAN)), result);
}

Block reduce(Stream& stream, culvert_reduction reduction, const Operand& x, const Shape& axes, const Options& options) {
    Operation op(stream);
    options.allow({CULVERT_OPTION_TYPE, CULVERT_OPTION_KEEP_DIMS, CULVERT_OPTION_CORRECTION});
    x.declare(op, "x");
    const Reducing reducing(reduction, x.expression(), axes, options);
    x.start(op);
    Block result = op.allocate(reducing.type(), reducing.shape());
    reducing.run(op, result);
    return result;
}

}  // namespace culvert::operations
