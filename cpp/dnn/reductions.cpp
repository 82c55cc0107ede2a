#include "dnn/reductions.hpp"

namespace culvert::dnn::by_reductions {
namespace {

// A reduction of each line along a folded tensor's middle axis.
Block along_lines(Operation& op, Reducer reducer, const Expression& terms, const View& x) {
    Block result = op.allocate(sum_type(x.type), {x.shape[0], 1, x.shape[2]});
    reduce(op, reducer, terms, result);
    return result;
}

View spread(const View& vector) { return vector.expand(1); }

}  // namespace

void softmax(Operation& op, bool logarithm, const View& x, const View& y) {
    const Block largest = along_lines(op, Reducer::maximum, x, x);
    const Expression lowered = Expression(x) - largest;
    const Block sums = along_lines(op, Reducer::sum, lowered.then(Opcode::exp), x);
    evaluate(op, logarithm ? lowered - Expression(sums).then(Opcode::log) : lowered.then(Opcode::exp) / sums, y);
}

void softmax_backward(Operation& op, bool logarithm, const View& y, const View& dy, const View& dx) {
    const Expression above = dy;
    const Block sums = along_lines(op, Reducer::sum, logarithm ? above : above * y, y);
    evaluate(op, logarithm ? above - Expression(y).then(Opcode::exp) * sums : (above - sums) * y, dx);
}

void batch_norm(Operation& op, const View& x, const Statistics& found, const View& shift, const View& y) {
    // In float64, so that a channel of equal values has just that mean.
    const Block means = op.allocate(Type::float64, found.mean.shape);
    reduce(op, Reducer::mean, x, spread(means));
    copy(op, means, found.mean);
    const Expression centred = Expression(x) - spread(found.mean);
    reduce(op, Reducer::mean, centred * centred, spread(found.variance));
    const Block inverses = inverse_deviations(op, found.variance, found.epsilon);
    evaluate(op, centred * spread(inverses) * spread(found.scale) + spread(shift), y);
}

void batch_norm_backward(Operation& op, const View& x, const Statistics& used, const View& dy, const View& dx,
                         const View& dscale, const View& dshift) {
    const Block inverses = inverse_deviations(op, used.variance, used.epsilon);
    const Expression normal = (Expression(x) - spread(used.mean)) * spread(inverses);
    reduce(op, Reducer::sum, dy, spread(dshift));
    reduce(op, Reducer::sum, normal * dy, spread(dscale));
    const double share = 1 / static_cast<double>(x.shape[0] * x.shape[2]);
    const Expression common = (normal * spread(dscale) + spread(dshift)) * share;
    evaluate(op, (Expression(dy) - common) * spread(inverses) * spread(used.scale), dx);
}

}  // namespace culvert::dnn::by_reductions
