// The layers that have no parameters to learn and keep their input's shape.
#include "base/enumeration.hpp"
#include "dnn/activation_formulas.hpp"
#include "dnn/layers.hpp"
#include "dnn/lines.hpp"
#include "dnn/response_jobs.hpp"

namespace culvert::dnn {
namespace {

// `dy` is null in a forward pass.
const View& declare_result(Operation& op, const Block& x, const Block* dy, Result& result) {
    if (dy != nullptr) declare_input(op, *dy, "dy", x.type, x.shape);
    result.declare(op, dy != nullptr ? "dx" : "y", x.type, x.shape);
    return laid_out_like(op, result, x);
}

// Calls work(x, dy, result) with packed tensors that are folded about an axis, unless they are empty.
template <class F>
void run_layer(Operation& op, const Block& x, int axis, const Block* dy, Result result, F work) {
    const View& target = declare_result(op, x, dy, result);
    if (x.size() == 0) return;
    const Format format = Format::of(x);
    StandIns arrays(op);
    const View input = format.fold(arrays.input(x, format), axis);
    const View gradient = dy != nullptr ? format.fold(arrays.input(*dy, format), axis) : View{};
    work(input, gradient, format.fold(arrays.output(target, format), axis));
    arrays.finish();
}

void activate(Stream& stream, culvert_activation kind, const Block& x, const Block* dy, const Options& options,
              Result result) {
    Operation op(stream);
    require(enumerations::activation.has(kind), "kind is ", kind, ", which names no activation");
    kind == CULVERT_ACTIVATION_LEAKY_RELU || kind == CULVERT_ACTIVATION_ELU ? options.allow({CULVERT_OPTION_ALPHA})
                                                                            : options.allow({});
    const double alpha = options.signed_real(CULVERT_OPTION_ALPHA, "alpha", kind == CULVERT_ACTIVATION_ELU ? 1 : 0.01);
    declare_input(op, x, "x");
    const View& target = declare_result(op, x, dy, result);
    evaluate(op, dy != nullptr ? activation_gradient(kind, alpha, x, *dy) : activated(kind, alpha, x), target);
}

// A reduction of each line along a folded tensor's middle axis.
Block along_lines(Operation& op, Reducer reducer, const Expression& terms, const View& x) {
    Block result = op.allocate(sum_type(x.type), {x.shape[0], 1, x.shape[2]});
    reduce(op, reducer, terms, result);
    return result;
}

bool has_short_rows(const Operation& op, const View& folded) {
    return folded.shape[2] == 1 && suits_line_jobs(op, folded.shape[0], folded.shape[1]);
}

void softmax_of(Operation& op, bool logarithm, const View& x, const View& y) {
    if (has_short_rows(op, x)) {
        return run_on_lines(op, x.type, x.shape[0], x.shape[1],
                            [&]<class T>(LineJob job) { return Softmax<T>{job, logarithm, x.data<T>(), y.data<T>()}; });
    }
    const Block largest = along_lines(op, Reducer::maximum, x, x);
    const Expression lowered = Expression(x) - largest;
    const Block sums = along_lines(op, Reducer::sum, lowered.then(Opcode::exp), x);
    evaluate(op, logarithm ? Expression(sums).then(Opcode::log) : 1.0 / Expression(sums), sums);
    evaluate(op, logarithm ? lowered - sums : lowered.then(Opcode::exp) * sums, y);
}

void softmax_gradient(Operation& op, bool logarithm, const View& y, const View& dy, const View& dx) {
    if (has_short_rows(op, y)) {
        return run_on_lines(op, y.type, y.shape[0], y.shape[1], [&]<class T>(LineJob job) {
            return SoftmaxBackward<T>{job, logarithm, y.data<T>(), dy.data<T>(), dx.data<T>()};
        });
    }
    const Expression above = dy;
    const Block sums = along_lines(op, Reducer::sum, logarithm ? above : above * y, y);
    evaluate(op, logarithm ? above - Expression(y).then(Opcode::exp) * sums : (above - sums) * y, dx);
}

void normalise_exponentials(Stream& stream, bool logarithm, const Block& x, int axis, const Block* dy, Result result) {
    Operation op(stream);
    declare_input(op, x, dy != nullptr ? "y" : "x");
    x.require_axis(axis);
    run_layer(op, x, axis, dy, result, [&](const View& input, const View& gradient, const View& output) {
        dy == nullptr ? softmax_of(op, logarithm, input, output)
                      : softmax_gradient(op, logarithm, input, gradient, output);
    });
}

void normalise_responses(Stream& stream, const Block& x, int32_t size, const Block* dy, const Options& options,
                         Result result) {
    Operation op(stream);
    options.allow({CULVERT_OPTION_ALPHA, CULVERT_OPTION_BETA, CULVERT_OPTION_K});
    require(size >= 1, "size is ", size, "; it must be at least 1");
    const double weight = options.real(CULVERT_OPTION_ALPHA, "alpha", 1e-4) / size;
    const double beta = options.real(CULVERT_OPTION_BETA, "beta", 0.75);
    const double k = options.real(CULVERT_OPTION_K, "k", 1);
    require(k > 0, "the k option is 0; it must be positive");
    declare_input(op, x, "x", 2);
    const auto work = [&](const View& input, const View& gradient, const View& output) {
        dispatch_real(x.type, [&]<class T>() {
            using S = SumOf<T>;
            const ResponseJob<T> job{
                Divisor::of(x.shape[1]), Divisor::of(input.shape[2]), (size - 1) / 2,    size / 2,
                static_cast<S>(weight),  static_cast<S>(beta),        static_cast<S>(k), input.data<T>()};
            if (dy == nullptr) return run_job(op, x.size(), Respond<T>{job, output.data<T>()});
            const Block shares = op.allocate(type_of<S>(), x.shape);
            for (T* dx : {static_cast<T*>(nullptr), output.data<T>()})
                run_job(op, x.size(), RespondBackward<T>{job, gradient.data<T>(), shares.data<S>(), dx});
        });
    };
    run_layer(op, x, 1, dy, result, work);
}

}  // namespace

void activation(Stream& stream, culvert_activation kind, const Block& x, const Options& options, Result y) {
    activate(stream, kind, x, nullptr, options, y);
}

void activation_backward(Stream& stream, culvert_activation kind, const Block& x, const Block& dy,
                         const Options& options, Result dx) {
    activate(stream, kind, x, &dy, options, dx);
}

void softmax(Stream& stream, bool logarithm, const Block& x, int axis, Result y) {
    normalise_exponentials(stream, logarithm, x, axis, nullptr, y);
}

void softmax_backward(Stream& stream, bool logarithm, const Block& y, int axis, const Block& dy, Result dx) {
    normalise_exponentials(stream, logarithm, y, axis, &dy, dx);
}

void lrn(Stream& stream, const Block& x, int32_t size, const Options& options, Result y) {
    normalise_responses(stream, x, size, nullptr, options, y);
}

void lrn_backward(Stream& stream, const Block& x, int32_t size, const Block& dy, const Options& options, Result dx) {
    normalise_responses(stream, x, size, &dy, options, dx);
}

}  // namespace culvert::dnn
