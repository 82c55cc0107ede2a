#include "operations/by_key.hpp"

#include "operations/groups.hpp"
#include "operations/packing.hpp"
#include "operations/sorting.hpp"

namespace culvert::operations {
namespace {

class ByKey {
public:
    ByKey(Operation& op, culvert_reduction reduction, const Block& keys, const Block& values, const Options& options)
        : op_(op), values_(values), is_mean_(reduction == CULVERT_REDUCTION_MEAN), how_(combine_of(reduction)) {
        options.allow({});
        require_vector(op.read(keys, "keys"), "keys");
        require_shape(op.read(values, "values"), "values", keys.shape);
        require_ordered(keys.type, "keys");
        if (chooses()) require_ordered(values.type, "values");
    }

    [[nodiscard]] Type type() const {
        if (is_mean_ && !is_floating(values_.type)) return Type::float64;
        return chooses() ? values_.type : total_type(values_.type);
    }

    // `pass` is scan_segments or reduce_segments.
    template <class F>
    void run(F pass, const Groups& groups, const View& y) const {
        const auto totals_of = [&](const Block& terms) {
            Block totals = op_.allocate(terms.type, y.shape);
            pass(op_, how_, groups.segments(), terms, totals);
            return totals;
        };
        const Block totals = totals_of(packed_as(op_, values_, total_type(type())));
        if (!is_mean_) return copy(op_, totals, y);
        const Block ones = op_.allocate(Type::int64, values_.shape);
        fill(op_, Coefficient::of(Type::int64, 1), ones);
        const Block counts = totals_of(ones);
        evaluate(op_, Expression(totals) / counts, y);
    }

private:
    using Combine = primitives::Combine;

    static Combine combine_of(culvert_reduction reduction) {
        switch (reduction) {
            case CULVERT_REDUCTION_SUM:
            case CULVERT_REDUCTION_MEAN: return Combine::add;
            case CULVERT_REDUCTION_PROD: return Combine::multiply;
            case CULVERT_REDUCTION_MIN: return Combine::minimum;
            case CULVERT_REDUCTION_MAX: return Combine::maximum;
            default:
                fail(CULVERT_INVALID_ARGUMENT, "reduction is ", reduction,
                     "; by key it must be the sum, the mean, the product, the minimum or the maximum");
        }
    }

    [[nodiscard]] bool chooses() const { return how_ == Combine::minimum || how_ == Combine::maximum; }

    Operation& op_;
    const Block& values_;
    bool is_mean_;
    Combine how_;
};

}  // namespace

void reduce_by_key(Stream& stream, culvert_reduction reduction, const Block& keys, const Block& values,
                   const Options& options, Result distinct, Result totals) {
    Operation op(stream);
    op.require_live("a reduction by key, whose size depends on the data");
    const ByKey by_key(op, reduction, keys, values, options);
    const Groups groups(op, keys);
    const Shape shape{primitives::count_true(op, groups.starts)};
    distinct.declare(op, "distinct", keys.type, shape);
    totals.declare(op, "totals", by_key.type(), shape);
    primitives::select(op, groups.starts, &groups.sorted, distinct.in(op));
    by_key.run(primitives::reduce_segments, groups, totals.in(op));
}

void scan_by_key(Stream& stream, culvert_reduction reduction, const Block& keys, const Block& values,
                 const Options& options, Result y) {
    Operation op(stream);
    const ByKey by_key(op, reduction, keys, values, options);
    y.declare(op, "y", by_key.type(), values.shape);
    by_key.run(primitives::scan_segments, Groups(op, keys), y.in(op));
}

}  // namespace culvert::operations
