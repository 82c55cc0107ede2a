// Batch normalisation, as formulas. The vendors add each channel in order, which loses the mean of a large batch.
#include "dnn/layers.hpp"

namespace culvert::dnn {
namespace {

// One set of options serves a layer's training, its inference and its backward pass.
double epsilon_of(const Options& options) {
    options.allow({CULVERT_OPTION_EPSILON, CULVERT_OPTION_MOMENTUM, CULVERT_OPTION_FIXED_STATISTICS});
    return options.real(CULVERT_OPTION_EPSILON, "epsilon", 1e-5);
}

void declare(Operation& op, const Block& x, std::initializer_list<std::pair<const Block*, const char*>> vectors) {
    declare_input(op, x, "x", 2);
    for (const auto& [vector, name] : vectors) declare_input(op, *vector, name, sum_type(x.type), {x.shape[1]});
}

// Returns how many values each channel has.
double require_batch(const View& x) {
    const int64_t count = x.shape[1] > 0 ? x.size() / x.shape[1] : 0;
    require(count >= 2, "x is ", x.shape, "; the statistics of a batch need at least two values in each channel");
    return static_cast<double>(count);
}

Expression inverse_deviation(const Expression& variance, double epsilon) {
    return 1.0 / (variance + epsilon).then(Opcode::sqrt);
}

void normalise(Operation& op, const View& x, const View& mean, const View& factors, const View& shift, const View& y) {
    const auto spread = [&](const View& vector) { return along_channels(vector, x.rank()); };
    evaluate(op, (Expression(x) - spread(mean)) * spread(factors) + spread(shift), y);
}

// Some vectors that one pass writes.
struct Vectors {
    void add(const Expression& value, const View& target) {
        values.push_back(value);
        targets.push_back(target);
    }

    std::vector<Expression> values;
    std::vector<View> targets;
};

}  // namespace

void batch_norm(Stream& stream, const Block& x, const Block& scale, const Block& shift, const Block& mean,
                const Block& variance, const Options& options, Result y) {
    Operation op(stream);
    const double epsilon = epsilon_of(options);
    declare(op, x, {{&scale, "scale"}, {&shift, "shift"}, {&mean, "mean"}, {&variance, "variance"}});
    y.declare(op, "y", x.type, x.shape);
    const Block factors = op.allocate(scale.type, scale.shape);
    evaluate(op, inverse_deviation(variance, epsilon) * scale, factors);
    normalise(op, x, mean, factors, shift, laid_out_like(op, y, x));
}

void batch_norm_training(Stream& stream, const Block& x, const Block& scale, const Block& shift, const Options& options,
                         const Block* running_mean, const Block* running_variance, Result y, Result mean,
                         Result variance) {
    Operation op(stream);
    const double epsilon = epsilon_of(options);
    const double momentum = options.real(CULVERT_OPTION_MOMENTUM, "momentum", 0.1);
    require(momentum <= 1, "the momentum option is ", momentum, "; it must be from 0 to 1");
    declare(op, x, {{&scale, "scale"}, {&shift, "shift"}});
    const double count = require_batch(x);
    Result means = Result::if_given(running_mean);
    Result variances = Result::if_given(running_variance);
    means.declare(op, "running_mean", scale.type, scale.shape);
    variances.declare(op, "running_variance", scale.type, scale.shape, {&means});
    y.declare(op, "y", x.type, x.shape, {&means, &variances});
    mean.declare(op, "mean", scale.type, scale.shape, {&means, &variances, &y});
    variance.declare(op, "variance", scale.type, scale.shape, {&means, &variances, &y, &mean});

    const Block both = op.allocate(Type::complex128, scale.shape);
    reduce_spread(op, Reducer::variance, x, 0, along_channels(both, x.rank()));
    const View found_variance = both.part(false);
    const View found_mean = both.part(true);
    StandIns arrays(op);
    for (const Block* input : {&x, &scale, &shift}) arrays.input(*input);
    const View centres = arrays.output(mean.in(op));
    const Block factors = op.allocate(scale.type, scale.shape);
    Vectors vectors;
    vectors.add(found_mean, centres);
    vectors.add(found_variance, arrays.output(variance.in(op)));
    vectors.add(inverse_deviation(found_variance, epsilon) * scale, factors);
    const auto move = [&](const View* running, const View& towards, double factor) {
        if (running == nullptr) return;
        const auto share = [&](double weight, const View& value) {
            return weigh(Coefficient::of(Type::float64, weight), Type::float64, value);
        };
        vectors.add(share(1 - momentum, *running) + share(momentum * factor, towards), arrays.output(*running));
    };
    move(running_mean, found_mean, 1);
    move(running_variance, found_variance, count / (count - 1));
    evaluate(op, vectors.values, vectors.targets);
    normalise(op, x, centres, factors, shift, laid_out_like(op, y, x));
    arrays.finish();
}

void batch_norm_backward(Stream& stream, const Block& x, const Block& scale, const Block& mean, const Block& variance,
                         const Block& dy, const Options& options, Result dx, Result dscale, Result dshift) {
    Operation op(stream);
    const double epsilon = epsilon_of(options);
    const bool fixed = options.flag(CULVERT_OPTION_FIXED_STATISTICS, "fixed statistics");
    declare(op, x, {{&scale, "scale"}, {&mean, "mean"}, {&variance, "variance"}});
    declare_input(op, dy, "dy", x.type, x.shape);
    dx.declare(op, "dx", x.type, x.shape);
    dscale.declare(op, "dscale", scale.type, scale.shape, {&dx});
    dshift.declare(op, "dshift", scale.type, scale.shape, {&dx, &dscale});
    const double share = fixed ? 0 : 1 / require_batch(x);

    StandIns arrays(op);
    for (const Block* input : {&x, &scale, &mean, &variance, &dy}) arrays.input(*input);
    const auto spread = [&](const View& vector) { return along_channels(vector, x.rank()); };
    const Expression centred = Expression(x) - spread(mean);
    const Expression inverse = inverse_deviation(variance, epsilon);
    const Block sums = op.allocate(complex_of(scale.type), scale.shape);
    if (!fixed || dscale.wanted() || dshift.wanted()) reduce(op, Reducer::sum, pair(dy, centred * dy), spread(sums));
    const Block coefficients = op.allocate(scale.type, {3, scale.size()});
    const auto coefficient = [&](int i) { return coefficients.index(0, i); };
    Vectors vectors;
    vectors.add(inverse * scale, coefficient(0));
    if (!fixed) {
        vectors.add(Expression(sums.part(false)) * share, coefficient(1));
        vectors.add(inverse * inverse * sums.part(true) * share, coefficient(2));
    }
    if (dscale.wanted()) vectors.add(inverse * sums.part(true), arrays.output(dscale.in(op)));
    if (dshift.wanted()) vectors.add(sums.part(false), arrays.output(dshift.in(op)));
    evaluate(op, vectors.values, vectors.targets);
    if (dx.wanted()) {
        const Expression own =
            fixed ? Expression(dy) : Expression(dy) - spread(coefficient(1)) - centred * spread(coefficient(2));
        evaluate(op, own * spread(coefficient(0)), laid_out_like(op, dx, x));
    }
    arrays.finish();
}

}  // namespace culvert::dnn
