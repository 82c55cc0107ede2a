// With given statistics, batch normalisation is a formula. Only training needs a back end's routine.
#include "compute/job.hpp"
#include "dnn/element_jobs.hpp"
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

void backward_through_constants(Operation& op, const View& x, const Statistics& given, const View& dy, const Result& dx,
                                const Result& dscale, const Result& dshift) {
    StandIns arrays(op);
    for (const View* input : {&x, &given.scale, &given.mean, &dy}) arrays.input(*input);
    const auto spread = [&](const View& vector) { return along_channels(vector, x.rank()); };
    const Block inverses = inverse_deviations(op, given.variance, given.epsilon);
    if (dx.wanted())
        evaluate(op, Expression(dy) * spread(inverses) * spread(given.scale), arrays.output(laid_out_like(op, dx, x)));
    if (dscale.wanted())
        reduce(op, Reducer::sum, (Expression(x) - spread(given.mean)) * spread(inverses) * dy,
               spread(arrays.output(dscale.in(op))));
    if (dshift.wanted()) reduce(op, Reducer::sum, dy, spread(arrays.output(dshift.in(op))));
    arrays.finish();
}

}  // namespace

Block inverse_deviations(Operation& op, const View& variance, double epsilon) {
    Block inverses = op.allocate(variance.type, variance.shape);
    dispatch_among<float, double>(variance.type, [&]<class S>() {
        run_job(op, variance.size(),
                InvertDeviations<S>{strided<S>(variance), static_cast<S>(epsilon), inverses.data<S>()});
    });
    return inverses;
}

void batch_norm(Stream& stream, const Block& x, const Block& scale, const Block& shift, const Block& mean,
                const Block& variance, const Options& options, Result y) {
    Operation op(stream);
    const double epsilon = epsilon_of(options);
    declare(op, x, {{&scale, "scale"}, {&shift, "shift"}, {&mean, "mean"}, {&variance, "variance"}});
    y.declare(op, "y", x.type, x.shape);
    const auto spread = [&](const View& vector) { return along_channels(vector, x.rank()); };
    const Block inverses = inverse_deviations(op, variance, epsilon);
    evaluate(op, (Expression(x) - spread(mean)) * spread(inverses) * spread(scale) + spread(shift),
             laid_out_like(op, y, x));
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

    Routines& routines = op.backend<Routines>();
    const Format format = Format::of(x).with(routines.working_type(x.type));
    const Format vectors{false, scale.type};
    StandIns arrays(op);
    const View input = format.fold(arrays.input(x, format), 1);
    const View scales = arrays.input(scale, vectors);
    const View shifts = arrays.input(shift, vectors);
    const View output = format.fold(arrays.output(laid_out_like(op, y, x), format), 1);
    const Statistics found{scales, arrays.output(mean.in(op), vectors), arrays.output(variance.in(op), vectors),
                           epsilon};
    routines.batch_norm(op, input, found, shifts, output);
    arrays.finish();

    const auto move = [&](const View* running, const View& towards, double factor) {
        if (running == nullptr) return;
        const Coefficient kept = Coefficient::of(scale.type, 1 - momentum);
        evaluate(op,
                 weigh(kept, scale.type, *running) +
                     weigh(Coefficient::of(scale.type, momentum * factor), scale.type, towards),
                 *running);
    };
    move(running_mean, found.mean, 1);
    move(running_variance, found.variance, count / (count - 1));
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
    if (fixed) return backward_through_constants(op, x, {scale, mean, variance, epsilon}, dy, dx, dscale, dshift);
    require_batch(x);

    Routines& routines = op.backend<Routines>();
    const Format format = Format::of(x).with(routines.working_type(x.type));
    const Format vectors{false, scale.type};
    StandIns arrays(op);
    const View input = format.fold(arrays.input(x, format), 1);
    const View gradient = format.fold(arrays.input(dy, format), 1);
    const Statistics used{arrays.input(scale, vectors), arrays.input(mean, vectors), arrays.input(variance, vectors),
                          epsilon};
    // The back ends compute all three.
    std::vector<Block> unwanted;
    const auto output = [&](const Result& result, const View& like, Format in) -> View {
        return result.wanted() ? arrays.output(laid_out_like(op, result, like), in)
                               : View(unwanted.emplace_back(in.allocate(op, like.shape)));
    };
    routines.batch_norm_backward(op, input, used, gradient, format.fold(output(dx, x, format), 1),
                                 output(dscale, scale, vectors), output(dshift, scale, vectors));
    arrays.finish();
}

}  // namespace culvert::dnn
