// The layers that have no parameters to learn and keep their input's shape.
#include "base/enumeration.hpp"
#include "compute/job.hpp"
#include "dnn/element_jobs.hpp"
#include "dnn/layers.hpp"

namespace culvert::dnn {
namespace {

// Calls work(format, x, dy, result) with packed tensors, unless they are empty. `dy` is null in a forward pass.
// working_type() gives the type for the work.
template <class Working, class F>
void run_layer(Operation& op, const Block& x, const Block* dy, Result result, bool elementwise, Working working_type,
               F work) {
    if (dy != nullptr) declare_input(op, *dy, "dy", x.type, x.shape);
    result.declare(op, dy != nullptr ? "dx" : "y", x.type, x.shape);
    const View& target = laid_out_like(op, result, x);
    if (x.size() == 0) return;
    const Format format = Format::of(x).with(working_type());
    StandIns arrays(op);
    const View input = arrays.input(x, format);
    const View gradient = dy != nullptr ? arrays.input(*dy, format) : View{};
    work(format, input, gradient, arrays.output(target, format, elementwise));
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
    const auto work = [&](Format, const View& input, const View& gradient, const View& output) {
        dispatch_real(x.type, [&]<class T>() {
            run_job(op, x.size(),
                    Activate<T>{static_cast<Activation>(kind), static_cast<SumOf<T>>(alpha), input.data<T>(),
                                dy != nullptr ? gradient.data<T>() : nullptr, output.data<T>()});
        });
    };
    run_layer(op, x, dy, result, true, [&] { return x.type; }, work);
}

void normalise_exponentials(Stream& stream, bool logarithm, const Block& x, int axis, const Block* dy, Result result) {
    Operation op(stream);
    declare_input(op, x, dy != nullptr ? "y" : "x");
    x.require_axis(axis);
    const auto work = [&](Format format, const View& input, const View& gradient, const View& output) {
        const auto fold = [&](const View& view) { return format.fold(view, axis); };
        if (dy == nullptr) return op.backend<Routines>().softmax(op, logarithm, fold(input), fold(output));
        op.backend<Routines>().softmax_backward(op, logarithm, fold(input), fold(gradient), fold(output));
    };
    run_layer(op, x, dy, result, false, [&] { return op.backend<Routines>().working_type(x.type); }, work);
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
    const auto work = [&](Format format, const View& input, const View& gradient, const View& output) {
        dispatch_real(x.type, [&]<class T>() {
            using S = SumOf<T>;
            const ResponseJob<T> job{Divisor::of(x.shape[1]), Divisor::of(format.fold(input, 1).shape[2]),
                                     (size - 1) / 2,          size / 2,
                                     static_cast<S>(weight),  static_cast<S>(beta),
                                     static_cast<S>(k),       input.data<T>()};
            if (dy == nullptr) return run_job(op, x.size(), Respond<T>{job, output.data<T>()});
            const Block shares = op.allocate(type_of<S>(), x.shape);
            for (T* dx : {static_cast<T*>(nullptr), output.data<T>()})
                run_job(op, x.size(), RespondBackward<T>{job, gradient.data<T>(), shares.data<S>(), dx});
        });
    };
    run_layer(op, x, dy, result, false, [&] { return x.type; }, work);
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
